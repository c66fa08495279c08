#include "algorithm/sort/radix_sort.hpp"

#include <clkit/algorithm/copy.hpp>

#include "algorithm/key_order.hpp"
#include "algorithm/sort/segment_sort.hpp"
#include "core/builtin/tuning.hpp"

namespace clkit::detail {
namespace {

std::unique_ptr<SortPath> make_sort_path(const Context& context, const RecordType& type) {
    if (capabilities(context).can_look_back()) {
        return make_nvidia_sort(context, type);
    }
    return capabilities(context).serial_groups ? make_cpu_sort(context, type)
                                               : make_portable_sort(context, type);
}

/// The size of `capacity` positions or widened keys, in the workspace.
std::size_t word_bytes(std::size_t capacity) {
    return round_up(capacity * sizeof(cl_uint), RadixSort::workspace_alignment);
}

/// Two arrays of such words at the start of a workspace, and what is left of that.
struct WordPair {
    WordPair(const Bytes& workspace, std::size_t capacity)
        : even{workspace.slice(0, capacity * sizeof(cl_uint)).as<cl_uint>()},
          odd{workspace.slice(word_bytes(capacity), capacity * sizeof(cl_uint)).as<cl_uint>()},
          rest{workspace.slice(2 * word_bytes(capacity), workspace.size() - 2 * word_bytes(capacity))} {}

    Elements even;
    Elements odd;
    Bytes rest;
};

/// The same bits, where the keys are wider.
SortOptions with_end_bit(const ElementType& key, SortOptions options) {
    options.end_bit = options.end_bit.value_or(key.size * CHAR_BIT);
    return options;
}

}  // namespace

RadixSort::RadixSort(const Context& context, const ElementType& key, std::size_t value_size,
                     bool prefers_even)
    : context_{context},
      key_{key},
      value_size_{value_size},
      carried_{key.size < sizeof(cl_uint) ? element_type_of<cl_uint>() : key,
               gathers_values() ? sizeof(cl_uint) : value_size},
      path_{make_sort_path(context, carried_)},
      ends_even_{prefers_even && path_->ends_on_either_side()} {}

void RadixSort::build_all_kernels() const {
    std::vector<PendingKernel> kernels = path_->all_kernels();
    if (gathers_values()) {
        kernels.push_back(move_kernel(value_size_, value_size_, move_tile()));
    }
    if (widens_keys()) {
        kernels.push_back(move_kernel(key_.size, carried_.key.size, move_tile()));
        kernels.push_back(move_kernel(carried_.key.size, key_.size, move_tile()));
    }
    for (const PendingKernel& kernel : kernels) {
        static_cast<void>(kernel.get());
    }
}

std::size_t RadixSort::workspace_bytes(std::size_t capacity, const SortOptions& options) const {
    return (widens_keys() ? 2 * word_bytes(capacity) : 0) +
           (gathers_values() ? 2 * word_bytes(capacity) : 0) +
           (options.segments.offsets || path_->sorts_at_once(capacity) ? 0
                                                                       : path_->workspace_bytes(capacity));
}

bool RadixSort::sorts_in_place(std::size_t capacity, const SortOptions& options) const {
    return !gathers_values() && (options.segments.offsets ? capacity <= max_short_segment(context_, carried_)
                                                          : path_->sorts_at_once(capacity));
}

Parity RadixSort::sort(const Records& even, const Records& odd, const Bytes& workspace,
                       const SortOptions& options) const {
    // Segments are checked even then.
    if ((even.keys.size() <= 1 || compared_bits(key_, options) == 0) && !options.segments.offsets) {
        return Parity::even;
    }
    if (!widens_keys()) {
        return sort_wide(even, odd, workspace, options);
    }
    const WordPair wide{workspace, even.keys.size()};
    move(even.keys, wide.even, no_bytes(context_), options);
    const Parity parity =
        sort_wide({wide.even, even.values}, {wide.odd, odd.values}, wide.rest, with_end_bit(key_, options));
    const bool is_even = parity == Parity::even;
    move(is_even ? wide.even : wide.odd, is_even ? even.keys : odd.keys, no_bytes(context_), options);
    return parity;
}

void RadixSort::argsort(const Input& keys, const Records& result, const Records& spare,
                        const Bytes& workspace, const SortOptions& options) const {
    // Computed keys go where the first pass does not write.
    const SortOptions bits = with_end_bit(key_, options);
    const bool is_first = ends_in_first(result.keys, bits);
    const Elements& stored = keys.formula() == nullptr ? keys.stored() : (is_first ? spare : result).keys;
    if (keys.formula() != nullptr) {
        evaluate_input(keys, stored);
    }
    if (!widens_keys()) {
        return argsort_wide(stored, result, spare, workspace, options);
    }
    const WordPair wide{workspace, keys.size()};
    const Elements& widened = is_first ? wide.odd : wide.even;
    move(stored, widened, no_bytes(context_), options);
    argsort_wide(widened, {wide.even, result.values}, {wide.odd, spare.values}, wide.rest, bits);
}

void RadixSort::copy(const Records& from, const Records& to, const SortOptions& options) const {
    move(from.keys, to.keys, no_bytes(context_), options);
    if (from.values && to.values) {
        move(*from.values, *to.values, no_bytes(context_), options);
    }
}

bool RadixSort::ends_in_first(const Elements& keys, const SortOptions& options) const {
    return !ends_even_ && !options.segments.offsets && !path_->sorts_at_once(keys.size()) &&
           pass_count(compared_bits(keys.type, options)) % 2 == 1;
}

Parity RadixSort::sort_wide(const Records& even, const Records& odd, const Bytes& workspace,
                            const SortOptions& options) const {
    if (gathers_values()) {
        return sort_and_gather(even, odd, workspace, options);
    }
    run(even, odd, even, workspace, options);
    return ends_in_first(even.keys, options) ? Parity::odd : Parity::even;
}

void RadixSort::argsort_wide(const Elements& keys, const Records& result, const Records& spare,
                             const Bytes& workspace, const SortOptions& options) const {
    const bool is_first = ends_in_first(keys, options);
    run({keys}, is_first ? result : spare, is_first ? spare : result, workspace, options);
}

void RadixSort::run(const Records& source, const Records& first, const Records& second,
                    const Bytes& workspace, const SortOptions& options) const {
    if (!options.segments.offsets) {
        SortJob job{source, first, second, workspace, options};
        if (ends_even_) {
            job.end_in_second();
        }
        return path_->sorts_at_once(job.capacity()) ? path_->sort_at_once(job) : path_->sort_in_passes(job);
    }
    // What lies in no segment is not touched, so the records must be complete before.
    const std::size_t size = source.keys.size();
    if (!same_bytes(source.keys.region, second.keys.region)) {
        move(source.keys, second.keys, no_bytes(context_), options);
    }
    if (second.values && !source.values) {
        evaluate_input({Expression<cl_uint>{context_, size, "i"}, options.count}, *second.values);
    }
    sort_segments({second, first, second, workspace, options}, carried_, offsets_of(options.segments),
                  {size, options.count});
}

Parity RadixSort::sort_and_gather(const Records& even, const Records& odd, const Bytes& workspace,
                                  const SortOptions& options) const {
    const WordPair indices{workspace, even.keys.size()};
    run({even.keys}, {odd.keys, indices.odd}, {even.keys, indices.even}, indices.rest, options);

    const bool ends_odd = ends_in_first(even.keys, options);
    move(even.values.value(), odd.values.value(), bytes_of(ends_odd ? indices.odd : indices.even), options);
    if (!ends_odd) {
        move(odd.values.value(), even.values.value(), no_bytes(context_), options);
    }
    return ends_odd ? Parity::odd : Parity::even;
}

void RadixSort::move(const Elements& from, const Elements& to, const Bytes& indices,
                     const SortOptions& options) const {
    if (from.size() == 0) {
        return;
    }
    const std::size_t words = Words{from.type.size}.count;
    const Bytes counter = counter_of(context_, options);
    TileShape tile = move_tile();
    const Kernel kernel = fitted_kernel(
        tile, [&](const TileShape& shape) { return move_kernel(from.type.size, to.type.size, shape).get(); });
    kernel(tile.covering(from.size() * words), buffer_of(from), from.region.offset, buffer_of(to),
           to.region.offset, words, !indices.empty(), from_start(indices), indices.offset_bytes(),
           from.size(), !counter.empty(), from_start(counter), counter.offset_bytes());
}

TileShape RadixSort::move_tile() const {
    const TileShape& tile = defaults(context_).sort.move;
    return {.group_size = row_group_size(context_.device(), tile.group_size), .items = tile.items};
}

PendingKernel RadixSort::move_kernel(std::size_t from_size, std::size_t to_size,
                                     const TileShape& tile) const {
    // A widened key is unsigned, and has the order of the narrow one.
    const std::uint64_t flip = from_size == to_size ? 0 : bits_to_flip(key_, Order::ascending);
    return {context_, "algorithm/sort/move.cl", "move_elements",
            Defines{tile}
                .define("FROM_WORD", Words{from_size}.type())
                .define("TO_WORD", Words{to_size}.type())
                .define("FLIP", flip)};
}

}  // namespace clkit::detail

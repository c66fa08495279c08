#include "algorithm/sort/radix_sort.hpp"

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

/// The size of the positions of `capacity` values, in the workspace.
std::size_t index_bytes(std::size_t capacity) {
    constexpr std::size_t alignment = RadixSort::workspace_alignment;
    return divide_rounding_up(capacity * sizeof(cl_uint), alignment) * alignment;
}

}  // namespace

RadixSort::RadixSort(const Context& context, const ElementType& key, std::size_t value_size)
    : context_{context},
      value_size_{value_size},
      path_{make_sort_path(context, {key, gathers_values() ? sizeof(cl_uint) : value_size})} {}

void RadixSort::build_all_kernels() const {
    std::vector<PendingKernel> kernels = path_->all_kernels();
    if (gathers_values()) {
        kernels.push_back(move_kernel(value_size_));
    }
    for (const PendingKernel& kernel : kernels) {
        static_cast<void>(kernel.get());
    }
}

std::size_t RadixSort::workspace_bytes(std::size_t capacity) const {
    return (gathers_values() ? 2 * index_bytes(capacity) : 0) +
           (capacity <= path_->max_keys_at_once() ? 0 : path_->workspace_bytes(capacity));
}

bool RadixSort::sorts_in_place(std::size_t capacity) const {
    return capacity <= path_->max_keys_at_once() && !gathers_values();
}

Parity RadixSort::sort(const Records& even, const Records& odd, const Bytes& workspace,
                       const SortOptions& options) const {
    if (even.keys.size() <= 1 || compared_bits(even.keys.type, options) == 0) {
        return Parity::even;
    }
    if (gathers_values()) {
        return sort_and_gather(even, odd, workspace, options);
    }
    run({even, odd, even, workspace, options});
    return ends_in_first(even.keys, options) ? Parity::odd : Parity::even;
}

void RadixSort::argsort(const Elements& keys, const Records& result, const Records& spare,
                        const Bytes& workspace, const SortOptions& options) const {
    const Records source{keys};
    const bool is_first = ends_in_first(keys, options);
    run({source, is_first ? result : spare, is_first ? spare : result, workspace, options});
}

void RadixSort::copy(const Records& from, const Records& to, const SortOptions& options) const {
    move(from.keys, to.keys, no_bytes(context_), options);
    if (from.values && to.values) {
        move(*from.values, *to.values, no_bytes(context_), options);
    }
}

bool RadixSort::ends_in_first(const Elements& keys, const SortOptions& options) const {
    return keys.size() > path_->max_keys_at_once() && pass_count(compared_bits(keys.type, options)) % 2 == 1;
}

void RadixSort::run(const SortJob& job) const {
    if (job.capacity() <= path_->max_keys_at_once()) {
        path_->sort_at_once(job);
    } else {
        path_->sort_in_passes(job);
    }
}

Parity RadixSort::sort_and_gather(const Records& even, const Records& odd, const Bytes& workspace,
                                  const SortOptions& options) const {
    const std::size_t size = index_bytes(even.keys.size());
    const Bytes odd_indices = workspace.slice(0, size);
    const Bytes even_indices = workspace.slice(size, size);
    run({{even.keys},
         {odd.keys, odd_indices},
         {even.keys, even_indices},
         workspace.slice(2 * size, workspace.size() - 2 * size),
         options});

    const bool ends_odd = ends_in_first(even.keys, options);
    move(even.values.value(), odd.values.value(), ends_odd ? odd_indices : even_indices, options);
    if (!ends_odd) {
        move(odd.values.value(), even.values.value(), no_bytes(context_), options);
    }
    return ends_odd ? Parity::odd : Parity::even;
}

void RadixSort::move(const Elements& from, const Elements& to, const Bytes& indices,
                     const SortOptions& options) const {
    const std::size_t words = Words{from.type.size}.count;
    const Bytes counter = counter_of(context_, options);
    move_kernel(from.type.size)
        .get()(Range::groups(move_tile().tiles_in(from.size() * words)), buffer_of(from), from.region.offset,
               buffer_of(to), to.region.offset, words, !indices.empty(), from_start(indices),
               indices.offset_bytes(), from.size(), !counter.empty(), from_start(counter),
               counter.offset_bytes());
}

TileShape RadixSort::move_tile() const {
    const TileShape& tile = defaults(context_).sort.move;
    return {.group_size = row_group_size(context_.device(), tile.group_size), .items = tile.items};
}

PendingKernel RadixSort::move_kernel(std::size_t element_size) const {
    return {context_, "algorithm/sort/move.cl", "move_elements",
            move_tile().defines().define("WORD", Words{element_size}.type())};
}

}  // namespace clkit::detail

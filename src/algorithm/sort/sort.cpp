// The public sorts: their checks, and the memory that they borrow.
#include <clkit/algorithm/sort.hpp>

#include <clkit/algorithm/sorter.hpp>

#include "algorithm/segments.hpp"
#include "algorithm/sort/radix_sort.hpp"

#include <climits>
#include <span>
#include <vector>

namespace clkit::detail {
namespace {

void check_size(const OperandChecks& require, std::size_t size) {
    if (size > max_sort_size) {
        require.refuse("{} keys exceed the limit of {} in one sort", size, max_sort_size);
    }
}

/// Checks the options, and that the `written` operands can be used and lie apart from each other, the
/// count and the segments.
void check_sort(const InputChecks& require, const Input& keys, std::span<const Operand> written,
                const SortOptions& options) {
    check_size(require, keys.size());
    const std::size_t key_bits = keys.type().size * CHAR_BIT;
    const std::size_t begin = options.begin_bit;
    const std::size_t end = options.end_bit.value_or(key_bits);
    if (begin > end || end > key_bits) {
        require.refuse(
            "begin_bit is {} and end_bit is {}, but keys of {} bits need begin_bit <= end_bit <= {}", begin,
            end, key_bits, key_bits);
    }
    for (std::size_t index = 0; index < written.size(); ++index) {
        require.readable(written[index]);
        require.writable(written[index]);
        for (const Operand& earlier : written.first(index)) {
            require.apart(earlier, written[index]);
        }
    }
    if (options.count) {
        const Operand count{"count", *options.count};
        require.single(count);
        require.readable(count);
        for (const Operand& operand : written) {
            require.apart(count, operand);
        }
    }
    if (options.segments.offsets) {
        check_segments(require, options.segments, written);
    }
}

Bytes borrow(const Context& context, std::size_t bytes) {
    return bytes == 0 ? no_bytes(context) : scratch<std::byte>(context, bytes);
}

Elements borrow_like(const Elements& elements) {
    return scratch_elements(elements.region.context, elements.size(), elements.type);
}

Records borrow_like(const Records& records) {
    return {borrow_like(records.keys),
            records.values ? std::optional{borrow_like(*records.values)} : std::nullopt};
}

}  // namespace

void sort_records(const Records& records, const SortOptions& options) {
    const Context& context = records.keys.region.context;
    const InputChecks require{"sort", context};
    std::vector<Operand> written{{"keys", records.keys}};
    if (records.values) {
        written.push_back({"values", *records.values});
        require.same_size(written.front(), written.back());
    }
    check_sort(require, records.keys, written, options);
    const std::size_t size = records.keys.size();
    if (size == 0 && !options.segments.offsets) {
        return;
    }

    const RadixSort radix_sort{context, records.keys.type, records.values ? records.values->type.size : 0,
                               /*prefers_even=*/true};
    const Records odd = radix_sort.sorts_in_place(size, options) ? records : borrow_like(records);
    if (radix_sort.sort(records, odd, borrow(context, radix_sort.workspace_bytes(size, options)), options) ==
        Parity::odd) {
        radix_sort.copy(odd, records, options);
    }
}

void argsort_elements(const Input& keys, const Elements& indices, const SortOptions& options) {
    const Context& context = keys.context();
    const InputChecks require{"argsort", context};
    const Operand written{"indices", indices};
    require.equal_sizes({"keys", keys}, {"indices", indices});
    require.equal_sizes({"keys", keys}, {"the options", Input{indices, options.count}});
    require.independent({{"keys", keys}}, {written});
    SortOptions counted_options = options;
    if (const std::optional<Elements>& counter = keys.counter()) {
        counted_options.count = bytes_of(*counter).as<std::uint32_t>();
    }
    check_sort(require, keys, {&written, 1}, counted_options);
    if (keys.size() == 0 && !counted_options.segments.offsets) {
        return;
    }

    const RadixSort radix_sort{context, keys.type(), indices.type.size};
    const Records result{scratch_elements(context, keys.size(), keys.type()), indices};
    const Records spare =
        radix_sort.sorts_in_place(keys.size(), counted_options) ? result : borrow_like(result);
    radix_sort.argsort(keys, result, spare,
                       borrow(context, radix_sort.workspace_bytes(keys.size(), counted_options)),
                       counted_options);
}

UntypedSorter::UntypedSorter(const Context& context, const ElementType& key, std::size_t value_size)
    : sort_{std::make_shared<const RadixSort>(context, key, value_size)} {
    sort_->build_all_kernels();
}

std::size_t UntypedSorter::scratch_bytes(std::size_t size) const {
    check_size({"Sorter::scratch_bytes", sort_->context()}, size);
    return sort_->workspace_bytes(size);
}

std::size_t UntypedSorter::scratch_alignment() const noexcept {
    return RadixSort::workspace_alignment;
}

Parity UntypedSorter::sort(const Records& even, const Records& odd, const BufferView<std::byte>& scratch,
                           const SortOptions& options) const {
    const InputChecks require{"Sorter::sort", sort_->context()};
    std::vector<Operand> written{{"keys.even", even.keys}, {"keys.odd", odd.keys}};
    if (even.values && odd.values) {
        written.push_back({"values.even", *even.values});
        written.push_back({"values.odd", *odd.values});
    }
    for (const Operand& operand : written) {
        require.same_size(written.front(), operand);
    }
    written.push_back({"scratch", scratch});
    if (options.segments.offsets) {
        require.refuse("it takes no segments, which need memory of their own. Call clkit::sort");
    }
    check_sort(require, even.keys, written, options);
    if (const std::size_t needed = scratch_bytes(even.keys.size()); scratch.size() < needed) {
        require.refuse("'scratch' has {} bytes, but {} keys need {}. Ask scratch_bytes()", scratch.size(),
                       even.keys.size(), needed);
    }
    if (scratch.offset_bytes() % scratch_alignment() != 0) {
        require.refuse("'scratch' starts at byte {}, which is not a multiple of scratch_alignment(), {}",
                       scratch.offset_bytes(), scratch_alignment());
    }
    return sort_->sort(even, odd, scratch, options);
}

}  // namespace clkit::detail

// The public sorts: their checks, and the memory that they borrow.
#include <clkit/algorithm/sort.hpp>

#include <clkit/algorithm/sorter.hpp>

#include "algorithm/sort/radix_sort.hpp"

#include <fmt/format.h>

#include <climits>
#include <span>
#include <vector>

namespace clkit::detail {
namespace {

using Named = ArgumentChecks::Named;

void check_size(const ArgumentChecks& require, std::size_t size) {
    if (size > max_sort_size) {
        require.refuse(fmt::format("{} keys exceed the limit of {} in one sort", size, max_sort_size));
    }
}

/// Checks the options, and that the `written` arguments can be used and lie apart from each other and the
/// count.
SortRequest make_request(const ArgumentChecks& require, const Elements& keys, std::span<const Named> written,
                         const SortOptions& options) {
    check_size(require, keys.size());
    const std::size_t key_bits = keys.type.size * CHAR_BIT;
    const std::size_t begin = options.begin_bit;
    const std::size_t end = options.end_bit.value_or(key_bits);
    if (begin > end || end > key_bits) {
        require.refuse(fmt::format(
            "begin_bit is {} and end_bit is {}, but keys of {} bits need begin_bit <= end_bit <= {}", begin,
            end, key_bits, key_bits));
    }
    for (std::size_t index = 0; index < written.size(); ++index) {
        require.readable(written[index]);
        require.writable(written[index]);
        for (const Named& earlier : written.first(index)) {
            require.apart(earlier, written[index]);
        }
    }
    SortRequest request{keys.size(), no_bytes(keys.region.context), options.order, begin == end ? 0 : begin,
                        end - begin};
    if (options.count) {
        const Elements count{*options.count};
        require.single({"count", count});
        require.readable({"count", count});
        for (const Named& argument : written) {
            require.apart({"count", count}, argument);
        }
        request.counter = bytes_of(count);
    }
    return request;
}

Bytes borrow(const Context& context, std::size_t bytes) {
    return bytes == 0 ? no_bytes(context) : scratch<std::byte>(context, bytes);
}

}  // namespace

void sort_elements(const Elements& keys, const std::optional<Elements>& values, const SortOptions& options) {
    const Context& context = keys.region.context;
    const ArgumentChecks require{"sort", context};
    std::vector<Named> written{{"keys", keys}};
    if (values) {
        written.push_back({"values", *values});
        require.same_size(written.front(), written.back());
    }
    const SortRequest request = make_request(require, keys, written, options);

    const RadixSort radix_sort{context, keys.type, values ? values->type.size : 0};
    const Records even{bytes_of(keys), values ? bytes_of(*values) : no_bytes(context)};
    const Records odd = radix_sort.sorts_in_place(keys.size())
                            ? even
                            : Records{borrow(context, even.keys.size()), borrow(context, even.values.size())};
    if (radix_sort.sort(request, even, odd, borrow(context, radix_sort.workspace_bytes(keys.size()))) ==
        Parity::odd) {
        radix_sort.copy(request, odd, even);
    }
}

void argsort_elements(const Elements& keys, const Elements& indices, const SortOptions& options) {
    const Context& context = keys.region.context;
    const ArgumentChecks require{"argsort", context};
    const Named written{"indices", indices};
    require.same_size({"keys", keys}, written);
    require.readable({"keys", keys});
    require.apart({"keys", keys}, written);
    const SortRequest request = make_request(require, keys, {&written, 1}, options);
    if (keys.size() == 0) {
        return;
    }

    const RadixSort radix_sort{context, keys.type, indices.type.size};
    const Records result{borrow(context, keys.region.bytes), bytes_of(indices)};
    const Records spare =
        radix_sort.sorts_in_place(keys.size())
            ? result
            : Records{borrow(context, keys.region.bytes), borrow(context, indices.region.bytes)};
    radix_sort.argsort(request, bytes_of(keys), result, spare,
                       borrow(context, radix_sort.workspace_bytes(keys.size())));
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

Parity UntypedSorter::sort(const DoubleElements& keys, const std::optional<DoubleElements>& values,
                           const Elements& scratch, const SortOptions& options) const {
    const Context& context = sort_->context();
    const ArgumentChecks require{"Sorter::sort", context};
    std::vector<Named> written{{"keys.even", keys.even}, {"keys.odd", keys.odd}};
    if (values) {
        written.push_back({"values.even", values->even});
        written.push_back({"values.odd", values->odd});
    }
    for (const Named& argument : written) {
        require.same_size(written.front(), argument);
    }
    written.push_back({"scratch", scratch});
    const SortRequest request = make_request(require, keys.even, written, options);
    if (const std::size_t needed = scratch_bytes(request.capacity); scratch.size() < needed) {
        require.refuse(fmt::format("'scratch' has {} bytes, but {} keys need {}. Ask scratch_bytes()",
                                   scratch.size(), request.capacity, needed));
    }
    if (scratch.region.offset % scratch_alignment() != 0) {
        require.refuse(
            fmt::format("'scratch' starts at byte {}, which is not a multiple of scratch_alignment(), {}",
                        scratch.region.offset, scratch_alignment()));
    }

    const Bytes none = no_bytes(context);
    return sort_->sort(request, {bytes_of(keys.even), values ? bytes_of(values->even) : none},
                       {bytes_of(keys.odd), values ? bytes_of(values->odd) : none}, bytes_of(scratch));
}

}  // namespace clkit::detail

// One sort as its kernels see it: where the records lie, and the passes that move them.
#pragma once

#include <clkit/algorithm/sort.hpp>

#include "algorithm/launch_arguments.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace clkit::detail {

constexpr std::size_t radix_bits = 8;
constexpr std::size_t radix = std::size_t{1} << radix_bits;

/// The same as Pass in kernels/algorithm/sort/pass.cl, which describes the members.
struct PassArguments {
    std::uint64_t keys_from = 0;
    std::uint64_t keys_to = 0;
    std::uint64_t values_from = 0;
    std::uint64_t values_to = 0;
    std::uint64_t counter = 0;
    std::uint64_t workspace = 0;
    std::uint64_t flip = 0;
    std::uint32_t capacity = 0;
    std::uint32_t is_indirect = 0;
    std::uint32_t first_bit = 0;
    std::uint32_t bit_count = 0;
    std::uint32_t number = 0;
    std::uint32_t numbers_values = 0;
    std::uint32_t is_order_lost = 0;
    std::uint32_t padding = 0;
};

inline WholeBuffer value_buffer(const Records& records) noexcept {
    return {records.values ? &records.values->region : nullptr};
}

inline std::size_t value_offset(const Records& records) noexcept {
    return records.values ? records.values->region.offset : 0;
}

/// The count of an indirect sort, and otherwise an empty view.
Bytes counter_of(const Context& context, const SortOptions& options);

/// The bits of a key that are compared.
std::size_t compared_bits(const ElementType& key, const SortOptions& options);

/// An empty range of bits is one pass that finds all keys equal.
inline std::uint32_t pass_count(std::size_t bit_count) {
    return static_cast<std::uint32_t>(std::max<std::size_t>(divide_rounding_up(bit_count, radix_bits), 1));
}

/// One launch that moves the records in the order of some of their keys' bits.
struct Pass {
    const Records& from;
    const Records& to;
    const Bytes& counter;
    const Bytes& workspace;
    PassArguments arguments;

    /// For a kernel with PASS_PARAMETERS, and then those for `more`.
    template <class... More>
    void launch(const Kernel& kernel, const Range& range, const More&... more) const {
        detail::launch(kernel, range, WholeBuffer{&from.keys.region}, WholeBuffer{&to.keys.region},
                       value_buffer(from), value_buffer(to), WholeBuffer{&region_of(counter)},
                       WholeBuffer{&region_of(workspace)}, arguments, more...);
    }
};

/// A sort on checked arguments, described as an LSD radix sort: the first pass reads `source`, and the passes
/// write to `first` and `second` in turn. `second` may be the source. If only the source has no values, they
/// are the positions of its keys.
class SortJob {
public:
    SortJob(const Records& source, const Records& first, const Records& second, const Bytes& workspace,
            const SortOptions& options);

    [[nodiscard]] std::size_t capacity() const noexcept { return arguments_.capacity; }
    [[nodiscard]] bool is_indirect() const noexcept { return arguments_.is_indirect != 0; }
    [[nodiscard]] std::uint32_t first_bit() const noexcept { return arguments_.first_bit; }
    [[nodiscard]] std::uint32_t bit_count() const noexcept { return arguments_.bit_count; }
    [[nodiscard]] std::uint32_t passes() const { return pass_count(arguments_.bit_count); }

    [[nodiscard]] const Records& source() const noexcept { return source_; }
    [[nodiscard]] const Records& first() const noexcept { return first_; }
    [[nodiscard]] const Records& second() const noexcept { return second_; }

    /// The result is where the last pass writes, until end_in_second().
    [[nodiscard]] bool ends_in_first() const noexcept { return ends_in_first_; }
    void end_in_second() noexcept { ends_in_first_ = false; }
    [[nodiscard]] const Records& result() const noexcept { return ends_in_first_ ? first_ : second_; }
    [[nodiscard]] const Records& spare() const noexcept { return ends_in_first_ ? second_ : first_; }

    /// By one digit, counted from the lowest.
    [[nodiscard]] Pass pass(std::uint32_t number) const;
    /// By all the bits.
    [[nodiscard]] Pass whole(const Records& from, const Records& to) const;
    /// The whole sort in one launch, which ends in `second`.
    [[nodiscard]] Pass at_once() const { return whole(source_, second_); }

    [[nodiscard]] SortJob with_workspace(const Bytes& workspace) const;

private:
    const Records& source_;
    const Records& first_;
    const Records& second_;
    Bytes counter_;
    Bytes workspace_;
    /// With the bits of all passes, and without the offsets.
    PassArguments arguments_;
    bool ends_in_first_;
};

}  // namespace clkit::detail

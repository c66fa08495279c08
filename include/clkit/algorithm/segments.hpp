/// @file
/// Dividing an array into parts that are sorted, reduced or scanned each by itself.
#pragma once

#include <clkit/core/data_error.hpp>
#include <clkit/detail/elements.hpp>

#include <cstdint>
#include <optional>

namespace clkit {

/// n + 1 offsets on the device, for n segments. Segment s runs from `offsets[s]` up to `offsets[s + 1]`.
/// If an offset falls or lies past the end of the array, a DataError follows.
struct Segments {
    /// The whole array is one part.
    Segments() = default;

    template <detail::MaybeConst<std::uint32_t> Offset>
    Segments(const BufferView<Offset>& bounds) : offsets{bounds} {}

    /// Only the first `min(used[0], n)` segments.
    Segments(const BufferView<const std::uint32_t>& bounds, const BufferView<const std::uint32_t>& used)
        : offsets{bounds}, count{used} {}

    std::optional<BufferView<const std::uint32_t>> offsets;
    std::optional<BufferView<const std::uint32_t>> count;
};

struct SegmentOptions {
    Segments segments{};
};

}  // namespace clkit

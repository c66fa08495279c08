// What the algorithms that take segments share.
#pragma once

#include <clkit/algorithm/segments.hpp>

#include "algorithm/inputs.hpp"
#include "algorithm/launch_arguments.hpp"

#include <span>

namespace clkit::detail {

/// Segments that have been checked.
struct SegmentOffsets {
    Input offsets;
    /// The number of segments.
    Length length;
};

/// `segments` must have offsets.
SegmentOffsets offsets_of(const Segments& segments);

/// Also checks that the offsets can be read and lie apart from what is `written`.
SegmentOffsets check_segments(const InputChecks& require, const Segments& segments,
                              std::span<const Operand> written);

/// The marks of kernels/algorithm/marks.cl for an array of `elements`, in scratch memory. `fault` is the
/// message for a bad segment.
BufferView<std::uint32_t> mark_segments(const SegmentOffsets& segments, const Length& elements,
                                        std::string_view fault);

}  // namespace clkit::detail

/// The message of a DataError, which must be a literal.
#define CLKIT_BAD_SEGMENT(function)                                                                          \
    function                                                                                                 \
        ": an offset falls, or lies past the end of the array. One such segment is number {}, counted from " \
        "1"

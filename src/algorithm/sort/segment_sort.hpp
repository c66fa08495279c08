// Sorting each segment by itself. Those of at most one tile are sorted where they lie, and all longer ones
// take radix passes together. The host knows no length, so it launches both.
#pragma once

#include "algorithm/segments.hpp"
#include "algorithm/sort/path.hpp"

namespace clkit::detail {

/// Up to this many records need no spare ones.
std::size_t max_short_segment(const Context& context, const RecordType& type);

/// The job's source must be its second side, where the result is too.
void sort_segments(const SortJob& job, const RecordType& type, const SegmentOffsets& segments,
                   const Length& length);

}  // namespace clkit::detail

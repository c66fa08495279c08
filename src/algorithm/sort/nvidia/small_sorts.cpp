#include "algorithm/sort/nvidia/small_sorts.hpp"

#include <algorithm>
#include <utility>

namespace clkit::detail {

SmallSorts::SmallSorts(const Context& context, const RecordType& type)
    : context_{context},
      type_{type},
      defaults_{defaults(context).sort.small},
      tile_{defaults(context).sort.onesweep.bucket_tile},
      compute_units_{context.device().limits().compute_units},
      row_{warp_width} {}

std::vector<PendingKernel> SmallSorts::all_kernels() const {
    return {tile_kernel(), counting_kernel(), merge_kernel()};
}

std::size_t SmallSorts::max_counted_keys() const {
    return std::min(defaults_.counted_rows_per_unit * compute_units_ * row_, tile_.size());
}

std::size_t SmallSorts::max_keys_with_leftovers() const {
    return compute_units_ * (row_ + defaults_.leftovers_per_group);
}

void SmallSorts::sort_one_tile(const SortJob& job) const {
    if (job.capacity() > max_counted_keys()) {
        return job.at_once().launch(tile_kernel().get(), Range::groups(1));
    }
    const std::size_t rows = divide_rounding_up(job.capacity(), row_);
    const std::size_t groups =
        job.capacity() <= max_keys_with_leftovers() ? std::min(rows, compute_units_) : rows;
    job.with_workspace(barrier_workspace(context_))
        .at_once()
        .launch(counting_kernel().get(), Range::groups(groups));
}

bool SmallSorts::should_merge(const SortJob& job) const {
    return job.capacity() <= defaults_.max_merged_keys && job.passes() > 1;
}

void SmallSorts::sort_tiles_and_merge(const SortJob& job) const {
    const PendingKernel sort_tiles = tile_kernel();
    const PendingKernel merge = merge_kernel();
    const std::size_t capacity = job.capacity();
    // The tiles go to the side from which the merges end in the result.
    const Records* from = &job.result();
    const Records* to = &job.spare();
    for (std::size_t run = tile_.size(); run < capacity; run *= defaults_.merge_ways) {
        std::swap(from, to);
    }
    job.whole(job.source(), *from).launch(sort_tiles.get(), Range::groups(tile_.tiles_in(capacity)));

    const Range groups = Range::groups(divide_rounding_up(capacity, defaults_.merge_group_size));
    for (std::size_t run = tile_.size(); run < capacity; run *= defaults_.merge_ways) {
        job.whole(*from, *to).launch(merge.get(), groups, run);
        std::swap(from, to);
    }
}

PendingKernel SmallSorts::tile_kernel() const {
    return {context_, "algorithm/sort/nvidia/single.cl", "sort_one_tile", type_.defines(tile_)};
}

PendingKernel SmallSorts::counting_kernel() const {
    return {context_, "algorithm/sort/nvidia/counting.cl", "sort_by_counting",
            type_.defines(defaults_.counting_tile)};
}

PendingKernel SmallSorts::merge_kernel() const {
    return {context_, "algorithm/sort/nvidia/merge.cl", "merge_runs",
            type_.defines({.group_size = defaults_.merge_group_size}).define("WAYS", defaults_.merge_ways)};
}

}  // namespace clkit::detail

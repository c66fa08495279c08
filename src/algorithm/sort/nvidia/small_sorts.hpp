// Sorts of so few keys that launches cost more than the work.
#pragma once

#include "algorithm/sort/path.hpp"
#include "core/builtin/defaults/defaults.hpp"

#include <cstddef>

namespace clkit::detail {

class SmallSorts {
public:
    SmallSorts(const Context& context, const RecordType& type);

    [[nodiscard]] std::vector<PendingKernel> all_kernels() const;

    /// The tile that one group sorts in local memory.
    [[nodiscard]] const TileShape& tile() const noexcept { return tile_; }
    /// Up to this many keys of one tile are ranked by counting, on all compute units.
    [[nodiscard]] std::size_t max_counted_keys() const;
    /// Up to this many, the keys past one row for each compute unit are shared out instead of getting groups.
    [[nodiscard]] std::size_t max_keys_with_leftovers() const;
    void sort_one_tile(const SortJob& job) const;

    /// Merging writes to both sides, so it cannot stand in for a single pass.
    [[nodiscard]] bool should_merge(const SortJob& job) const;
    void sort_tiles_and_merge(const SortJob& job) const;

private:
    [[nodiscard]] PendingKernel tile_kernel() const;
    [[nodiscard]] PendingKernel counting_kernel() const;
    [[nodiscard]] PendingKernel merge_kernel() const;

    Context context_;
    RecordType type_;
    const SmallSortDefaults& defaults_;
    TileShape tile_;
    std::size_t compute_units_;
    /// The keys that one group ranks by counting: one for each lane of a warp.
    std::size_t row_;
};

}  // namespace clkit::detail

// Onesweep, an LSD radix sort with one launch for each pass: the host's side of
// kernels/algorithm/sort/nvidia.
#pragma once

#include "algorithm/sort/nvidia/small_sorts.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace clkit::detail {

class Onesweep final : public SortPath {
public:
    Onesweep(const Context& context, const RecordType& type);

    [[nodiscard]] std::vector<PendingKernel> all_kernels() const override;
    [[nodiscard]] bool sorts_at_once(std::size_t capacity) const override {
        return capacity <= small_.tile().size();
    }
    void sort_at_once(const SortJob& job) const override { small_.sort_one_tile(job); }
    [[nodiscard]] std::size_t workspace_bytes(std::size_t capacity) const override;
    [[nodiscard]] bool ends_on_either_side() const override { return true; }
    void sort_in_passes(const SortJob& job) const override;

    /// From the smallest to the largest.
    [[nodiscard]] std::array<TileShape, 3> pass_tiles() const;
    /// The groups of a pass that run at once.
    [[nodiscard]] std::size_t wave() const { return defaults_.groups_per_unit * compute_units_; }
    /// Fewer keys do not try the MSD bucket path.
    [[nodiscard]] std::size_t min_keys_for_buckets() const;

private:
    /// What the MSD bucket path adds to the passes.
    struct BucketKernels {
        PendingKernel sample;
        PendingKernel trial;
        PendingKernel find_cuts;
        PendingKernel sort;
    };

    /// Where the parts of the workspace lie that only that path has, in bytes.
    struct Layout {
        std::size_t trial = 0;
        std::size_t cuts = 0;
        std::size_t tallies = 0;
        std::size_t end = 0;
        std::size_t tally_slots = 0;
    };

    [[nodiscard]] bool may_gain_by_buckets(const SortJob& job) const;
    [[nodiscard]] std::size_t header_rows() const;
    [[nodiscard]] std::size_t max_tiles(std::size_t capacity) const;
    [[nodiscard]] TileShape pass_tile(std::size_t capacity) const;
    [[nodiscard]] Layout layout(std::size_t capacity, std::size_t start = 0) const;
    [[nodiscard]] std::size_t max_bucket_groups() const;
    [[nodiscard]] std::size_t bucket_groups(std::size_t capacity) const;

    void sweep_tiles(const SortJob& job, const TileShape& tile, bool tries_buckets) const;
    void plan_buckets(const BucketKernels& kernels, const Pass& whole, const Layout& parts,
                      std::uint32_t launches) const;
    void count_digits(const Pass& whole, const TileShape& tile, std::uint32_t launches) const;
    void sort_buckets(const BucketKernels& kernels, const Pass& to_result, const Layout& parts) const;

    [[nodiscard]] Defines key_defines(const TileShape& shape) const;
    [[nodiscard]] Defines sweep_defines(const TileShape& tile) const;
    [[nodiscard]] Defines bucket_defines() const;
    [[nodiscard]] PendingKernel histogram_kernel(std::string_view name) const;
    [[nodiscard]] PendingKernel sweep_kernel(const TileShape& tile) const;
    [[nodiscard]] BucketKernels bucket_kernels() const;

    Context context_;
    RecordType type_;
    const OnesweepDefaults& defaults_;
    std::size_t compute_units_;
    SmallSorts small_;
};

}  // namespace clkit::detail

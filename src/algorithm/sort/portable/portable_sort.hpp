// An LSD radix sort that assumes no progress between groups: the host's side of
// kernels/algorithm/sort/portable.
#pragma once

#include "algorithm/sort/path.hpp"

#include <cstddef>
#include <string_view>

namespace clkit::detail {

class PortableSort final : public SortPath {
public:
    PortableSort(const Context& context, const RecordType& type);

    [[nodiscard]] std::vector<PendingKernel> all_kernels() const override;
    [[nodiscard]] std::size_t max_keys_at_once() const override { return single_.size(); }
    void sort_at_once(const SortJob& job) const override;
    [[nodiscard]] std::size_t workspace_bytes(std::size_t capacity) const override;
    void sort_in_passes(const SortJob& job) const override;

    [[nodiscard]] const TileShape& single_tile() const noexcept { return single_; }
    [[nodiscard]] const TileShape& pass_tile() const noexcept { return tile_; }

private:
    [[nodiscard]] std::size_t chunks_in(std::size_t capacity) const;
    [[nodiscard]] PendingKernel single_kernel() const;
    [[nodiscard]] PendingKernel pass_kernel(std::string_view name) const;

    Context context_;
    RecordType type_;
    TileShape single_;
    TileShape tile_;
    std::size_t wanted_chunks_;
};

}  // namespace clkit::detail

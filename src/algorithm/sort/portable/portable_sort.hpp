// An LSD radix sort that assumes no progress between groups: the host's side of
// kernels/algorithm/sort/portable.
#pragma once

#include "algorithm/sort/path.hpp"

#include <cstddef>
#include <mutex>
#include <string_view>

namespace clkit::detail {

class PortableSort final : public SortPath {
public:
    PortableSort(const Context& context, const RecordType& type);

    [[nodiscard]] std::vector<PendingKernel> all_kernels() const override;
    [[nodiscard]] bool sorts_at_once(std::size_t capacity) const override;
    void sort_at_once(const SortJob& job) const override;
    [[nodiscard]] std::size_t workspace_bytes(std::size_t capacity) const override;
    void sort_in_passes(const SortJob& job) const override;

    /// These build the tile's program, to see whether it fits.
    [[nodiscard]] TileShape single_tile() const;
    [[nodiscard]] TileShape pass_tile() const;

private:
    struct Fitted {
        std::once_flag once;
        TileShape tile;
    };

    [[nodiscard]] std::size_t chunks_in(std::size_t capacity, const TileShape& tile) const;
    [[nodiscard]] PendingKernel single_kernel(const TileShape& tile) const;
    [[nodiscard]] PendingKernel pass_kernel(std::string_view name, const TileShape& tile) const;

    Context context_;
    RecordType type_;
    TileShape wanted_single_;
    TileShape wanted_pass_;
    std::size_t wanted_chunks_;
    mutable Fitted single_;
    mutable Fitted pass_;
};

}  // namespace clkit::detail

// An LSD radix sort that assumes no progress between groups: the host's side of
// kernels/algorithm/sort/portable.
#pragma once

#include "algorithm/sort/path.hpp"

#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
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
    /// A tile that is shrunk to its kernel's limit when it is first needed.
    class FittedTile {
    public:
        explicit FittedTile(const TileShape& wanted) : wanted_{wanted} {}

        [[nodiscard]] const TileShape& wanted() const noexcept { return wanted_; }
        [[nodiscard]] TileShape get(const std::function<Kernel(const TileShape&)>& kernel) const;

    private:
        TileShape wanted_;
        mutable std::mutex mutex_;
        mutable std::optional<TileShape> fitted_;
    };

    [[nodiscard]] std::size_t chunks_in(std::size_t capacity, const TileShape& tile) const;
    [[nodiscard]] PendingKernel single_kernel(const TileShape& tile) const;
    [[nodiscard]] PendingKernel pass_kernel(std::string_view name, const TileShape& tile) const;

    Context context_;
    RecordType type_;
    FittedTile single_;
    FittedTile pass_;
    std::size_t wanted_chunks_;
};

}  // namespace clkit::detail

// A whole sort, on arguments that are already checked.
#pragma once

#include <clkit/algorithm/sorter.hpp>

#include "algorithm/sort/path.hpp"

#include <cstddef>
#include <memory>

namespace clkit::detail {

/// Larger values stay where they are while their positions are sorted, and then move once.
constexpr std::size_t max_carried_value_bytes = 32;

/// The sort for one type of keys and size of values, on the path that suits the device. After
/// build_all_kernels() it allocates no device memory, unless it is given segments. Threads may share it.
class RadixSort {
public:
    /// The workspace starts at a multiple of this, so that its rows lie on whole cache lines.
    static constexpr std::size_t workspace_alignment = 128;

    /// With `prefers_even`, a sort ends there if its path can see to that, which may save the caller a copy.
    RadixSort(const Context& context, const ElementType& key, std::size_t value_size,
              bool prefers_even = false);

    [[nodiscard]] const Context& context() const noexcept { return context_; }
    void build_all_kernels() const;

    /// Never less for a larger `capacity`.
    [[nodiscard]] std::size_t workspace_bytes(std::size_t capacity, const SortOptions& options = {}) const;
    /// Whether sort() needs no odd records.
    [[nodiscard]] bool sorts_in_place(std::size_t capacity, const SortOptions& options) const;

    /// Sorts `even`, and returns where the result is.
    [[nodiscard]] Parity sort(const Records& even, const Records& odd, const Bytes& workspace,
                              const SortOptions& options) const;
    /// Leaves the positions of the sorted `keys` in `result.values`, and overwrites the other records.
    void argsort(const Input& keys, const Records& result, const Records& spare, const Bytes& workspace,
                 const SortOptions& options) const;
    /// Copies as many records as were sorted.
    void copy(const Records& from, const Records& to, const SortOptions& options) const;

private:
    [[nodiscard]] bool gathers_values() const noexcept { return value_size_ > max_carried_value_bytes; }
    [[nodiscard]] bool widens_keys() const noexcept { return key_.size != carried_.key.size; }
    [[nodiscard]] bool ends_in_first(const Elements& keys, const SortOptions& options) const;
    /// The sort of keys that need no widening.
    [[nodiscard]] Parity sort_wide(const Records& even, const Records& odd, const Bytes& workspace,
                                   const SortOptions& options) const;
    void argsort_wide(const Elements& keys, const Records& result, const Records& spare,
                      const Bytes& workspace, const SortOptions& options) const;
    /// See SortJob.
    void run(const Records& source, const Records& first, const Records& second, const Bytes& workspace,
             const SortOptions& options) const;
    [[nodiscard]] Parity sort_and_gather(const Records& even, const Records& odd, const Bytes& workspace,
                                         const SortOptions& options) const;
    /// A gather by `indices`, or if they are empty a copy, which may widen or narrow keys.
    void move(const Elements& from, const Elements& to, const Bytes& indices,
              const SortOptions& options) const;
    [[nodiscard]] TileShape move_tile() const;
    [[nodiscard]] PendingKernel move_kernel(std::size_t from_size, std::size_t to_size,
                                            const TileShape& tile) const;

    Context context_;
    ElementType key_;
    std::size_t value_size_;
    /// What the kernels move: keys of at least 32 bits, and positions in place of large values.
    RecordType carried_;
    std::unique_ptr<const SortPath> path_;
    bool ends_even_;
};

}  // namespace clkit::detail

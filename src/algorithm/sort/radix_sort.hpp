// A whole sort, on arguments that are already checked.
#pragma once

#include <clkit/algorithm/sorter.hpp>

#include "algorithm/sort/passes.hpp"

#include <cstddef>
#include <memory>

namespace clkit::detail {

/// What to sort by, and how much.
struct SortRequest {
    std::size_t capacity;
    Bytes counter;  ///< Empty unless the sort is indirect.
    Order order;
    std::size_t first_bit;
    std::size_t bit_count;
};

/// The sort for one type of keys and size of values. It allocates no device memory, and builds kernels when
/// they are first needed.
class RadixSort {
public:
    /// The workspace starts at a multiple of this, so that its rows lie on whole cache lines.
    static constexpr std::size_t workspace_alignment = 128;

    RadixSort(const Context& context, const ElementType& key, std::size_t value_size);

    [[nodiscard]] const Context& context() const noexcept { return context_; }
    /// Threads may share the object after this.
    void build_all_kernels() const;

    /// Never less for a larger `capacity`.
    [[nodiscard]] std::size_t workspace_bytes(std::size_t capacity) const;
    /// Whether sort() needs no odd records.
    [[nodiscard]] bool sorts_in_place(std::size_t capacity) const noexcept;

    /// Sorts `even`, and returns where the result is.
    [[nodiscard]] Parity sort(const SortRequest& request, const Records& even, const Records& odd,
                              const Bytes& workspace) const;
    /// Leaves the positions of the sorted `keys` in `result.values`, and overwrites the other records.
    void argsort(const SortRequest& request, const Bytes& keys, const Records& result, const Records& spare,
                 const Bytes& workspace) const;
    /// Copies as many records as were sorted.
    void copy(const SortRequest& request, const Records& from, const Records& to) const;

private:
    [[nodiscard]] bool gathers_values() const noexcept { return value_size_ != carried_.value_size; }
    [[nodiscard]] bool is_single_launch(std::size_t capacity) const noexcept;
    [[nodiscard]] bool ends_in_first(const SortRequest& request) const noexcept;
    void run_passes(const SortRequest& request, const Route& route, const Bytes& workspace) const;
    /// Writes to both sides, as two or more passes would.
    void sort_tiles_and_merge(const Passes& passes) const;
    [[nodiscard]] Parity sort_and_gather(const SortRequest& request, const Records& even, const Records& odd,
                                         const Bytes& workspace) const;
    /// A gather by `indices`, or a copy if they are empty.
    void move(const SortRequest& request, const Bytes& from, const Bytes& to, std::size_t element_size,
              const Bytes& indices) const;

    [[nodiscard]] const PassRunner& runner() const;
    [[nodiscard]] Kernel single_launch_kernel() const;
    [[nodiscard]] Kernel counting_kernel() const;
    [[nodiscard]] Kernel merge_kernel() const;
    [[nodiscard]] Kernel move_kernel(std::size_t element_size) const;

    Context context_;
    std::size_t value_size_;
    RecordType carried_;
    SortTuning tuning_;
    /// Null until a sort needs more than one launch.
    mutable std::unique_ptr<PassRunner> runner_;
};

}  // namespace clkit::detail

// The ways to sort. Each has a folder here and in kernels/algorithm/sort.
#pragma once

#include "algorithm/sort/job.hpp"
#include "algorithm/tile_fit.hpp"
#include "core/builtin/pending_kernel.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <memory>
#include <vector>

namespace clkit::detail {

/// What decides the kernels' code: the type of the keys, and the size of the values that move with them.
struct RecordType {
    ElementType key;
    std::size_t value_size;  ///< 0 for keys alone.

    /// The bytes of one element in local memory, where keys and the words of values take turns.
    [[nodiscard]] std::size_t staged_size() const {
        return value_size == 0 ? key.size : std::max(key.size, Words{value_size}.size);
    }

    /// What a pass of kernels/algorithm/sort/portable needs.
    [[nodiscard]] TileMemory portable_tile_memory() const {
        // Each row counts all digits, and each work-item has a share of the group's sum.
        constexpr std::size_t items_per_row = 16;
        return {.per_element = staged_size(),
                .per_item = 2 * sizeof(cl_uint),
                .per_group = radix * sizeof(cl_uint),
                .per_item_in_turn = radix * sizeof(cl_uint) / items_per_row};
    }

    /// The records with one digit that a CPU writes at once.
    [[nodiscard]] std::size_t burst(const CpuSortDefaults& table) const {
        return std::bit_floor(table.burst_bytes / (key.size + value_size));
    }

    /// The defines of kernels/algorithm/sort/pass.cl and of `shape`.
    [[nodiscard]] Defines defines(const TileShape& shape) const {
        const Words value{value_size == 0 ? sizeof(cl_uint) : value_size};
        Defines all{shape};
        all.define("KEY", Words{key.size}.type())
            .define("FLOAT_KEYS", is_float(key))
            .define("VALUE", value.type())
            .define("VALUE_WORDS", value_size == 0 ? 0 : value.count);
        return all;
    }
};

/// One way to sort one type of records. It builds a kernel when that is first needed, and threads may share
/// it.
class SortPath {
public:
    virtual ~SortPath() = default;

    /// At least one of each program that a sort may need.
    [[nodiscard]] virtual std::vector<PendingKernel> all_kernels() const = 0;

    /// Whether so few records take sort_at_once(), which needs no workspace and may work in place.
    [[nodiscard]] virtual bool sorts_at_once(std::size_t capacity) const = 0;
    virtual void sort_at_once(const SortJob& job) const = 0;

    /// Never less for a larger `capacity`.
    [[nodiscard]] virtual std::size_t workspace_bytes(std::size_t capacity) const = 0;
    /// Whether it takes a job that SortJob::end_in_second() has changed.
    [[nodiscard]] virtual bool ends_on_either_side() const { return false; }
    /// Leaves in `job.result()` what the job's passes would. It writes to the second side only if they do, or
    /// if the result is there.
    virtual void sort_in_passes(const SortJob& job) const = 0;
};

/// One launch for each pass, with a decoupled look-back in PTX.
std::unique_ptr<SortPath> make_nvidia_sort(const Context& context, const RecordType& type);
/// From the highest digit down, until a bucket fits in a CPU's cache.
std::unique_ptr<SortPath> make_cpu_sort(const Context& context, const RecordType& type);
/// Count, scan and scatter for each pass, on any device.
std::unique_ptr<SortPath> make_portable_sort(const Context& context, const RecordType& type);

}  // namespace clkit::detail

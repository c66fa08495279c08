// The choices behind histogram and scatter_add.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"

#include <algorithm>
#include <cstddef>

namespace clkit::detail {

struct HistogramTuning {
    std::size_t group_size;
    /// Items that a work-item loads at a time.
    std::size_t items;
    std::size_t groups_per_unit;
    /// The most items for one work-item. It also bounds the length, and so the error, of each partial sum.
    std::size_t max_items;
    /// The most local memory for a group's table, and the part of it that copies of the bins may fill.
    std::size_t table_bytes;
    std::size_t copies_bytes;
    std::size_t max_copies;
    /// A group's table pays for itself from this many items for each bin.
    std::size_t min_items_per_bin = 2;
    /// Without a table, one work-item with plain additions beats the whole device with atomics.
    bool prefers_working_alone = false;
};

inline HistogramTuning histogram_tuning(const Context& context) {
    constexpr std::size_t kibibyte = 1024;
    const DeviceLimits& limits = context.device().limits();
    // Drivers keep a little local memory for themselves.
    const std::size_t table_bytes = limits.local_memory_bytes - limits.local_memory_bytes / 16;
    const KernelPath path = kernel_path(context);
    if (path == KernelPath::cpu) {
        return {.group_size = 1,
                .items = 4,
                .groups_per_unit = 4,
                .max_items = 1 << 20,
                .table_bytes = table_bytes,
                .copies_bytes = 0,
                .max_copies = 1,
                .prefers_working_alone = limits.compute_units <= 4};
    }
    const std::size_t portable_group = row_group_size(context.device(), 128);
    const auto [group_size, items, groups_per_unit, copies_kibibytes] =
        tuned(context, "histogram",
              path == KernelPath::nvidia ? Numbers{512, 4, 4, 32} : Numbers{portable_group, 4, 8, 16},
              {{64, 4, 16, 4}, {128, 8, 8, 4}, {256, 4, 4, 16}, {256, 8, 16, 8}, {512, 4, 4, 32}},
              [&](const Numbers& other) { return can_run_group(context.device(), {other[0]}); });
    return {.group_size = group_size,
            .items = items,
            .groups_per_unit = groups_per_unit,
            .max_items = 1024,
            .table_bytes = table_bytes,
            .copies_bytes = std::min(copies_kibibytes * kibibyte, table_bytes),
            .max_copies = 32};
}

}  // namespace clkit::detail

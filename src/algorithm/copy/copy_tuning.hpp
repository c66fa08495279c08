// The measured choices behind copy and fill.
#pragma once

#include "algorithm/copy/word_split.hpp"
#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace clkit::detail {

struct CopyTuning {
    std::size_t group_size;
    /// The fewest words that one work-item moves.
    std::size_t words_per_item;
    /// The driver's own copy is faster where the offsets allow only narrower words, or for fewer bytes.
    std::size_t min_kernel_word;
    std::size_t min_kernel_bytes;
};

struct FillTuning {
    std::size_t group_size;
    /// Consecutive words that one work-item fills.
    std::size_t run;
};

inline std::size_t word_group_size(const Context& context) {
    return row_group_size(context.device(), 256);
}

inline CopyTuning copy_tuning(const Context& context) {
    const KernelPath path = kernel_path(context);
    const std::size_t standard_group = word_group_size(context);
    constexpr Numbers by_driver{0};
    const Numbers shape =
        tuned(context, "copy", {standard_group, 1}, {by_driver, {64, 1}, {64, 4}, {256, 2}, {256, 4}},
              [&](const Numbers& other) { return can_run_group(context.device(), {other[0]}); });
    if (shape == by_driver) {
        return {standard_group, 1, widest_word, SIZE_MAX};
    }
    // On a CPU a kernel uses all cores, which pays once the bytes no longer fit a cache.
    return {.group_size = shape[0],
            .words_per_item = shape[1],
            .min_kernel_word = path == KernelPath::portable ? 1 : widest_word,
            .min_kernel_bytes = path == KernelPath::cpu ? std::size_t{16} << 20 : 0};
}

inline FillTuning fill_tuning(const Context& context) {
    const Numbers shape =
        tuned(context, "fill", {word_group_size(context), kernel_path(context) == KernelPath::cpu ? 64U : 1U},
              {{64, 1}, {256, 1}, {256, 4}, {64, 64}, {16, 1024}},
              [&](const Numbers& other) { return can_run_group(context.device(), {other[0]}); });
    return {.group_size = shape[0], .run = shape[1]};
}

}  // namespace clkit::detail

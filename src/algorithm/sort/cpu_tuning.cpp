#include "algorithm/sort/tuning.hpp"

#include <bit>

namespace clkit::detail {

SortTuning cpu_sort_tuning(const Context& /*context*/, const SortSizes& sizes) {
    // The bursts of all digits together should stay near the first-level cache.
    constexpr std::size_t burst_bytes = 256;
    // A bucket and its second place should stay within one core's share of the last cache.
    constexpr std::size_t bucket_bytes = std::size_t{2} << 20;
    const std::size_t record_bytes = sizes.key + sizes.value;
    return {.path = KernelPath::cpu,
            .single = {.group_size = 1, .items = 8192},
            .pass = {.group_size = 1, .items = 1024},
            .move = {.group_size = 1, .items = 16384},
            .chunks = {.chunks_per_unit = 4,
                       .min_length = 16384,
                       .max_length = bucket_bytes / record_bytes,
                       .burst = static_cast<int>(std::bit_floor(burst_bytes / record_bytes))}};
}

}  // namespace clkit::detail

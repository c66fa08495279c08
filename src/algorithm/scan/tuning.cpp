#include "algorithm/scan/tuning.hpp"

namespace clkit::detail {
namespace {

/// Measured on an H100.
ScanTuning nvidia_tuning(std::size_t element_size) {
    const bool is_wide = element_size == sizeof(cl_ulong);
    return {.path = KernelPath::nvidia,
            .scan = {.group_size = 256, .items = is_wide ? 23U : 45U},
            .prefetch_tiles = 64,
            .reduce = {.group_size = 256, .items = is_wide ? 16U : 32U},
            .max_reduce_groups = 8192,
            .compact = {.group_size = 256, .items = 15}};
}

ScanTuning portable_tuning(const Context& context, const ElementType& type) {
    // Besides its own elements, a work-item needs less than two for the group's sum.
    const TileMemory memory{.per_element = type.size, .per_item = 2 * type.size};
    // The tile decides how floats round, so tuning would change their bits.
    if (type.scalar == Scalar::f32 || type.scalar == Scalar::f64) {
        const TileShape tile = portable_tile(context.device(), memory);
        return {.path = KernelPath::portable, .scan = tile, .reduce = tile, .compact = tile};
    }
    const std::initializer_list<Numbers> odd_tiles{{64, 15},  {128, 7}, {128, 15},
                                                   {128, 31}, {256, 7}, {256, 23}};
    return {.path = KernelPath::portable,
            .scan = tuned_tile(context, "scan", memory, odd_tiles),
            .reduce =
                tuned_tile(context, "reduce", memory, {{64, 32}, {128, 16}, {128, 32}, {256, 8}, {256, 16}}),
            .compact = tuned_tile(context, "compact", memory, odd_tiles)};
}

ScanTuning cpu_tuning() {
    constexpr TileShape tile{.group_size = 1, .items = 8192};
    return {.path = KernelPath::cpu, .scan = tile, .reduce = tile, .compact = tile};
}

}  // namespace

ScanTuning scan_tuning(const Context& context, const ElementType& type) {
    switch (kernel_path(context)) {
        case KernelPath::nvidia: return nvidia_tuning(type.size);
        case KernelPath::cpu: return cpu_tuning();
        default: return portable_tuning(context, type);
    }
}

}  // namespace clkit::detail

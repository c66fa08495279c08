#include "algorithm/tile_shapes.hpp"

#include "algorithm/elements.hpp"
#include "algorithm/tile_fit.hpp"
#include "core/runtime/context_capabilities.hpp"

namespace clkit::detail {
namespace {

TileMemory staged_tile_memory(const Context& context, const ElementType& type) {
    // Without warps of a known width, a work-item needs up to two elements beside its own for the group's
    // sum.
    return {.per_element = type.size,
            .per_item = capabilities(context).has_fixed_warps() ? 0 : 2 * type.size};
}

TileShape tile_of_elements(const Context& context, const Tunable<TileShape>& tunable,
                           const ElementType& type) {
    const TileMemory memory = staged_tile_memory(context, type);
    // The tile decides how floats round, so tuning would change their bits.
    return is_float(type) ? fitted_tile(context, tunable.standard, memory)
                          : tuned_tile(context, tunable, memory);
}

/// `shape` is for elements of one word. It is never tuned, because the elements may hold floats.
TileShape tile_for_width(const Context& context, TileShape shape, std::size_t element_size,
                         const TileMemory& memory) {
    if (capabilities(context).serial_groups) {
        return shape;
    }
    if (element_size > sizeof(cl_uint)) {
        // The greatest odd number of items that take no more memory than words do.
        shape.items = (std::max<std::size_t>(shape.items * sizeof(cl_uint) / element_size, 1) - 1) | 1;
        shape.max_registers = element_size > sizeof(cl_ulong) ? 0 : shape.max_registers;
    }
    return fitted_tile(context, shape, memory);
}

}  // namespace

TileShape scan_tile(const Context& context, const ElementType& type, std::size_t size) {
    const ScanDefaults& table = defaults(context).scan;
    return tile_of_elements(context,
                            size < table.min_size_for_scan ? table.small_scan : table.scan[type.size], type);
}

TileShape reduce_tile(const Context& context, const ElementType& type) {
    return tile_of_elements(context, defaults(context).scan.reduce[type.size], type);
}

TileShape operator_tile(const Context& context, const ElementType& type) {
    return tile_for_width(context, defaults(context).scan.scan.narrow.standard, type.size,
                          staged_tile_memory(context, type));
}

TileShape runs_tile(const Context& context, const ElementType& type, int max_registers) {
    // Each work-item has a word of flags, and a count in its sums. An element has a place in a list too.
    TileMemory memory =
        staged_tile_memory(context, {.size = round_up(type.size, sizeof(cl_uint)) + sizeof(cl_uint)});
    memory.per_element = type.size + sizeof(cl_ushort);
    memory.per_item += sizeof(cl_uint);
    TileShape shape = defaults(context).runs.tile;
    shape.max_registers = max_registers;
    return tile_for_width(context, shape, type.size, memory);
}

TileShape compact_tile(const Context& context) {
    return tuned_tile(context, defaults(context).scan.compact,
                      {.per_element = sizeof(cl_ushort), .per_item = 3 * sizeof(cl_uint)});
}

TileShape merge_tile(const Context& context, const ElementType& key) {
    return tile_for_width(context, defaults(context).merge, key.size,
                          {.per_element = key.size + sizeof(cl_ushort), .per_group = key.size});
}

TileShape rank_tile(const Context& context) {
    // The counts of one digit, and for each work-item its share of a sum and two words of flags.
    constexpr TileMemory memory{.per_item = 3 * sizeof(cl_ulong), .per_group = std::size_t{8} << 10};
    return tile_for_width(context, defaults(context).rank.tile, sizeof(cl_uint), memory);
}

}  // namespace clkit::detail

#include "algorithm/scan/scan_shapes.hpp"

#include "algorithm/elements.hpp"
#include "algorithm/tile_fit.hpp"
#include "core/runtime/context_capabilities.hpp"

namespace clkit::detail {
namespace {

TileMemory staged_tile_memory(const Context& context, const ElementType& type) {
    // Without shuffles, a work-item needs up to two elements beside its own for the group's sum.
    return {.per_element = type.size, .per_item = capabilities(context).has_shuffles() ? 0 : 2 * type.size};
}

TileShape tile_of_elements(const Context& context, const Tunable<TileShape>& tunable,
                           const ElementType& type) {
    const TileMemory memory = staged_tile_memory(context, type);
    // The tile decides how floats round, so tuning would change their bits.
    return is_float(type) ? fitted_tile(context.device(), tunable.standard, memory)
                          : tuned_tile(context, tunable, memory);
}

}  // namespace

TileShape scan_tile(const Context& context, const ElementType& type) {
    return tile_of_elements(context, defaults(context).scan.scan[type.size], type);
}

TileShape reduce_tile(const Context& context, const ElementType& type) {
    return tile_of_elements(context, defaults(context).scan.reduce[type.size], type);
}

TileShape operator_tile(const Context& context, const ElementType& type) {
    // It is never tuned, because the elements may hold floats.
    TileShape shape = defaults(context).scan.scan.narrow.standard;
    if (!capabilities(context).serial_groups && type.size > sizeof(cl_uint)) {
        // The greatest odd number of items that take no more memory than those of a scan of words.
        const std::size_t fitting = std::max<std::size_t>(shape.items * sizeof(cl_uint) / type.size, 1);
        shape.items = (fitting - 1) | 1;
    }
    return fitted_tile(context.device(), shape, staged_tile_memory(context, type));
}

TileShape compact_tile(const Context& context) {
    return tile_of_elements(context, defaults(context).scan.compact, element_type_of<cl_uint>());
}

}  // namespace clkit::detail

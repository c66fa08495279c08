#include <clkit/algorithm/reduce.hpp>

#include "algorithm/scan/tiles.hpp"
#include "core/builtin/defaults/defaults.hpp"

namespace clkit::detail {
namespace {

OperandChecks check_input(Reduction reduction, const Elements& input) {
    const char* extreme = reduction == Reduction::minimum ? "min" : "max";
    const OperandChecks require{reduction == Reduction::sum ? "sum" : extreme, input.region.context};
    require.readable({"input", input});
    require.computable({"input", input});
    if (reduction != Reduction::sum && input.size() == 0) {
        require.refuse("'input' is empty, so there is no such element");
    }
    return require;
}

/// A tree whose shape depends only on the size, so floats round the same way on every run.
void reduce(Reduction reduction, const Elements& input, const Elements& result) {
    const Context& context = input.region.context;
    const TileShape tile = reduce_tile(context, input.type);
    const std::size_t groups =
        std::min(tile.tiles_in(input.size()), defaults(context).scan.max_reduce_groups);
    if (groups <= 1) {
        return reduce_tiles(reduction, tile, input, result);
    }
    const Elements partial = scratch_elements(context, groups, input.type);
    reduce_tiles(reduction, tile, input, partial);
    reduce(reduction, partial, result);
}

}  // namespace

void reduce_on_device(Reduction reduction, const Elements& input, const Elements& result) {
    const OperandChecks require = check_input(reduction, input);
    require.single({"result", result});
    require.writable({"result", result});
    require.apart({"input", input}, {"result", result});
    reduce(reduction, input, result);
}

void reduce_to_host(Reduction reduction, const Elements& input, void* result) {
    check_input(reduction, input);
    const Elements on_device = scratch_elements(input.region.context, 1, input.type);
    reduce(reduction, input, on_device);
    on_device.region.read(result, 1, input.type.size);
}

}  // namespace clkit::detail

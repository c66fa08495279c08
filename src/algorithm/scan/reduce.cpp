#include <clkit/algorithm/reduce.hpp>

#include "algorithm/inputs.hpp"
#include "algorithm/scan/tiles.hpp"
#include "algorithm/tile_prefix.hpp"
#include "core/builtin/defaults/defaults.hpp"

namespace clkit::detail {
namespace {

void check_reduction(const InputChecks& require, const Combination& combination, const Input& input,
                     const Elements& result) {
    require.usable(combination);
    require.computable({"input", input.stored()});
    require.computable({"result", result});
    require.single({"result", result});
    require.independent({{"input", input}}, {{"result", result}});
    const bool is_extreme = combination.kind == Reduction::minimum || combination.kind == Reduction::maximum;
    if (is_extreme && input.size() == 0) {
        require.refuse("'input' is empty, so there is no such element");
    }
}

std::size_t reducing_groups(const TileWork& work, const TileShape& tile, const Input& input) {
    const Context& context = input.context();
    const std::size_t tiles = tile.tiles_in(input.size());
    const std::optional<std::size_t> per_unit = defaults(context).scan.reduce_groups_per_unit;
    return per_unit && work.commutes() ? std::min(tiles, *per_unit * context.device().limits().compute_units)
                                       : tiles;
}

/// A tree whose shape depends only on the size, so floats round the same way on every run.
void reduce_tree(const TileWork& work, const Input& input, const Elements& result) {
    const Context& context = input.context();
    const ElementType total = partial_type(work.wrapping, work.type);
    if (work.commutes() && capabilities(context).can_look_back() && input.size() > work.shape.size()) {
        ComposedProgram program = tile_program(work, "algorithm/scan/reduce.cl", input);
        const Kernel kernel = program.fit("reduce_in_one_pass");
        const std::size_t groups = reducing_groups(work, program.tile(), input);
        return program.launch(kernel, program.tile().groups(groups), length_of(input), result,
                              take_slots(context, groups, total.size));
    }
    const TileReduction reduction{work, input};
    const std::size_t groups = reducing_groups(work, reduction.tile(), input);
    if (groups <= 1) {
        return reduction.enqueue(result, 1);
    }
    const Elements partial = scratch_elements(context, groups, total);
    reduction.enqueue(partial, groups);
    reduce_tree(work.on_partial_results(), partial, result);
}

}  // namespace

void reduce_on_device(const Combination& combination, const Input& input, const Elements& result,
                      const Segments& segments) {
    if (segments.offsets) {
        return reduce_segments(combination, input, result, segments);
    }
    const Context& context = input.context();
    check_reduction({function_name(combination.kind), context}, combination, input, result);
    const TileShape shape = combination.monoid != nullptr ? operator_tile(context, result.type)
                                                          : reduce_tile(context, input.type());
    reduce_tree({combination, result.type, shape}, input, result);
}

void reduce_to_host(const Combination& combination, const Input& input, const ElementType& type,
                    void* result) {
    const Elements on_device = scratch_elements(input.context(), 1, type);
    reduce_on_device(combination, input, on_device, {});
    on_device.region.read(result, 1, type.size);
}

void locate_on_device(Reduction extreme, const Input& input, const Elements& result) {
    const InputChecks require{extreme == Reduction::minimum ? "argmin" : "argmax", input.context()};
    check_reduction(require, extreme, input, result);
    require.countable({"input", input});
    reduce_tree({extreme, input.type(), reduce_tile(input.context(), input.type()), Wrapping::ranked}, input,
                result);
}

std::size_t locate_to_host(Reduction extreme, const Input& input) {
    const auto index = scratch<std::uint32_t>(input.context(), 1);
    locate_on_device(extreme, input, index);
    return index.read().front();
}

}  // namespace clkit::detail

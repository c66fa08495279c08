#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/reduce.hpp>

#include "algorithm/inputs.hpp"
#include "algorithm/scan/tiles.hpp"
#include "core/builtin/defaults/defaults.hpp"

namespace clkit::detail {
namespace {

const char* reduction_name(Reduction reduction) {
    switch (reduction) {
        case Reduction::sum: return "sum";
        case Reduction::minimum: return "min";
        case Reduction::maximum: return "max";
        default: return "reduce";
    }
}

InputChecks check_input(std::string_view function, const Combination& combination, const Input& input) {
    const InputChecks require{function, input.context()};
    require.usable({"input", input});
    require.usable(combination);
    require.computable({"input", input.stored()});
    const bool is_extreme = combination.kind == Reduction::minimum || combination.kind == Reduction::maximum;
    if (is_extreme && input.size() == 0) {
        require.refuse("'input' is empty, so there is no such element");
    }
    return require;
}

InputChecks check_ranked_input(Reduction extreme, const Input& input) {
    const InputChecks require =
        check_input(extreme == Reduction::minimum ? "argmin" : "argmax", extreme, input);
    require.countable({"input", input});
    return require;
}

void check_result(const InputChecks& require, const Input& input, const Elements& result) {
    require.single({"result", result});
    require.writable({"result", result});
    require.separate({"input", input}, {"result", result});
}

/// A tree whose shape depends only on the size, so floats round the same way on every run.
void reduce_tree(const TileWork& work, const Input& input, const Elements& result) {
    const Context& context = input.context();
    std::size_t groups = work.shape.tiles_in(input.size());
    if (work.commutes()) {
        groups = std::min(groups, defaults(context).scan.max_reduce_groups);
    }
    if (groups <= 1) {
        return reduce_tiles(work, input, result);
    }
    const Elements partial = scratch_elements(context, groups, result.type);
    reduce_tiles(work, input, partial);
    reduce_tree(work.on_partial_results(), partial, result);
}

void reduce_elements(const Combination& combination, const Input& input, const Elements& result) {
    const Context& context = input.context();
    const TileShape shape = combination.monoid != nullptr ? operator_tile(context, input.type())
                                                          : reduce_tile(context, input.type());
    reduce_tree({combination, input.type(), shape}, input, result);
}

/// The index, in scratch memory.
BufferView<std::uint32_t> locate_extreme(Reduction extreme, const Input& input) {
    // A Ranked starts with its index.
    const Elements best = scratch_elements(input.context(), 1, partial_type(Wrapping::ranked, input.type()));
    reduce_tree({extreme, input.type(), reduce_tile(input.context(), input.type()), Wrapping::ranked}, input,
                best);
    return bytes_of(best).as<std::uint32_t>().slice(0, 1);
}

}  // namespace

void reduce_on_device(const Combination& combination, const Input& input, const Elements& result) {
    check_result(check_input(reduction_name(combination.kind), combination, input), input, result);
    reduce_elements(combination, input, result);
}

void reduce_to_host(const Combination& combination, const Input& input, void* result) {
    check_input(reduction_name(combination.kind), combination, input);
    const Elements on_device = scratch_elements(input.context(), 1, input.type());
    reduce_elements(combination, input, on_device);
    on_device.region.read(result, 1, input.type().size);
}

void locate_on_device(Reduction extreme, const Input& input, const Elements& result) {
    check_result(check_ranked_input(extreme, input), input, result);
    copy(locate_extreme(extreme, input), bytes_of(result).as<std::uint32_t>());
}

std::size_t locate_to_host(Reduction extreme, const Input& input) {
    check_ranked_input(extreme, input);
    return locate_extreme(extreme, input).read().front();
}

}  // namespace clkit::detail

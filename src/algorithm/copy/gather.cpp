#include <clkit/algorithm/gather.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/elementwise.hpp"
#include "algorithm/inputs.hpp"
#include "core/driver/type_names.hpp"
#include "core/runtime/data_faults.hpp"

namespace clkit::detail {
namespace {

struct IndexedMove {
    bool scatters;
    std::string_view fault;
    Length length;
    /// Of the side that the indices point into.
    Length indexed;
};

void move_by_index(const InputChecks& require, const IndexedMove& move, const Input& input,
                   const Input& indices, const Elements& output) {
    require.countable({"indices", indices});
    require.independent({{"input", input}, {"indices", indices}}, {{"output", output}});
    if (indices.size() == 0) {
        return;
    }
    const Context& context = output.region.context;
    const MovedInput moved{input};
    ComposedProgram program{
        context, "algorithm/copy/gather.cl",
        Defines{elementwise_tile(context)}.define("PARTS", moved.words).define("SCATTERS", move.scatters)};
    program.read("input", input, moved.word_type).read("indices", indices, type_name(indices.type()));
    const Kernel kernel = program.fit("move_by_index");
    data_faults(context).watch(context, move.fault, [&](const FaultSlot& slot) {
        program.launch(kernel, program.tile().covering(indices.size() * moved.words), move.length,
                       move.indexed, output, slot);
    });
}

}  // namespace

void gather_elements(const Input& input, const Input& indices, const Elements& output) {
    const InputChecks require{"gather", output.region.context};
    require.equal_sizes({"indices", indices}, {"output", output});
    move_by_index(
        require,
        {false, "gather: an index lies outside 'input'. The last such one is number {}, counted from 1",
         length_of(indices), length_of(input)},
        input, indices, output);
}

void scatter_elements(const Input& input, const Input& indices, const Elements& output) {
    const InputChecks require{"scatter", output.region.context};
    require.equal_sizes({"input", input}, {"indices", indices});
    move_by_index(require,
                  {true,
                   "scatter: an index lies outside 'output'. The last such one is number {}, counted from 1",
                   length_of(input, indices),
                   {output.size()}},
                  input, indices, output);
}

}  // namespace clkit::detail

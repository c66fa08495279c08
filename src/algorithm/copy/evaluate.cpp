#include <clkit/algorithm/copy.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/elementwise.hpp"
#include "algorithm/inputs.hpp"

namespace clkit::detail {

void evaluate_input(const Input& source, const Elements& destination) {
    const Context& context = destination.region.context;
    const InputChecks require{"copy", context};
    require.equal_sizes({"source", source}, {"destination", destination});
    require.usable({"source", source});
    require.writable({"destination", destination});
    require.separate_or_in_place({"source", source}, {"destination", destination});
    if (source.size() == 0) {
        return;
    }
    ComposedProgram program{context, "algorithm/copy/evaluate.cl", Defines{elementwise_tile(context)}};
    const MovedInput moved{source};
    program.read("source", source, moved.word_type);
    const Kernel kernel = program.fit("evaluate");
    program.launch(kernel, program.tile().covering(source.size() * moved.words), length_of(source),
                   moved.words, destination);
}

}  // namespace clkit::detail

#include <clkit/algorithm/scan.hpp>

#include "algorithm/inputs.hpp"
#include "algorithm/scan/passes.hpp"

namespace clkit::detail {

void scan_elements(ScanKind kind, const Combination& combination, const Input& input, const Elements& output,
                   const void* initial) {
    const Context& context = input.context();
    const InputChecks require{kind == ScanKind::inclusive ? "inclusive_scan" : "exclusive_scan", context};
    const bool appends_total = kind == ScanKind::exclusive && output.size() == input.size() + 1;
    if (!appends_total) {
        require.equal_sizes({"input", input}, {"output", output});
    }
    require.usable({"input", input});
    require.usable(combination);
    require.writable({"output", output});
    require.computable({"output", output});
    require.separate_or_in_place({"input", input}, {"output", output});
    if (output.size() != 0) {
        const TileShape shape = combination.monoid != nullptr ? operator_tile(context, output.type)
                                                              : scan_tile(context, output.type, input.size());
        const TileWork work{
            .combination = combination, .type = output.type, .shape = shape, .appends_total = appends_total};
        enqueue_scan({work, kind, input, initial}, output);
    }
}

}  // namespace clkit::detail

// Reductions and scans over runs of equal keys.
#include <clkit/algorithm/by_key.hpp>

#include "algorithm/inputs.hpp"
#include "algorithm/scan/runs/run_program.hpp"

namespace clkit::detail {
namespace {

struct RunReduction {
    std::string_view function;
    std::string_view overflow_message;
    Combination combination;
    const Input& keys;
    /// Null where each is 1.
    const Input* values;
    const Elements& distinct;
    std::string_view totals_name;
    const Elements& totals;
};

std::size_t run_reduction(const RunReduction& job, const std::optional<Elements>& count) {
    const Context& context = job.keys.context();
    const RunWork work{context, job.combination, job.totals.type};
    ComposedProgram program = work.program("algorithm/scan/runs/reduce_runs.cl");
    program.read("keys", job.keys, equated_type(job.keys.type()));
    if (job.values != nullptr) {
        work.read_operands(program, *job.values);
    }
    const Kernel kernel = program.fit("reduce_runs");

    const Length length = length_of(job.keys, job.values != nullptr ? *job.values : job.keys);
    const std::size_t capacity = std::min(job.distinct.size(), job.keys.size());
    return with_count(context, count, {capacity, job.keys.size(), job.overflow_message},
                      [&](const Elements& counter, const FaultSlot& slot) {
                          work.launch_tiles(program.tile(), job.keys.size(),
                                            [&](const Range& groups, const TileSums& sums) {
                                                program.launch(kernel, groups, length, job.distinct,
                                                               job.totals, capacity, counter, sums, slot);
                                            });
                      });
}

std::size_t reduce(const RunReduction& job, const std::optional<Elements>& count) {
    const InputChecks require{job.function, job.keys.context()};
    const NamedInput keys{"keys", job.keys};
    const NamedInput values = job.values != nullptr ? NamedInput{"values", *job.values} : keys;
    const Operand distinct{"distinct", job.distinct};
    const Operand totals{job.totals_name, job.totals};
    require.equal_sizes(keys, values);
    require.same_size(distinct, totals);
    require.countable(keys);
    require.usable(job.combination);
    require.computable(distinct);
    require.computable(totals);
    require.independent({keys, values}, {distinct, totals}, count);
    return run_reduction(job, count);
}

}  // namespace

std::size_t reduce_runs(const Combination& combination, const Input& keys, const Input& values,
                        const Elements& distinct, const Elements& totals,
                        const std::optional<Elements>& count) {
    return reduce({"reduce_by_key", "reduce_by_key: there are {} runs, but 'distinct' has room for fewer",
                   combination, keys, &values, distinct, "totals", totals},
                  count);
}

std::size_t measure_runs(const Input& keys, const Elements& distinct, const Elements& lengths,
                         const std::optional<Elements>& count) {
    return reduce({"run_lengths", "run_lengths: there are {} runs, but 'distinct' has room for fewer",
                   Reduction::sum, keys, nullptr, distinct, "lengths", lengths},
                  count);
}

void scan_by_key(ScanKind kind, const Combination& combination, const Input& keys, const Input& values,
                 const Elements& output) {
    const Context& context = keys.context();
    const InputChecks require{kind == ScanKind::inclusive ? "inclusive_scan_by_key" : "exclusive_scan_by_key",
                              context};
    require.equal_sizes({"keys", keys}, {"values", values});
    require.equal_sizes({"values", values}, {"output", output});
    require.countable({"keys", keys});
    require.usable({"values", values});
    require.usable(combination);
    require.computable({"keys", keys.stored()});
    require.computable({"output", output});
    require.independent({{"keys", keys}}, {{"output", output}});
    require.separate_or_in_place({"values", values}, {"output", output});
    if (keys.size() == 0) {
        return;
    }
    const RunWork work{context, combination, output.type};
    ComposedProgram program = work.program("algorithm/scan/runs/scan_runs.cl", kind);
    work.read_operands(program, values);
    program.read("keys", keys, equated_type(keys.type()));
    const Kernel kernel = program.fit("scan_runs");
    work.launch_tiles(program.tile(), keys.size(), [&](const Range& groups, const TileSums& sums) {
        program.launch(kernel, groups, length_of(keys, values), output, sums);
    });
}

}  // namespace clkit::detail

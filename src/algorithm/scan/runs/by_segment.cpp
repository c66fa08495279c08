// Reductions and scans over segments.
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>

#include "algorithm/scan/runs/run_program.hpp"
#include "algorithm/segments.hpp"
#include "core/builtin/defaults/defaults.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

std::string_view bad_segment_message(Reduction reduction) {
    switch (reduction) {
        case Reduction::sum: return CLKIT_BAD_SEGMENT("sum");
        case Reduction::minimum: return CLKIT_BAD_SEGMENT("min");
        case Reduction::maximum: return CLKIT_BAD_SEGMENT("max");
        default: return CLKIT_BAD_SEGMENT("reduce");
    }
}

/// Enough to fill the device, with at least one tile in each.
std::size_t chunks_for(const Context& context, std::size_t tiles) {
    const RunDefaults& table = defaults(context).runs;
    const std::size_t wanted = table.chunks_per_unit * context.device().limits().compute_units;
    return std::max(std::min(tiles, wanted), divide_rounding_up(tiles, table.max_chunk_tiles));
}

}  // namespace

void reduce_segments(const Combination& combination, const Input& input, const Elements& totals,
                     const Segments& segments) {
    const Context& context = input.context();
    const InputChecks require{function_name(combination.kind), context};
    const Operand written{"result", totals};
    const SegmentOffsets parts = check_segments(require, segments, {&written, 1});
    if (totals.size() != parts.length.capacity) {
        require.refuse("'result' has {} elements, but the {} offsets of 'segments' make {} segments",
                       totals.size(), parts.offsets.size(), parts.length.capacity);
    }
    require.countable({"input", input});
    require.usable(combination);
    require.computable(written);
    require.independent({{"input", input}}, {written});
    if (totals.size() == 0) {
        return;
    }
    const RunWork work{context, combination, totals.type, defaults(context).runs.max_chunk_registers};
    ComposedProgram program = work.program("algorithm/scan/runs/reduce_segments.cl");
    work.read_operands(program, input);
    program.read("offsets", parts.offsets, "uint");
    const Kernel kernel = program.fit("reduce_segments");

    const std::size_t chunks = chunks_for(context, program.tile().tiles_in(input.size() + totals.size()));
    const auto reduce = [&](const TileSums& sums) {
        data_faults(context).watch(context, bad_segment_message(combination.kind),
                                   [&](const FaultSlot& slot) {
                                       program.launch(kernel, program.tile().groups(chunks), length_of(input),
                                                      parts.length, totals, sums, slot);
                                   });
    };
    if (capabilities(context).can_look_back()) {
        const StampedWords status = tile_status(context, chunks, work.sum_type().size);
        return reduce({&status.memory, status.stamp});
    }
    const Elements sums = scratch_elements(context, chunks, work.sum_type());
    reduce({.memory = &sums.region, .is_counting = true});
    if (chunks > 1) {
        launch(program.kernel("join_chunks"), program.tile().groups(1), totals, totals.size(), bytes_of(sums),
               chunks);
    }
}

void scan_segments(ScanKind kind, const Combination& combination, const Input& input, const Elements& output,
                   const Segments& segments) {
    const Context& context = input.context();
    const bool is_inclusive = kind == ScanKind::inclusive;
    const InputChecks require{is_inclusive ? "inclusive_scan" : "exclusive_scan", context};
    const Operand written{"output", output};
    const SegmentOffsets parts = check_segments(require, segments, {&written, 1});
    require.equal_sizes({"input", input}, {"output", output});
    require.countable({"input", input});
    require.usable({"input", input});
    require.usable(combination);
    require.computable(written);
    require.writable(written);
    require.separate_or_in_place({"input", input}, written);

    const RunWork work{context, combination, output.type};
    ComposedProgram program = work.program("algorithm/scan/runs/scan_runs.cl", kind);
    work.read_operands(program, input);
    const Kernel kernel = program.fit("scan_runs");
    const auto marks = mark_segments(
        parts, length_of(input),
        is_inclusive ? CLKIT_BAD_SEGMENT("inclusive_scan") : CLKIT_BAD_SEGMENT("exclusive_scan"));
    work.launch_tiles(program.tile(), input.size(), [&](const Range& groups, const TileSums& sums) {
        program.launch(kernel, groups, marks, output, sums);
    });
}

}  // namespace clkit::detail

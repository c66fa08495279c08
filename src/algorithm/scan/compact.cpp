#include <clkit/algorithm/compact.hpp>

#include <clkit/algorithm/scan.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/inputs.hpp"
#include "algorithm/scan/scan_shapes.hpp"
#include "core/runtime/data_faults.hpp"

namespace clkit::detail {
namespace {

/// Larger elements are shared among several groups, which keeps each work-item's loop short.
constexpr std::size_t max_words_per_group = 256;

InputChecks check_data(const Input& input, const Input& flags, const Elements& output) {
    const InputChecks require{"compact", input.context()};
    require.equal_sizes({"input", input}, {"flags", flags});
    require.countable({"input", input});
    require.usable({"input", input});
    require.usable({"flags", flags});
    require.writable({"output", output});
    require.separate({"input", input}, {"output", output});
    require.separate({"flags", flags}, {"output", output});
    return require;
}

void compact_elements(const Input& input, const Input& flags, const Elements& output, const Elements& count) {
    const Context& context = input.context();
    const TileShape shape = compact_tile(context);
    const Words words{input.type().size};
    const std::size_t parts = input.formula() != nullptr ? 1 : words.count;
    ComposedProgram program{context, "algorithm/scan/compact.cl", shape.defines()};
    program.read("input", input, words.type()).read("flags", flags, Words{flags.type().size}.type());
    const Kernel move_flagged = program.kernel("move_flagged");

    // An empty input is one empty tile, which sets the count.
    const std::size_t tiles = std::max<std::size_t>(shape.tiles_in(input.size()), 1);
    const auto starts = scratch<std::uint32_t>(context, tiles);
    if (tiles > 1) {
        program.launch(program.kernel("count_flags"), Range::groups(tiles), flags.size(), starts);
        exclusive_scan(starts, starts);
    }
    const auto move = [&](const FaultSlot& slot) {
        program.launch(move_flagged, Range::groups(tiles, divide_rounding_up(parts, max_words_per_group)),
                       buffer_of(output), output.region.offset, input.size(),
                       std::min(output.size(), input.size()), parts, starts, buffer_of(count),
                       count.region.offset, slot.table, slot.index);
    };
    if (output.size() < input.size()) {
        data_faults(context).watch(context,
                                   "compact: {} elements are flagged, but 'output' has room for fewer", move);
    } else {
        move(no_fault_slot(context));
    }
}

}  // namespace

void compact_on_device(const Input& input, const Input& flags, const Elements& output,
                       const Elements& count) {
    const InputChecks require = check_data(input, flags, output);
    require.single({"count", count});
    require.writable({"count", count});
    require.separate({"input", input}, {"count", count});
    require.separate({"flags", flags}, {"count", count});
    require.apart({"count", count}, {"output", output});
    compact_elements(input, flags, output, count);
}

std::size_t compact_to_host(const Input& input, const Input& flags, const Elements& output) {
    check_data(input, flags, output);
    const auto count = scratch<std::uint32_t>(input.context(), 1);
    compact_elements(input, flags, output, count);
    return count.read().front();
}

}  // namespace clkit::detail

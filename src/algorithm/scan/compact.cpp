#include <clkit/algorithm/compact.hpp>

#include <clkit/algorithm/scan.hpp>

#include "algorithm/elements.hpp"
#include "algorithm/scan/scan_shapes.hpp"

#include <limits>

namespace clkit::detail {
namespace {

/// Larger elements are shared among several groups, which keeps each work-item's loop short.
constexpr std::size_t max_words_per_group = 256;

OperandChecks check_data(const Elements& input, const Elements& flags, const Elements& output) {
    const OperandChecks require{"compact", input.region.context};
    require.same_size({"input", input}, {"flags", flags});
    if (constexpr std::size_t limit = std::numeric_limits<std::uint32_t>::max(); input.size() > limit) {
        require.refuse("'input' has {} elements, but the limit is {}", input.size(), limit);
    }
    if (output.size() < input.size()) {
        require.refuse("'output' has {} elements, but needs room for all {} of 'input'", output.size(),
                       input.size());
    }
    require.readable({"input", input});
    require.readable({"flags", flags});
    require.writable({"output", output});
    require.apart({"input", input}, {"output", output});
    require.apart({"flags", flags}, {"output", output});
    return require;
}

void compact(const Elements& input, const Elements& flags, const Elements& output, const Elements& count) {
    const Context& context = input.region.context;
    const TileShape shape = compact_tile(context);
    const Words words{input.type.size};
    const BuildOptions options =
        shape.defines().define("FLAG", Words{flags.type.size}.type()).define("WORD", words.type());
    const Kernel move_flagged = builtin_kernel(context, "algorithm/scan/compact.cl", "move_flagged", options);

    // An empty input is one empty tile, which sets the count.
    const std::size_t tiles = std::max<std::size_t>(shape.tiles_in(input.size()), 1);
    const auto starts = scratch<std::uint32_t>(context, tiles);
    if (tiles > 1) {
        builtin_kernel(context, "algorithm/scan/compact.cl", "count_flags", options)(
            Range::groups(tiles), buffer_of(flags), flags.region.offset, flags.size(), starts);
        exclusive_scan(starts, starts);
    }
    move_flagged(Range::groups(tiles, divide_rounding_up(words.count, max_words_per_group)), buffer_of(input),
                 input.region.offset, buffer_of(flags), flags.region.offset, buffer_of(output),
                 output.region.offset, input.size(), words.count, starts, buffer_of(count),
                 count.region.offset);
}

}  // namespace

void compact_on_device(const Elements& input, const Elements& flags, const Elements& output,
                       const Elements& count) {
    const OperandChecks require = check_data(input, flags, output);
    require.single({"count", count});
    require.writable({"count", count});
    require.apart({"count", count}, {"input", input});
    require.apart({"count", count}, {"flags", flags});
    require.apart({"count", count}, {"output", output});
    compact(input, flags, output, count);
}

std::size_t compact_to_host(const Elements& input, const Elements& flags, const Elements& output) {
    check_data(input, flags, output);
    const auto count = scratch<std::uint32_t>(input.region.context, 1);
    compact(input, flags, output, count);
    return count.read().front();
}

}  // namespace clkit::detail

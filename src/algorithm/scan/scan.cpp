#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/scan.hpp>

#include "algorithm/scan/tiles.hpp"
#include "core/builtin/defaults/defaults.hpp"

#include <cstdint>

namespace clkit::detail {
namespace {

struct Scan {
    ScanKind kind;
    const Elements& input;
    const Elements& output;
    const void* initial;
};

/// Both kernels end with a buffer that tells a tile about the earlier ones.
template <class Carries>
void launch(const Scan& scan, const TileShape& tile, std::string_view name, const Carries& carries) {
    const Elements& input = scan.input;
    const Context& context = input.region.context;
    const Kernel kernel = builtin_kernel(
        context, capabilities(context).serial_groups ? "algorithm/scan/cpu.cl" : "algorithm/scan/scan.cl",
        name,
        element_defines(Reduction::sum, input.type, tile)
            .define("PREFETCH_TILES", defaults(context).scan.prefetch_tiles));
    kernel(tile.groups(tile.tiles_in(input.size())), buffer_of(input), input.region.offset,
           buffer_of(scan.output), scan.output.region.offset, input.size(),
           RawBytes{scan.initial, input.type.size}, scan.kind == ScanKind::inclusive, carries);
}

/// The size of the tile status array of kernels/block/look_back.cl.
std::size_t status_words(std::size_t tiles, std::size_t element_size) {
    constexpr std::size_t tiles_per_block = 32;
    constexpr std::size_t slots_per_block = tiles_per_block + 2;
    return 1 + divide_rounding_up(tiles, tiles_per_block) * slots_per_block * element_size / sizeof(cl_uint);
}

void run(const Scan& scan, const TileShape& tile) {
    const Elements& input = scan.input;
    const Context& context = input.region.context;
    const std::size_t tiles = tile.tiles_in(input.size());
    if (tiles == 1) {
        launch(scan, tile, "scan_tiles", no_bytes(context));
    } else if (capabilities(context).can_look_back()) {
        const auto tile_status = scratch<std::uint64_t>(context, status_words(tiles, input.type.size));
        fill(tile_status, 0);
        launch(scan, tile, "scan_in_one_pass", tile_status);
    } else {
        const Elements carries = scratch_elements(context, tiles, input.type);
        reduce_tiles(Reduction::sum, tile, input, carries);
        run({ScanKind::exclusive, carries, carries, scan.initial}, tile);
        launch(scan, tile, "scan_tiles", bytes_of(carries));
    }
}

}  // namespace

void scan_elements(ScanKind kind, const Elements& input, const Elements& output, const void* initial) {
    const Context& context = input.region.context;
    const OperandChecks require{kind == ScanKind::inclusive ? "inclusive_scan" : "exclusive_scan", context};
    require.same_size({"input", input}, {"output", output});
    require.readable({"input", input});
    require.writable({"output", output});
    require.computable({"input", input});
    if (!same_bytes(input.region, output.region)) {
        require.apart({"input", input}, {"output", output});
    }
    if (input.size() != 0) {
        run({kind, input, output, initial}, scan_tile(context, input.type));
    }
}

}  // namespace clkit::detail

#include "algorithm/scan/passes.hpp"

#include <clkit/algorithm/copy.hpp>

#include <cstdint>

namespace clkit::detail {
namespace {

/// The size of the tile status array of kernels/block/look_back.cl.
std::size_t status_words(std::size_t tiles, std::size_t element_size) {
    constexpr std::size_t tiles_per_block = 32;
    constexpr std::size_t slots_per_block = tiles_per_block + 2;
    return 1 + divide_rounding_up(tiles, tiles_per_block) * slots_per_block *
                   divide_rounding_up(element_size, sizeof(cl_uint));
}

}  // namespace

void enqueue_scan(const ScanJob& scan, std::span<const Argument> outputs) {
    const TileWork& work = scan.work;
    const Context& context = scan.input.context();
    const std::size_t results = scan.input.size() + (work.appends_total ? 1 : 0);
    const std::size_t tiles = work.shape.tiles_in(results);
    const ComposedProgram program = tile_program(work, "algorithm/scan/scan.cl", scan.input);
    // Both kernels end with a buffer that tells a tile about the earlier ones.
    const auto launch = [&](std::string_view kernel, const auto& carries) {
        program.launch(program.kernel(kernel), work.shape.groups(tiles), outputs, results,
                       RawBytes{scan.initial, work.type.size}, scan.kind == ScanKind::inclusive, carries);
    };

    const ElementType partial = partial_type(work.wrapping, work.type);
    if (tiles == 1) {
        launch("scan_tiles", no_bytes(context));
    } else if (capabilities(context).can_look_back()) {
        const auto tile_status = scratch<std::uint64_t>(context, status_words(tiles, partial.size));
        fill(tile_status, 0);
        launch("scan_in_one_pass", tile_status);
    } else {
        const Elements carries = scratch_elements(context, tiles, partial);
        reduce_tiles(work, scan.input, carries);
        enqueue_scan({work.on_partial_results(), ScanKind::exclusive, carries, scan.initial}, carries);
        launch("scan_tiles", bytes_of(carries));
    }
}

void enqueue_scan(const ScanJob& scan, const Elements& output) {
    const Bytes buffer = buffer_of(output);
    enqueue_scan(scan, make_arguments(buffer, output.region.offset));
}

}  // namespace clkit::detail

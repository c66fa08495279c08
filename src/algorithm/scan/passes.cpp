#include "algorithm/scan/passes.hpp"

#include "algorithm/tile_prefix.hpp"

#include <cstdint>

namespace clkit::detail {

void enqueue_scan(const ScanJob& scan, const Elements& output) {
    TileWork work = scan.work;
    const Context& context = scan.input.context();
    ComposedProgram program = tile_program(work, "algorithm/scan/scan.cl", scan.input);
    const std::size_t results = scan.input.size() + (work.appends_total ? 1 : 0);
    const bool takes_one_pass = capabilities(context).can_look_back() && results > work.shape.size();
    const Kernel kernel = program.fit(takes_one_pass ? "scan_in_one_pass" : "scan_tiles");
    work.shape = program.tile();
    const std::size_t tiles = work.shape.tiles_in(results);
    const std::uint64_t zero = 0;
    const Monoid* monoid = work.combination.monoid;
    const void* identity = monoid != nullptr ? static_cast<const void*>(monoid->identity.data()) : &zero;
    const RawBytes initial{scan.initial != nullptr ? scan.initial : identity, work.type.size};
    // Both kernels end with what tells a tile about the earlier ones.
    const auto launch = [&](const auto&... earlier) {
        program.launch(kernel, work.shape.groups(tiles), length_of(scan.input), output, initial,
                       scan.kind == ScanKind::inclusive, earlier...);
    };

    const ElementType partial = partial_type(work.wrapping, work.type);
    if (takes_one_pass) {
        launch(tile_status(context, tiles, partial.size));
    } else if (tiles == 1) {
        launch(no_bytes(context));
    } else {
        const TileReduction reduction{work, scan.input};
        if (reduction.tile().group_size < work.shape.group_size) {
            // Both programs must have the same tiles.
            work.shape = reduction.tile();
            return enqueue_scan({work, scan.kind, scan.input, scan.initial}, output);
        }
        const Elements carries = scratch_elements(context, tiles, partial);
        reduction.enqueue(carries, tiles);
        enqueue_scan({work.on_partial_results(), ScanKind::exclusive, carries, scan.initial}, carries);
        launch(bytes_of(carries));
    }
}

}  // namespace clkit::detail

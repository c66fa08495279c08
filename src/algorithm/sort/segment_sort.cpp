#include "algorithm/sort/segment_sort.hpp"

#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/scan.hpp>

#include "algorithm/elementwise.hpp"
#include "algorithm/tile_fit.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// The size of a SegmentChunk of kernels/algorithm/sort/long_segments.cl.
constexpr std::size_t segment_chunk_bytes = 5 * sizeof(cl_uint);

struct ShortSort {
    TileShape tile;
    Kernel kernel;
};

ShortSort short_sort(const Context& context, const RecordType& type) {
    // A record's origin, and a work-item's first and last head.
    const TileMemory memory{.per_element = type.staged_size() + sizeof(cl_ushort),
                            .per_item = 2 * sizeof(cl_ushort),
                            .per_group = 4 * sizeof(cl_ulong)};
    TileShape tile = defaults(context).sort.segments.short_tile;
    // Wide records need more registers.
    tile.max_registers *= static_cast<int>(type.staged_size() / sizeof(cl_uint));
    tile = fitted_tile(context, tile, memory);
    const std::string_view file = capabilities(context).serial_groups
                                      ? "algorithm/sort/cpu/short_segments.cl"
                                      : "algorithm/sort/portable/short_segments.cl";
    Kernel kernel = fitted_kernel(tile, [&](const TileShape& shape) {
        return builtin_kernel(context, file, "sort_short_segments", type.defines(shape).options());
    });
    return {tile, std::move(kernel)};
}

/// The elements for one group: enough groups to fill the device, of whole tiles up to a limit.
std::size_t share_of(const Context& context, std::size_t size, std::size_t tile) {
    const SegmentSortDefaults& table = defaults(context).sort.segments;
    const std::size_t groups = table.groups_per_unit * context.device().limits().compute_units;
    return std::clamp<std::size_t>(size / tile / groups, 1, table.max_tiles_per_group) * tile;
}

void sort_long_segments(const SortJob& job, const RecordType& type, const SegmentOffsets& segments,
                        const BufferView<std::uint32_t>& marks, std::size_t short_limit) {
    const Context& context = marks.context();
    const bool is_serial = capabilities(context).serial_groups;
    const bool is_nvidia = capabilities(context).can_look_back();
    const TileShape& wanted = defaults(context).sort.segments.long_tile[type.staged_size()];
    TileShape tile = is_nvidia ? wanted : fitted_tile(context, wanted, type.portable_tile_memory());
    const std::string_view file = is_nvidia   ? "algorithm/sort/nvidia/long_segments.cl"
                                  : is_serial ? "algorithm/sort/cpu/long_segments.cl"
                                              : "algorithm/sort/portable/long_segments.cl";
    const auto kernel = [&](std::string_view name) {
        return builtin_kernel(context, file, name,
                              type.defines(tile)
                                  .define("SHORT_LIMIT", short_limit)
                                  .define("BURST", is_serial ? type.burst(defaults(context).sort.cpu) : 0)
                                  .options());
    };
    const Kernel list_chunks =
        fitted_kernel(tile, [&](const TileShape& /*tile*/) { return kernel("list_chunks"); });
    const Kernel count_digits = kernel("count_segment_digits");
    const Kernel scatter = kernel("scatter_segments");

    const std::size_t chunk_length = share_of(context, job.capacity(), tile.size());
    const std::size_t most_chunks =
        job.capacity() / chunk_length + std::min(job.capacity() / short_limit, segments.length.capacity);
    const Bytes chunks = scratch<std::byte>(context, most_chunks * segment_chunk_bytes);
    const auto count_total = scratch<std::uint32_t>(context, 1);
    const auto counts = scratch<std::uint32_t>(context, most_chunks * radix + 1);
    fill(count_total, 0);
    const TileShape listing{fitting_group(list_chunks, elementwise_group(context))};
    launch(list_chunks, listing.covering(segments.length.capacity), segments.offsets.stored(),
           segments.length, marks, chunk_length, chunks, count_total, counts);

    // An even number of passes ends where it began.
    const std::uint32_t passes = job.passes() + job.passes() % 2;
    for (std::uint32_t number = 0; number < passes; ++number) {
        Pass pass = job.pass(number);
        const std::uint32_t lower_bits = job.bit_count() * number / passes;
        pass.arguments.first_bit = job.first_bit() + lower_bits;
        pass.arguments.bit_count = job.bit_count() * (number + 1) / passes - lower_bits;
        pass.launch(count_digits, tile.groups(most_chunks), chunks, count_total, counts);
        exclusive_scan(counted(counts.slice(0, counts.size() - 1), count_total), counts);
        pass.launch(scatter, tile.groups(most_chunks), chunks, count_total, counts);
    }
}

}  // namespace

std::size_t max_short_segment(const Context& context, const RecordType& type) {
    return short_sort(context, type).tile.size();
}

void sort_segments(const SortJob& job, const RecordType& type, const SegmentOffsets& segments,
                   const Length& length) {
    const Context& context = job.source().keys.region.context;
    const auto [tile, sort_short_segments] = short_sort(context, type);
    const auto marks = mark_segments(segments, length, CLKIT_BAD_SEGMENT("sort"));
    if (job.capacity() == 0 || job.bit_count() == 0 || segments.length.capacity == 0) {
        return;
    }
    if (job.capacity() > tile.size()) {
        sort_long_segments(job, type, segments, marks, tile.size());
    }
    const std::size_t window = share_of(context, job.capacity(), tile.size());
    job.at_once().launch(sort_short_segments, tile.groups(divide_rounding_up(job.capacity(), window)), marks,
                         window);
}

}  // namespace clkit::detail

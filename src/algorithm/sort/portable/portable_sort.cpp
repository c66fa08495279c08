#include "algorithm/sort/portable/portable_sort.hpp"

#include "algorithm/tile_fit.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

TileShape wanted_single_tile(const Context& context, const RecordType& type) {
    // Besides its elements, a work-item has 16 counts of two bytes and a share of the group's sum.
    constexpr std::size_t item_bytes = 40;
    return fitted_tile(context, defaults(context).sort.chunked.single_tile[type.staged_size()],
                       {.per_element = type.staged_size(), .per_item = item_bytes});
}

}  // namespace

TileShape PortableSort::FittedTile::get(const std::function<Kernel(const TileShape&)>& kernel) const {
    const std::lock_guard lock{mutex_};
    if (!fitted_) {
        TileShape tile = wanted_;
        fitted_kernel(tile, kernel);
        fitted_ = tile;
    }
    return *fitted_;
}

PortableSort::PortableSort(const Context& context, const RecordType& type)
    : context_{context},
      type_{type},
      single_{wanted_single_tile(context, type)},
      pass_{tuned_tile(context, defaults(context).sort.chunked.tile[type.staged_size()],
                       type.portable_tile_memory())},
      wanted_chunks_{tuned(context, defaults(context).sort.chunked.chunks).chunks_per_unit *
                     context.device().limits().compute_units} {}

std::vector<PendingKernel> PortableSort::all_kernels() const {
    return {single_kernel(single_.wanted()), pass_kernel("scatter", pass_.wanted()),
            single_kernel(single_tile()), pass_kernel("scatter", pass_tile())};
}

TileShape PortableSort::single_tile() const {
    return single_.get([this](const TileShape& shape) { return single_kernel(shape).get(); });
}

TileShape PortableSort::pass_tile() const {
    return pass_.get([this](const TileShape& shape) { return pass_kernel("scatter", shape).get(); });
}

bool PortableSort::sorts_at_once(std::size_t capacity) const {
    // The first comparison saves a large sort a build, and the second one an empty sort.
    return capacity <= single_.wanted().size() && (capacity <= 1 || capacity <= single_tile().size());
}

void PortableSort::sort_at_once(const SortJob& job) const {
    job.at_once().launch(single_kernel(single_tile()).get(), Range::groups(1));
}

/// The totals, and the counts of each chunk: see kernels/algorithm/sort/portable/chunks.cl.
std::size_t PortableSort::workspace_bytes(std::size_t capacity) const {
    return (1 + chunks_in(capacity, pass_tile())) * radix * sizeof(cl_uint);
}

void PortableSort::sort_in_passes(const SortJob& job) const {
    const TileShape tile = pass_tile();
    const Kernel count_digits = pass_kernel("count_digits", tile).get();
    const Kernel scan_counts = pass_kernel("scan_counts", tile).get();
    const Kernel scatter = pass_kernel("scatter", tile).get();
    const std::size_t chunks = chunks_in(job.capacity(), tile);
    for (std::uint32_t number = 0; number < job.passes(); ++number) {
        const Pass pass = job.pass(number);
        pass.launch(count_digits, tile.groups(chunks));
        scan_counts(tile.groups(radix), from_start(pass.workspace), pass.arguments, chunks);
        pass.launch(scatter, tile.groups(chunks));
    }
}

std::size_t PortableSort::chunks_in(std::size_t capacity, const TileShape& tile) const {
    const ChunkedSortDefaults& table = defaults(context_).sort.chunked;
    const std::size_t max_length = std::max(table.max_chunk_tiles * tile.size(), table.min_chunk_length);
    const std::size_t most = divide_rounding_up(capacity, table.min_chunk_length);
    return std::max(std::min(wanted_chunks_, most), divide_rounding_up(capacity, max_length));
}

PendingKernel PortableSort::single_kernel(const TileShape& tile) const {
    return {context_, "algorithm/sort/portable/single.cl", "sort_one_tile", type_.defines(tile)};
}

PendingKernel PortableSort::pass_kernel(std::string_view name, const TileShape& tile) const {
    return {context_, "algorithm/sort/portable/chunked.cl", name, type_.defines(tile)};
}

std::unique_ptr<SortPath> make_portable_sort(const Context& context, const RecordType& type) {
    return std::make_unique<PortableSort>(context, type);
}

}  // namespace clkit::detail

#include "algorithm/sort/portable/portable_sort.hpp"

#include "algorithm/tile_fit.hpp"

#include <algorithm>

namespace clkit::detail {

PortableSort::PortableSort(const Context& context, const RecordType& type) : context_{context}, type_{type} {
    const TileMemory memory = type.portable_tile_memory();
    const ChunkedSortDefaults& table = defaults(context).sort.chunked;
    single_ = fitted_tile(context.device(), table.tile[type.staged_size()].standard, memory);
    tile_ = tuned_tile(context, table.tile[type.staged_size()], memory);
    wanted_chunks_ = tuned(context, table.chunks).chunks_per_unit * context.device().limits().compute_units;
}

std::vector<PendingKernel> PortableSort::all_kernels() const {
    return {single_kernel(), pass_kernel("scatter")};
}

void PortableSort::sort_at_once(const SortJob& job) const {
    job.at_once().launch(single_kernel().get(), Range::groups(1));
}

/// The totals, and the counts of each chunk: see kernels/algorithm/sort/portable/chunks.cl.
std::size_t PortableSort::workspace_bytes(std::size_t capacity) const {
    return (1 + chunks_in(capacity)) * radix * sizeof(cl_uint);
}

void PortableSort::sort_in_passes(const SortJob& job) const {
    const Kernel count_digits = pass_kernel("count_digits").get();
    const Kernel scan_counts = pass_kernel("scan_counts").get();
    const Kernel scatter = pass_kernel("scatter").get();
    const std::size_t chunks = chunks_in(job.capacity());
    for (std::uint32_t number = 0; number < job.passes(); ++number) {
        const Pass pass = job.pass(number);
        pass.launch(count_digits, Range::groups(chunks));
        scan_counts(Range::groups(radix), from_start(pass.workspace), pass.arguments, chunks);
        pass.launch(scatter, Range::groups(chunks));
    }
}

std::size_t PortableSort::chunks_in(std::size_t capacity) const {
    const ChunkedSortDefaults& table = defaults(context_).sort.chunked;
    const std::size_t max_length = std::max(table.max_chunk_tiles * tile_.size(), table.min_chunk_length);
    const std::size_t most = divide_rounding_up(capacity, table.min_chunk_length);
    return std::max(std::min(wanted_chunks_, most), divide_rounding_up(capacity, max_length));
}

PendingKernel PortableSort::single_kernel() const {
    return {context_, "algorithm/sort/portable/single.cl", "sort_one_tile", type_.defines(single_)};
}

PendingKernel PortableSort::pass_kernel(std::string_view name) const {
    return {context_, "algorithm/sort/portable/chunked.cl", name, type_.defines(tile_)};
}

std::unique_ptr<SortPath> make_portable_sort(const Context& context, const RecordType& type) {
    return std::make_unique<PortableSort>(context, type);
}

}  // namespace clkit::detail

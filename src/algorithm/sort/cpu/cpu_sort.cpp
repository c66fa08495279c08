// An MSD radix sort for CPUs: the host's side of kernels/algorithm/sort/cpu.
#include "algorithm/sort/path.hpp"
#include "core/builtin/defaults/defaults.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

class CpuSort final : public SortPath {
public:
    CpuSort(const Context& context, const RecordType& type)
        : context_{context}, type_{type}, defaults_{defaults(context).sort.cpu} {}

    [[nodiscard]] std::vector<PendingKernel> all_kernels() const override {
        return {single_kernel(), pass_kernel("start_sort")};
    }

    [[nodiscard]] bool sorts_at_once(std::size_t capacity) const override {
        return capacity <= defaults_.single.size();
    }

    void sort_at_once(const SortJob& job) const override {
        job.at_once().launch(single_kernel().get(), Range::groups(1));
    }

    /// Tasks and its Slots: see kernels/algorithm/sort/cpu/tasks.cl.
    [[nodiscard]] std::size_t workspace_bytes(std::size_t capacity) const override {
        constexpr std::size_t header_bytes = 256;
        constexpr std::size_t slot_bytes = (16 + 9 * radix) * sizeof(cl_uint);
        return header_bytes + std::max<std::size_t>(capacity / defaults_.min_chunk_length, 1) * slot_bytes;
    }

    [[nodiscard]] bool ends_on_either_side() const override { return true; }

    void sort_in_passes(const SortJob& job) const override {
        const Kernel count_chunks = pass_kernel("count_chunks").get();
        const Kernel scatter_chunks = pass_kernel("scatter_chunks").get();
        const Kernel finish_buckets = pass_kernel("finish_buckets").get();
        const Range cores = Range::groups(compute_units());

        const auto launch = [&](const Kernel& kernel, std::uint32_t level, const Range& range) {
            Pass pass = job.whole(level == 0 ? job.source() : job.second(), job.first());
            pass.arguments.number = level;
            pass.launch(kernel, range, job.ends_in_first());
        };
        launch(pass_kernel("start_sort").get(), 0, Range::groups(1));
        // Each level takes at least a digit from every large bucket. Few keys leave none.
        const std::uint32_t levels = job.capacity() <= defaults_.min_chunk_length ? 1 : job.passes();
        for (std::uint32_t level = 0; level < levels; ++level) {
            launch(count_chunks, level, cores);
            launch(scatter_chunks, level, cores);
            launch(finish_buckets, level + 1, cores);
        }
    }

private:
    [[nodiscard]] std::size_t compute_units() const { return context_.device().limits().compute_units; }

    [[nodiscard]] PendingKernel single_kernel() const {
        return {context_, "algorithm/sort/cpu/single.cl", "sort_one_tile", type_.defines(defaults_.single)};
    }

    [[nodiscard]] PendingKernel pass_kernel(std::string_view name) const {
        const std::size_t record_bytes = type_.key.size + type_.value_size;
        return {context_, "algorithm/sort/cpu/buckets.cl", name,
                type_.defines(defaults_.pass)
                    .define("BURST", type_.burst(defaults_))
                    .define("MAX_CHUNKS", defaults_.chunks_per_unit * compute_units())
                    .define("MIN_LENGTH", defaults_.min_chunk_length)
                    .define("MAX_LENGTH", defaults_.bucket_bytes / record_bytes)};
    }

    Context context_;
    RecordType type_;
    const CpuSortDefaults& defaults_;
};

}  // namespace

std::unique_ptr<SortPath> make_cpu_sort(const Context& context, const RecordType& type) {
    return std::make_unique<CpuSort>(context, type);
}

}  // namespace clkit::detail

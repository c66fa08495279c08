// The host's side of kernels/algorithm/sort/cpu/buckets.cl.
#include "algorithm/sort/passes.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

class CpuBuckets final : public PassRunner {
public:
    CpuBuckets(const Context& context, const BuildOptions& options, std::size_t min_length)
        : min_length_{min_length},
          cores_{Range::groups(context.device().limits().compute_units)},
          start_sort_{builtin_kernel(context, "algorithm/sort/cpu/buckets.cl", "start_sort", options)},
          count_chunks_{builtin_kernel(context, "algorithm/sort/cpu/buckets.cl", "count_chunks", options)},
          scatter_chunks_{
              builtin_kernel(context, "algorithm/sort/cpu/buckets.cl", "scatter_chunks", options)},
          finish_buckets_{
              builtin_kernel(context, "algorithm/sort/cpu/buckets.cl", "finish_buckets", options)} {}

    /// Tasks and its Slots: see kernels/algorithm/sort/cpu/tasks.cl.
    [[nodiscard]] std::size_t workspace_bytes(std::size_t capacity) const override {
        constexpr std::size_t header_bytes = 192;
        constexpr std::size_t slot_bytes = (8 + 3 * radix) * sizeof(cl_uint);
        return header_bytes + std::max<std::size_t>(capacity / min_length_, 1) * slot_bytes;
    }

    void run(const Passes& passes) const override {
        passes.pass(0).launch(start_sort_, Range::groups(1));
        std::uint32_t bits_left = passes.arguments.bit_count;
        for (std::uint32_t level = 0; level < passes.count(); ++level) {
            Pass pass = passes.pass(level);
            if (level > 0) {
                pass.arguments.first_bit = passes.arguments.first_bit;
                pass.arguments.bit_count = bits_left;
                pass.launch(finish_buckets_, cores_);
                if (passes.arguments.capacity <= min_length_) {
                    return;  // No bucket can have been too long.
                }
            }
            pass.arguments.bit_count = std::min<std::uint32_t>(bits_left, radix_bits);
            bits_left -= pass.arguments.bit_count;
            pass.arguments.first_bit = passes.arguments.first_bit + bits_left;
            pass.launch(count_chunks_, cores_);
            pass.launch(scatter_chunks_, cores_);
        }
    }

private:
    std::size_t min_length_;
    Range cores_;
    Kernel start_sort_;
    Kernel count_chunks_;
    Kernel scatter_chunks_;
    Kernel finish_buckets_;
};

}  // namespace

std::unique_ptr<PassRunner> make_cpu_buckets(const Context& context, const RecordType& type,
                                             const SortTuning& tuning) {
    const ChunkTuning& chunks = tuning.chunks;
    const auto max_chunks = chunks.chunks_per_unit * context.device().limits().compute_units;
    const BuildOptions options = type.defines(tuning.pass)
                                     .define("BURST", chunks.burst)
                                     .define("MAX_CHUNKS", static_cast<int>(max_chunks))
                                     .define("MIN_LENGTH", static_cast<int>(chunks.min_length))
                                     .define("MAX_LENGTH", static_cast<int>(chunks.max_length));
    return std::make_unique<CpuBuckets>(context, options, chunks.min_length);
}

}  // namespace clkit::detail

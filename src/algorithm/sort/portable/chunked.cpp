#include "algorithm/sort/passes.hpp"

namespace clkit::detail {
namespace {

class Chunked final : public PassRunner {
public:
    Chunked(const Context& context, const BuildOptions& options, const ChunkTuning& tuning)
        : tuning_{tuning},
          compute_units_{context.device().limits().compute_units},
          count_digits_{
              builtin_kernel(context, "algorithm/sort/portable/chunked.cl", "count_digits", options)},
          scan_counts_{builtin_kernel(context, "algorithm/sort/portable/chunked.cl", "scan_counts", options)},
          scatter_{builtin_kernel(context, "algorithm/sort/portable/chunked.cl", "scatter", options)} {}

    /// The totals, and the counts of each chunk: see kernels/algorithm/sort/portable/chunks.cl.
    [[nodiscard]] std::size_t workspace_bytes(std::size_t capacity) const override {
        return (1 + chunks_in(capacity)) * radix * sizeof(cl_uint);
    }

    void run(const Passes& passes) const override {
        const std::size_t chunks = chunks_in(passes.arguments.capacity);
        for (std::uint32_t number = 0; number < passes.count(); ++number) {
            const Pass pass = passes.pass(number);
            pass.launch(count_digits_, Range::groups(chunks));
            scan_counts_(Range::groups(radix), from_start(pass.workspace), pass.arguments, chunks);
            pass.launch(scatter_, Range::groups(chunks));
        }
    }

private:
    [[nodiscard]] std::size_t chunks_in(std::size_t capacity) const {
        const std::size_t most = divide_rounding_up(capacity, tuning_.min_length);
        const std::size_t fewest = divide_rounding_up(capacity, tuning_.max_length);
        return std::max(std::min(tuning_.chunks_per_unit * compute_units_, most), fewest);
    }

    ChunkTuning tuning_;
    std::size_t compute_units_;
    Kernel count_digits_;
    Kernel scan_counts_;
    Kernel scatter_;
};

}  // namespace

std::unique_ptr<PassRunner> make_chunked(const Context& context, const RecordType& type,
                                         const SortTuning& tuning) {
    return std::make_unique<Chunked>(context, type.defines(tuning.pass), tuning.chunks);
}

}  // namespace clkit::detail

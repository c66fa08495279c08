// Scan and sum, against CUB and Boost.Compute. Every sum stays on the device.
#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>

#include "algorithm/boost_compute.hpp"
#include "algorithm/inputs.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/cub_algorithms.hpp"
#include "cuda/stopwatch.hpp"
#endif

#include <numeric>
#include <span>
#include <string>

namespace {

using bench::boost_compute::Words;
using std::uint32_t;

enum class Work { scan, sum };

std::vector<uint32_t> expected_of(Work work, const std::vector<uint32_t>& numbers) {
    if (work == Work::sum) {
        return {std::accumulate(numbers.begin(), numbers.end(), uint32_t{0})};
    }
    std::vector<uint32_t> sums(numbers.size());
    std::exclusive_scan(numbers.begin(), numbers.end(), sums.begin(), uint32_t{0});
    return sums;
}

/// A copy kernel writes a fresh input before each call, so the cache holds nothing from the call before.
void compare(bench::Comparison& comparison, Work work, std::size_t size, bool is_fresh = false) {
    const std::vector<uint32_t> numbers = bench::random_words(size);
    const std::span<const uint32_t> rewritten{numbers.data(), is_fresh ? size : 0};
    const std::vector<uint32_t> expected = expected_of(work, numbers);
    const auto time = [&](const std::string& contender, const clkit::Context& context, const auto& enqueue) {
        const Words input{context, numbers};
        const Words output{context, expected.size()};
        clkit::fill(output, 0);
        const Words original{context, rewritten};
        const auto run = [&] {
            enqueue(input, output);
            context.finish();
        };
        comparison.time(contender, run, [&] {
            if (is_fresh) {
                clkit::copy(original, input);
                context.finish();
            }
        });
        if (contender == "clkit" && bench::needs_device_time(size)) {
            comparison.time_on_device(contender, bench::opencl_stopwatch(), [&] { enqueue(input, output); });
        }
        bench::require(output.read() == expected, contender);
    };
    const auto own = [&](const Words& input, const Words& output) {
        work == Work::scan ? clkit::exclusive_scan(input, output) : clkit::sum(input, output);
    };

    time("clkit", bench::context(), own);
    if (bench::on_nvidia()) {
#ifdef CLKIT_CUDA_PEERS
        const bench::cuda::Words input{numbers};
        const bench::cuda::Words output{expected.size()};
        const bench::Action enqueue =
            (work == Work::scan ? bench::cuda::cub_exclusive_scan : bench::cuda::cub_sum)(input, output);
        const bench::cuda::Words original{rewritten};
        comparison.time_cuda("CUB", enqueue, [&] {
            if (is_fresh) {
                bench::cuda::copy_by_kernel(original, input);
            }
        });
        if (bench::needs_device_time(size)) {
            comparison.time_on_device("CUB", bench::cuda::stopwatch(), enqueue);
        }
        bench::require(output.read() == expected, "CUB");
#endif
        time("portable", bench::portable_context(), own);
    }
    time("Boost.Compute", bench::context(),
         work == Work::scan ? bench::boost_compute::exclusive_scan : bench::boost_compute::sum);
}

const bench::Suite suite{[] {
    for (const Work work : {Work::scan, Work::sum}) {
        for (const int log_size : bench::log_sizes()) {
            bench::add((work == Work::scan ? "scan/u32/2^" : "sum/u32/2^") + std::to_string(log_size),
                       [=](bench::Comparison& comparison) {
                           compare(comparison, work, std::size_t{1} << log_size);
                       });
        }
    }
    bench::add("sum/u32/2^24/fresh", [](bench::Comparison& comparison) {
        compare(comparison, Work::sum, std::size_t{1} << 24, /*is_fresh=*/true);
    });
}};

}  // namespace

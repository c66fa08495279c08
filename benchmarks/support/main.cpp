// Runs the comparisons and prints each contender's time, and that time as a multiple of the first one's.
#include "support/comparison.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/versions.hpp"
#endif

#include <benchmark/benchmark.h>

#include <cstdio>
#include <exception>
#include <string>

namespace {

class TableReporter : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*host*/) override {
        const clkit::Device& device = bench::context().device();
        std::printf("%s (%s, driver %s)\n", device.name().c_str(), device.platform_name().c_str(),
                    device.driver_version().c_str());
#ifdef CLKIT_CUDA_PEERS
        std::puts(bench::cuda::versions().c_str());
#endif
        std::puts(
            "Median ms; in brackets as a multiple of the row's first wall time, or its first device time.");
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            std::printf("%-34s", run.run_name.function_name.c_str());
            double first_wall_time = 0;
            double first_device_time = 0;
            for (const auto& [key, time] : run.counters) {
                const std::string name = key.substr(key.find(' ') + 1);
                std::printf(" | %s %.4g", name.c_str(), time.value);
                double& first =
                    name.starts_with(bench::device_time_prefix) ? first_device_time : first_wall_time;
                if (first > 0) {
                    std::printf(" (%.2f)", time.value / first);
                } else {
                    first = time.value;
                }
            }
            // Only a failure sets a label.
            failed_ = failed_ || !run.report_label.empty();
            std::printf("%s%s\n", run.report_label.empty() ? "" : " FAILED: ", run.report_label.c_str());
            std::fflush(stdout);
        }
    }

    [[nodiscard]] bool failed() const {
        return failed_;
    }

private:
    bool failed_ = false;
};

}  // namespace

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 1;
    }
    benchmark::AddCustomContext("device", bench::context().device().name());
    bench::add_all_suites();
    TableReporter reporter;
    return benchmark::RunSpecifiedBenchmarks(&reporter) == 0 || reporter.failed() ? 1 : 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

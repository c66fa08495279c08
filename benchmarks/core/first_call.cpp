// The first sort or blur of a process, with every cache empty and with them filled. The peer is a kernel that
// does nothing, which shows what the driver's compiler takes to start.
#include "support/comparison.hpp"

#include <cstdio>
#include <filesystem>
#include <random>

namespace {

namespace fs = std::filesystem;

/// Runs first_call_process.cpp, and returns the milliseconds that it prints.
double first_call(const std::string& job, const fs::path& caches) {
    const std::string command = "'" CLKIT_FIRST_CALL_PROCESS "' '" + caches.string() + "' " + job;
    FILE* const output = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
    bench::require(output != nullptr, "starting " + command);
    std::string line(32, '\0');
    const bool has_printed = std::fgets(line.data(), static_cast<int>(line.size()), output) != nullptr;
    bench::require(pclose(output) == 0 && has_printed, command);
    return std::stod(line);
}

void compare_first_calls(bench::Comparison& comparison, const std::string& job) {
    const fs::path caches =
        fs::temp_directory_path() / ("clkit-bench-" + std::to_string(std::random_device{}()));
    const auto uncached = [&](const std::string& work) {
        fs::remove_all(caches);
        return first_call(work, caches);
    };
    comparison.time_elsewhere("nothing cached", [&] { return uncached(job); });
    comparison.time_elsewhere("cached", [&] { return first_call(job, caches); });
    comparison.time_elsewhere("an empty kernel, nothing cached", [&] { return uncached("empty 1"); });
    fs::remove_all(caches);
}

const bench::Suite first_calls{[] {
    const std::string large = bench::on_cpu() ? "22" : "26";
    for (const std::string& job : std::vector<std::string>{"keys 10", "keys 20", "keys " + large,
                                                           "pairs " + large, "blur 2", "blur 8"}) {
        bench::add("first call/" + job,
                   [job](bench::Comparison& comparison) { compare_first_calls(comparison, job); });
    }
}};

}  // namespace

// The timeline that CLKIT_TRACE asks for, in the JSON trace format that Perfetto opens.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <span>
#include <string>

namespace clkit::detail {

struct TraceSpan {
    std::string name;
    bool is_kernel;
    std::size_t bytes;
    std::chrono::steady_clock::time_point start;
    std::chrono::nanoseconds duration;
};

/// The file is complete JSON after every write, so a crash loses only what was not yet written.
class TraceFile {
public:
    /// @throws Error if the file cannot be created.
    explicit TraceFile(const std::filesystem::path& path);

    /// The one file that all contexts of the process write to, or null without CLKIT_TRACE.
    static std::shared_ptr<TraceFile> from_environment();

    /// Starts a row of the timeline, and returns its number.
    int add_track(const std::string& name);
    void add(int track, std::span<const TraceSpan> spans);

private:
    void append(const std::string& entries);

    const std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
    std::atomic<int> tracks_ = 0;
    std::mutex mutex_;
    std::ofstream file_;
};

}  // namespace clkit::detail

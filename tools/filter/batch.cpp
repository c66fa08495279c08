#include "filter/batch.hpp"

#include "common/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <future>
#include <iostream>
#include <mutex>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace clkit::tool {
namespace {

/// Prints the threads' messages, above a line of progress.
class Console {
public:
    Console(std::size_t total, bool progress)
        : total_{total}, shows_progress_{progress && isatty(fileno(stderr)) != 0} {
        draw();
    }

    void report(std::ostream& stream, const std::string& message) {
        const std::lock_guard lock{mutex_};
        if (shows_progress_) {
            std::cerr << '\r' + std::string(progress().size(), ' ') + '\r';
        }
        stream << message << std::flush;
        if (++done_ < total_) {
            draw();
        }
    }

private:
    [[nodiscard]] std::string progress() const {
        constexpr std::size_t bar_length = 20;
        std::string bar(bar_length * done_ / total_, '#');
        bar.resize(bar_length, '.');
        return fmt::format("[{}] {}/{}", bar, done_, total_);
    }

    void draw() const {
        if (shows_progress_) {
            std::cerr << progress();
        }
    }

    std::mutex mutex_;
    std::size_t total_;
    std::size_t done_ = 0;
    bool shows_progress_;
};

}  // namespace

std::size_t run_batch(std::size_t count, const BatchOptions& options,
                      const std::function<std::string(std::size_t index)>& work) {
    Console console{count, options.progress && count > 0};
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> failures = 0;
    const auto take_files = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                console.report(std::cout, work(index));
            } catch (const std::exception& error) {
                ++failures;
                console.report(std::cerr, error_line(error.what()));
            }
        }
    };
    std::vector<std::future<void>> others;
    for (std::size_t thread = 1; thread < std::min(options.threads, count); ++thread) {
        others.push_back(std::async(std::launch::async, take_files));
    }
    take_files();
    for (std::future<void>& other : others) {
        other.get();
    }
    return failures;
}

}  // namespace clkit::tool

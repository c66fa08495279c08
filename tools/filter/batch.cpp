#include "filter/batch.hpp"

#include <clkit/core/error.hpp>

#include "common/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <future>
#include <iostream>
#include <mutex>
#include <optional>
#include <system_error>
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

std::size_t run_batch(std::size_t count, const BatchOptions& options, const Work& work,
                      const std::function<void()>& prepare) {
    std::optional<Console> console;
    const std::shared_future<void> prepared = std::async(std::launch::deferred, [&] {
        prepare();
        console.emplace(count, options.progress && count > 0);
    });
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> failures = 0;
    const auto take_files = [&, prepared](std::size_t thread, const std::shared_future<void>& all_started) {
        all_started.get();
        for (std::size_t index = next++; index < count; index = next++) {
            std::ostream* stream = &std::cout;
            std::string message;
            try {
                message = work(thread, index);
            } catch (const std::exception& error) {
                ++failures;
                stream = &std::cerr;
                message = error_line(error.what());
            }
            prepared.get();
            console.value().report(*stream, message);
        }
    };
    std::vector<std::future<void>> workers;
    // If a thread cannot start, the broken promise ends the others, whose work would wait for `prepare`.
    std::promise<void> starting;
    const std::shared_future<void> all_started = starting.get_future();
    try {
        while (workers.size() < std::min(options.threads, count)) {
            workers.push_back(std::async(std::launch::async, take_files, workers.size(), all_started));
        }
    } catch (const std::system_error& error) {
        throw Error{fmt::format("Cannot start {} threads: {}. Lower --jobs", options.threads, error.what())};
    }
    starting.set_value();
    prepared.get();
    for (std::future<void>& worker : workers) {
        worker.get();
    }
    return failures;
}

}  // namespace clkit::tool

#include "filter/filter.hpp"

#include <clkit/core/error.hpp>
#include <clkit/image/filter_file.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "common/interruption.hpp"
#include "common/messages.hpp"
#include "common/overwrite.hpp"
#include "common/paths.hpp"
#include "filter/batch.hpp"
#include "filter/measurements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <iostream>
#include <mutex>
#include <new>
#include <optional>
#include <shared_mutex>
#include <system_error>
#include <thread>

namespace clkit::tool {
namespace {

namespace fs = std::filesystem;

// Two files overlap even on one core. The upper bound is for memory, as a step may need a whole image.
constexpr unsigned min_default_threads = 2;
constexpr unsigned max_default_threads = 16;
/// These decode their first files while the context is made. More would slow the driver's start, for work
/// that a GPU then does in a fiftieth of the time.
constexpr std::size_t early_threads = 2;

fs::path output_for(const FilterCommand& command, const fs::path& input) {
    if (!command.output_folder.empty()) {
        fs::path output = to_path(command.output_folder) / input.filename();
        return command.format.empty() ? output : output.replace_extension(to_path(command.format));
    }
    return command.output.empty() && command.files.in_place ? input : to_path(command.output);
}

PixelChain chain_of(const FilterCommand& command) {
    PixelChain chain;
    try {
        for (const std::string& step : command.steps) {
            chain.step(step, command.files.load);
        }
    } catch (const ArgumentError& error) {
        throw UsageError{error.what()};
    }
    return chain;
}

std::vector<Job> plan(const FilterCommand& command, const PixelChain& chain) {
    if (!command.output.empty()) {
        if (command.inputs.size() > 1) {
            throw UsageError{
                fmt::format("--output takes one input, but there are {}. Use --output-dir for many, and -s "
                            "before each step",
                            command.inputs.size())};
        }
        require_known_format(Job{to_path(command.inputs.front()), to_path(command.output)});
    } else if (command.output_folder.empty() && !command.files.in_place && !chain.measures()) {
        throw UsageError{"Say where the results go: --output FILE, --output-dir FOLDER or --in-place"};
    }
    if (!command.format.empty()) {
        require_known_format(Job{.output = output_for(command, "*")});
    }
    std::vector<Job> jobs;
    jobs.reserve(command.inputs.size());
    for (const std::string& input : command.inputs) {
        jobs.push_back({to_path(input), output_for(command, to_path(input))});
        if (command.files.in_place && chain.measures() && !chain.changes_pixels() &&
            jobs.back().replaces_input()) {
            jobs.back().output.clear();
        }
    }
    refuse_overwrites(jobs, chain.files(), command.files.in_place);
    return jobs;
}

/// What the threads of a batch share.
struct Workshop {
    const PixelChain& chain;
    const FileOptions& options;
    /// Held alone by a file for which the others left too little of the device's memory.
    std::shared_mutex device{};
};

/// One thread's work. It has a queue of its own, so that no file waits for another's kernels.
class FileFilter {
public:
    FileFilter(Workshop& shop, std::shared_future<Context> queue) : shop_{shop}, queue_{std::move(queue)} {}

    void wait_for_queue() const { queue_.wait(); }

    /// Returns a line of JSON for each measuring step.
    [[nodiscard]] std::string process(const Job& job) const {
        try {
            std::string lines;
            for (const Measurement& measurement : filter_or_retry(job)) {
                lines += measurement_line(to_text(job.input), measurement);
            }
            return lines;
        } catch (const ImageError&) {
            throw;
        } catch (const Error& error) {
            fail(job, error.what());
        } catch (const std::bad_alloc&) {
            fail(job, "there is not enough memory");
        } catch (const std::system_error& error) {
            fail(job, error.what());
        }
    }

private:
    [[nodiscard]] std::vector<Measurement> filter_or_retry(const Job& job) const {
        try {
            const std::shared_lock beside_others{shop_.device};
            return filter(job);
        } catch (const Error& error) {
            if (error.code() != CL_MEM_OBJECT_ALLOCATION_FAILURE) {
                throw;
            }
        }
        const std::lock_guard alone{shop_.device};
        return filter(job);
    }

    [[nodiscard]] std::vector<Measurement> filter(const Job& job) const {
        std::optional<SaveGuard> saving;
        const auto choose_save = [&](const InputFile& input) { return shop_.options.save(job, &input); };
        const auto guard_save = [&](double share) {
            if (share == 1) {
                saving.emplace();
            }
        };
        return filter_file(queue_, job.input, shop_.chain, job.output,
                           {.load = shop_.options.load, .choose_save = choose_save, .progress = guard_save});
    }

    [[noreturn]] static void fail(const Job& job, std::string_view cause) {
        throw Error{fmt::format("Cannot filter '{}': {}", to_text(job.input), cause)};
    }

    Workshop& shop_;
    std::shared_future<Context> queue_;
};

void create_folder(const std::string& folder) {
    std::error_code failure;
    fs::create_directories(to_path(folder), failure);
    if (failure) {
        throw Error{fmt::format("Cannot create the folder '{}': {}", folder, failure.message())};
    }
}

}  // namespace

Status FilterCommand::execute() const {
    const PixelChain chain = chain_of(*this);
    const std::vector<Job> planned = plan(*this, chain);
    guard_saves_from_signals();
    const auto open = [&] {
        Context context = open_device(device);
        chain.check(context);
        if (!output_folder.empty()) {
            create_folder(output_folder);
        }
        return context;
    };
    const std::shared_future<Context> context = std::async(std::launch::deferred, open);
    const unsigned usual_threads =
        std::clamp(std::thread::hardware_concurrency(), min_default_threads, max_default_threads);
    const std::size_t threads = std::min<std::size_t>(jobs != 0 ? jobs : usual_threads, planned.size());

    Workshop shop{chain, files};
    std::vector<std::packaged_task<Context()>> queues;
    std::vector<FileFilter> filters;
    while (filters.size() < threads) {
        filters.emplace_back(
            shop, queues.emplace_back([&] { return context.get().with_new_queue(); }).get_future());
    }
    const auto make_queues = [&] {
        for (std::packaged_task<Context()>& make : queues) {
            make();
        }
        context.get();
    };
    const auto work = [&](std::size_t thread, std::size_t index) {
        if (thread >= early_threads) {
            filters[thread].wait_for_queue();
        }
        return filters[thread].process(planned[index]);
    };
    const std::size_t failures = run_batch(planned.size(), {threads, !quiet}, work, make_queues);
    if (failures > 0 && planned.size() > 1) {
        std::cerr << error_line(fmt::format("{} of {} files failed", failures, planned.size()));
    }
    return failures == 0 ? Status::success : Status::failure;
}

}  // namespace clkit::tool

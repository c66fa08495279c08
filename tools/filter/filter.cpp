#include "filter/filter.hpp"

#include <clkit/core/error.hpp>
#include <clkit/image/decoded_image.hpp>
#include <clkit/image/pending_save.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "common/messages.hpp"
#include "common/overwrite.hpp"
#include "common/paths.hpp"
#include "filter/batch.hpp"
#include "filter/measurements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <mutex>
#include <new>
#include <optional>
#include <thread>

namespace clkit::tool {
namespace {

namespace fs = std::filesystem;

// Two files overlap even on one core. The upper bound is for memory, as each thread holds an image.
constexpr unsigned min_default_threads = 2;
constexpr unsigned max_default_threads = 8;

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

/// Threads decode and encode at once, and take turns on the device, which so holds one file at a time.
class FileFilter {
public:
    FileFilter(const Context& context, const PixelChain& chain, const FileOptions& options)
        : context_{context}, chain_{chain}, options_{options} {}

    /// Returns a line of JSON for each measuring step.
    std::string process(const Job& job) {
        std::optional decoded = DecodedImage::from_file(context_.device(), job.input, options_.load);
        const SaveOptions save = options_.save(job, &decoded.value());
        std::string lines;
        std::optional<PendingSave> result;
        try {
            const std::lock_guard turn{device_};
            ImageBuffer image = decoded->upload(context_);
            decoded.reset();  // A job holds one image on the host at a time.
            for (const Measurement& measurement : chain_.apply(image, image)) {
                lines += measurement_line(to_text(job.input), measurement);
            }
            if (job.output.empty()) {
                context_.finish();
                return lines;
            }
            result.emplace(image, job.output, save);
        } catch (const Error& error) {
            fail(job, error.what());
        } catch (const std::bad_alloc&) {
            fail(job, "there is not enough memory");
        }
        result.value().write();
        return lines;
    }

private:
    [[noreturn]] static void fail(const Job& job, std::string_view cause) {
        throw Error{fmt::format("Cannot filter '{}': {}", to_text(job.input), cause)};
    }

    const Context& context_;
    const PixelChain& chain_;
    const FileOptions& options_;
    std::mutex device_;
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
    const Context context = open_device(device);
    chain.check(context);
    if (!output_folder.empty()) {
        create_folder(output_folder);
    }

    FileFilter filter{context, chain, files};
    const unsigned threads =
        jobs != 0 ? jobs
                  : std::clamp(std::thread::hardware_concurrency(), min_default_threads, max_default_threads);
    const std::size_t failures = run_batch(planned.size(), {threads, !quiet},
                                           [&](std::size_t index) { return filter.process(planned[index]); });
    if (failures > 0 && planned.size() > 1) {
        std::cerr << error_line(fmt::format("{} of {} files failed", failures, planned.size()));
    }
    return failures == 0 ? Status::success : Status::failure;
}

}  // namespace clkit::tool

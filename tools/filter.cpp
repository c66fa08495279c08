// `clkit filter`
#include "batch.hpp"
#include "commands.hpp"
#include "core/support/json.hpp"
#include "core/support/text.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/failure.hpp"
#include "image/codec/transfer.hpp"
#include "overwrite.hpp"
#include "steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <mutex>
#include <thread>
#include <utility>

namespace clkit::tool {
namespace {

namespace fs = std::filesystem;
using detail::to_path;
using detail::to_text;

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

std::vector<Job> plan(const FilterCommand& command, const Pipeline& pipeline) {
    if (!command.output.empty()) {
        if (command.inputs.size() > 1) {
            throw UsageError{
                fmt::format("--output takes one input, but there are {}. Use --output-dir for many, and -s "
                            "before each step",
                            command.inputs.size())};
        }
        require_known_format(to_path(command.output));
    } else if (command.output_folder.empty() && !command.files.in_place && !pipeline.measures()) {
        throw UsageError{"Say where the results go: --output FILE, --output-dir FOLDER or --in-place"};
    }
    if (!command.format.empty()) {
        require_known_format(output_for(command, "*"));
    }
    std::vector<Job> jobs;
    jobs.reserve(command.inputs.size());
    for (const std::string& input : command.inputs) {
        jobs.push_back({to_path(input), output_for(command, to_path(input))});
    }
    refuse_overwrites(jobs, pipeline.layers(), command.files.in_place);
    return jobs;
}

/// Threads decode and encode at once, and take turns on the device, which so holds one file at a time.
class FileFilter {
public:
    FileFilter(const Context& context, const Pipeline& pipeline, const FileOptions& options)
        : context_{context}, pipeline_{pipeline}, options_{options} {}

    /// Returns a line of JSON for each measuring step.
    std::string process(const Job& job) {
        detail::HostImage samples =
            detail::decode_file(job.input, detail::decode_limits(context_, options_.load));
        const SaveOptions save = options_.save(samples.format.type);
        std::string lines;
        detail::or_image_error(fmt::format("Cannot filter '{}'", to_text(job.input)), [&] {
            const std::lock_guard turn{device_};
            ImageBuffer image = detail::upload_image(context_, std::exchange(samples, {}), options_.load);
            for (const std::string& member : pipeline_.apply(image)) {
                lines +=
                    fmt::format("{{\"file\": {}, {}}}\n", detail::json_string(to_text(job.input)), member);
            }
            if (job.output.empty()) {
                return context_.finish();
            }
            const auto format = detail::format_for_file(job.output, {image.width(), image.height()}, save);
            samples = detail::download_image(image, format);
        });
        if (!job.output.empty()) {
            detail::encode_file(std::move(samples), job.output, save);
        }
        return lines;
    }

private:
    const Context& context_;
    const Pipeline& pipeline_;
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
    Pipeline pipeline = parse_steps(steps);
    const std::vector<Job> planned = plan(*this, pipeline);
    const Context context = open_device(device);
    pipeline.prepare(context, files.load);
    if (!output_folder.empty()) {
        create_folder(output_folder);
    }

    FileFilter filter{context, pipeline, files};
    const unsigned threads =
        jobs != 0 ? jobs
                  : std::clamp(std::thread::hardware_concurrency(), min_default_threads, max_default_threads);
    const std::size_t failures = run_batch(planned.size(), {threads, !quiet},
                                           [&](std::size_t index) { return filter.process(planned[index]); });
    if (failures > 0 && planned.size() > 1) {
        std::cerr << "clkit: " << failures << " of " << planned.size() << " files failed\n";
    }
    return failures == 0 ? Status::success : Status::failure;
}

}  // namespace clkit::tool

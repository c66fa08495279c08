#include "run/run.hpp"

#include <clkit/core/error.hpp>
#include <clkit/image/decoded_image.hpp>
#include <clkit/image/pending_save.hpp>

#include "common/interruption.hpp"
#include "common/overwrite.hpp"
#include "common/paths.hpp"
#include "run/binding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clkit::tool {
namespace {

Kernel choose_kernel(const Program& program, const RunCommand& command) {
    const std::vector<std::string> names = program.kernel_names();
    if (names.empty()) {
        throw Error{fmt::format("'{}' has no kernel", command.source)};
    }
    if (command.kernel.empty() && names.size() == 1) {
        return program.kernel(names.front());
    }
    if (std::ranges::find(names, command.kernel) == names.end()) {
        throw UsageError{fmt::format(
            "'{}' has {}. Choose with --kernel: {}", command.source,
            command.kernel.empty() ? "several kernels" : fmt::format("no kernel '{}'", command.kernel),
            fmt::join(names, ", "))};
    }
    return program.kernel(command.kernel);
}

std::optional<Size> size_option(std::string_view option, const std::string& text) {
    const std::optional<Size> size = parse_size(text);
    if (!size && !text.empty()) {
        throw UsageError{fmt::format("{} must be like 64x48, but is '{}'", option, text)};
    }
    return size;
}

Range range_for(Size size, const std::optional<Size>& local, bool round_up) {
    const Range exact{size.width, size.height};
    const Range grouped = local ? exact.local(local->width, local->height) : exact;
    return round_up ? grouped.rounded_up() : grouped;
}

}  // namespace

Status RunCommand::execute() const {
    const Job job{to_path(input), to_path(output.empty() && files.in_place ? input : output)};
    std::optional<Size> output_size = size_option("--size", size);
    const std::optional<Size> local = size_option("--local", local_size);
    if (job.input.empty() && !output_size) {
        throw UsageError{"Give an input image, or --size for a blank one"};
    }
    if (job.output.empty()) {
        throw UsageError{"Say where the result goes: --output FILE, or --in-place with an input"};
    }
    require_known_format(job);
    const Settings settings = parse_settings(parameters);
    const BuildOptions options = compiler.build_options();

    const Context context = open_device(device, {.check = !is_unchecked});
    const std::optional<Program> program = compile(context, source, options);
    if (!program) {
        return Status::failure;
    }
    Kernel chosen = choose_kernel(*program, *this);
    std::vector<std::filesystem::path> also_read = image_files(chosen, settings);
    also_read.push_back(to_path(source));
    refuse_overwrites({&job, 1}, also_read, files.in_place);

    std::optional<ImageBuffer> image;
    SaveOptions save = files.save(job, nullptr);
    ImageBuffer origin{context, 0, 0};  // Outlives the input, for its metadata.
    if (!job.input.empty()) {
        const DecodedImage decoded = DecodedImage::from_file(context.device(), job.input, files.load);
        const InputFile described{decoded.width(), decoded.height(), decoded.channels(),
                                  decoded.bits_per_sample(), decoded.in_place_options()};
        save = files.save(job, &described);
        image = decoded.upload(context);
        origin.inherit_metadata(*image);
        output_size = output_size.value_or(Size{image->width(), image->height()});
    }
    try {
        ImageBuffer result =
            bind_arguments(chosen, settings, std::move(image), output_size.value(), files.load);
        chosen.launch(range_for({result.width(), result.height()}, local, round_up));
        result.inherit_metadata(origin);
        const PendingSave pending{result, job.output, save};
        guard_saves_from_signals();
        const SaveGuard saving;
        pending.write();
    } catch (const ArgumentError& error) {
        throw UsageError{error.what()};
    }
    return Status::success;
}

}  // namespace clkit::tool

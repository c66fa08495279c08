// `clkit check` and `clkit run`
#include <clkit/core/error.hpp>

#include "binding.hpp"
#include "commands.hpp"
#include "core/program/program_state.hpp"
#include "core/support/internals.hpp"
#include "core/support/text.hpp"
#include "diagnostics.hpp"
#include "image/codec/transfer.hpp"
#include "overwrite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

namespace clkit::tool {
namespace {

using detail::Signature;
using detail::to_path;

BuildOptions build_options(const CompilerOptions& compiler) try {
    BuildOptions options;
    for (const std::string& define : compiler.defines) {
        const auto [name, text] = parse_assignment(define);
        options.define(name, text.value_or("1"));
    }
    for (const std::string& folder : compiler.include_folders) {
        options.include_folder(to_path(folder));
    }
    for (const std::string& flag : compiler.flags) {
        options.flag(flag);
    }
    return options;
} catch (const ArgumentError& error) {
    throw UsageError{error.what()};
}

/// Prints the compiler's errors and warnings. Gives nothing if the build fails.
std::optional<Program> build(const Context& context, const std::string& source, const BuildOptions& options) {
    try {
        Program program = Program::from_file(context, to_path(source), options);
        std::cerr << read_build_log(program.build_log()).located;
        return program;
    } catch (const BuildError& error) {
        const Diagnostics errors = read_build_log(error.log());
        std::cerr << with_option_names(errors.located.empty() ? fmt::format("clkit: {}\n", error.what())
                                                              : errors.text);
        return std::nullopt;
    }
}

const std::vector<Signature>& signatures_of(const Program& program) {
    return detail::Internals::state(program)->signatures;
}

const Signature& choose_kernel(const Program& program, const RunCommand& command) {
    const std::vector<Signature>& signatures = signatures_of(program);
    if (signatures.empty()) {
        throw Error{fmt::format("'{}' has no kernel", command.source)};
    }
    if (command.kernel.empty() && signatures.size() == 1) {
        return signatures.front();
    }
    const auto found = std::ranges::find(signatures, command.kernel, &Signature::name);
    if (found == signatures.end()) {
        throw UsageError{fmt::format(
            "'{}' has {}. Choose with --kernel: {}", command.source,
            command.kernel.empty() ? "several kernels" : fmt::format("no kernel '{}'", command.kernel),
            fmt::join(program.kernel_names(), ", "))};
    }
    return *found;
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

Status CheckCommand::execute() const {
    const BuildOptions options = build_options(compiler);
    const Context context = open_device(device);
    Status status = Status::success;
    for (const std::string& source : sources) {
        if (const std::optional<Program> program = build(context, source, options)) {
            std::cout << source << ": ok\n";
            for (const Signature& signature : signatures_of(*program)) {
                std::cout << "  " << signature.declaration() << '\n';
            }
        } else {
            status = Status::failure;
        }
    }
    return status;
}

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
    require_known_format(job.output);
    const Settings settings = parse_settings(parameters);
    const BuildOptions options = build_options(compiler);

    const Context context = open_device(device);
    const std::optional<Program> program = build(context, source, options);
    if (!program) {
        return Status::failure;
    }
    const Signature& signature = choose_kernel(*program, *this);
    std::vector<std::filesystem::path> also_read = image_files(signature, settings);
    also_read.push_back(to_path(source));
    refuse_overwrites({&job, 1}, also_read, files.in_place);

    std::optional<ImageBuffer> image;
    SaveOptions save = files.save();
    if (!job.input.empty()) {
        const auto samples = detail::decode_file(job.input, detail::decode_limits(context, files.load));
        save = files.save(samples.format.type);
        image = detail::upload_image(context, samples, files.load);
        output_size = output_size.value_or(Size{image->width(), image->height()});
    }
    try {
        Kernel chosen = program->kernel(signature.name);
        const ImageBuffer result =
            bind_arguments(chosen, signature, settings, std::move(image), output_size.value(), files.load);
        chosen.launch(range_for({result.width(), result.height()}, local, round_up));
        save_image(result, job.output, save);
    } catch (const ArgumentError& error) {
        throw UsageError{error.what()};
    }
    return Status::success;
}

}  // namespace clkit::tool

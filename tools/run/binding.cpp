#include "run/binding.hpp"

#include "common/paths.hpp"
#include "common/status.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clkit::tool {
namespace {

using Kind = ParameterKind;

constexpr std::string_view input_word = "@input";
constexpr std::string_view output_word = "@output";

[[noreturn]] void refuse(const KernelParameter& parameter, const std::string& reason) {
    throw UsageError{fmt::format("The parameter '{}' {}", parameter.declaration, reason)};
}

bool is_image(const KernelParameter& parameter) {
    const bool is_pointer = parameter.kind == Kind::global || parameter.kind == Kind::constant;
    return parameter.builtin_type == (is_pointer ? "float4" : "image2d_t");
}

bool has_parameter(const Kernel& kernel, std::string_view name) {
    const std::vector<std::string> names = kernel.parameter_names();
    return std::ranges::find(names, name) != names.end();
}

bool has_value(const Settings& settings, std::string_view value) {
    return std::ranges::find(settings, value, &Settings::value_type::second) != settings.end();
}

/// The output is the last free image that the kernel may write, and the input is the first one left.
void assign_images(const Kernel& kernel, bool has_input, Settings& settings) {
    const auto is_free = [&](const KernelParameter& parameter) {
        return is_image(parameter) && !settings.contains(parameter.name);
    };
    const std::vector<KernelParameter> parameters = kernel.parameters();
    if (!has_value(settings, output_word)) {
        const auto output = std::find_if(
            parameters.rbegin(), parameters.rend(),
            [&](const KernelParameter& parameter) { return is_free(parameter) && !parameter.read_only; });
        if (output == parameters.rend()) {
            throw UsageError{
                fmt::format("No parameter is left for the output, which needs a 'global float4*' or a "
                            "'write_only image2d_t': {}",
                            kernel.declaration())};
        }
        settings.emplace(output->name, output_word);
    }
    if (has_input && !has_value(settings, input_word)) {
        if (const auto input = std::ranges::find_if(parameters, is_free); input != parameters.end()) {
            settings.emplace(input->name, input_word);
        }
    }
}

void refuse_unknown(const Kernel& kernel, const Settings& settings) {
    for (const auto& [name, value] : settings) {
        if (!has_parameter(kernel, name)) {
            throw UsageError{fmt::format("There is no parameter '{}' in {}", name, kernel.declaration())};
        }
    }
}

void refuse_missing(const Kernel& kernel, const Settings& settings) {
    std::string missing;
    for (const KernelParameter& parameter : kernel.parameters()) {
        if (parameter.kind == Kind::unsupported ||
            (!is_image(parameter) && parameter.kind != Kind::local && parameter.lanes == 0)) {
            refuse(parameter,
                   "has a type that a command line cannot give. Use numbers, vectors and images, and "
                   "declare a sampler as a constant in the source");
        }
        if (!settings.contains(parameter.name)) {
            const bool is_list = parameter.kind != Kind::value || parameter.lanes > 1;
            const char* const value = is_image(parameter)             ? "FILE"
                                      : parameter.kind == Kind::local ? "COUNT"
                                      : is_list                       ? "NUMBER,..."
                                                                      : "NUMBER";
            missing += fmt::format("\n  -p {}={}  for {}", parameter.name, value, parameter.declaration);
        }
    }
    if (!missing.empty()) {
        throw UsageError{fmt::format("The kernel '{}' is missing:{}", kernel.name(), missing)};
    }
}

void offer_size(const std::string& prefix, const ImageBuffer& image, Settings& settings) {
    settings.emplace(prefix + "width", std::to_string(image.width()));
    settings.emplace(prefix + "height", std::to_string(image.height()));
}

/// A pointer has no bounds, so a kernel that takes such an image for the output's size would read past it.
void refuse_unless_covered(const Kernel& kernel, const KernelParameter& parameter, const ImageBuffer& image,
                           const ImageBuffer& output) {
    const std::string width = parameter.name + "_width";
    if (parameter.kind != Kind::image && image.pixels().size() < output.pixels().size() &&
        !has_parameter(kernel, width)) {
        refuse(parameter, fmt::format("has an image of {}x{}, which is smaller than the output of {}x{}. "
                                      "Resize it, make it an image2d_t, or take its size as 'int {}'",
                                      image.width(), image.height(), output.width(), output.height(), width));
    }
}

std::vector<Number> numbers_for(const KernelParameter& parameter, std::string_view list) {
    std::vector<Number> numbers;
    for (const std::string_view text : split(list, ',')) {
        const std::optional<Number> number = parse_number(text);
        if (!number) {
            refuse(parameter, fmt::format("cannot hold '{}', which is no number", text));
        }
        numbers.push_back(*number);
    }
    return numbers;
}

/// A kernel with no parameter for the input works in place.
ImageBuffer make_output(const Context& context, const Settings& settings, std::optional<ImageBuffer>& input,
                        Size size) {
    if (!input || has_value(settings, input_word)) {
        return {context, size.width, size.height};
    }
    if (size != Size{input->width(), input->height()}) {
        throw UsageError{
            "The kernel has one image for both input and output, so --size cannot change its size"};
    }
    return std::move(*input);
}

}  // namespace

Settings parse_settings(std::span<const std::string> assignments) {
    Settings settings;
    for (const std::string& assignment : assignments) {
        const auto [name, value] = parse_assignment(assignment);
        if (!value || value->empty()) {
            throw UsageError{fmt::format("--param takes NAME=VALUE, but was given '{}'", assignment)};
        }
        if (!settings.emplace(name, *value).second) {
            throw UsageError{fmt::format("The parameter '{}' is given twice", name)};
        }
    }
    return settings;
}

std::vector<std::filesystem::path> image_files(const Kernel& kernel, const Settings& settings) {
    std::vector<std::filesystem::path> files;
    for (const KernelParameter& parameter : kernel.parameters()) {
        if (const auto setting = settings.find(parameter.name);
            is_image(parameter) && setting != settings.end()) {
            files.push_back(to_path(setting->second));
        }
    }
    return files;
}

ImageBuffer bind_arguments(Kernel& kernel, Settings settings, std::optional<ImageBuffer> input,
                           Size output_size, const LoadOptions& options) {
    refuse_unknown(kernel, settings);
    assign_images(kernel, input.has_value(), settings);
    ImageBuffer output = make_output(kernel.context(), settings, input, output_size);
    offer_size("", output, settings);

    const auto set_image = [&](const KernelParameter& parameter, const ImageBuffer& image) {
        refuse_unless_covered(kernel, parameter, image, output);
        kernel.set(parameter.name, image);
        offer_size(parameter.name + '_', image, settings);
    };
    for (const KernelParameter& parameter : kernel.parameters()) {
        const auto setting = settings.find(parameter.name);
        if (!is_image(parameter) || setting == settings.end()) {
            continue;
        }
        if (setting->second == output_word) {
            set_image(parameter, output);
        } else if (setting->second != input_word) {
            set_image(parameter, load_image(kernel.context(), to_path(setting->second), options));
        } else if (input) {
            set_image(parameter, *input);
        } else {
            refuse(parameter, "was given @input, but there is no input image");
        }
    }

    refuse_missing(kernel, settings);
    for (const KernelParameter& parameter : kernel.parameters()) {
        if (!is_image(parameter)) {
            kernel.set_numbers(parameter.name, numbers_for(parameter, settings.at(parameter.name)));
        }
    }
    return output;
}

}  // namespace clkit::tool

#include "binding.hpp"

#include <clkit/core/error.hpp>

#include "core/driver/type_names.hpp"
#include "core/launch/number_conversion.hpp"
#include "core/support/text.hpp"
#include "status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace clkit::tool {
namespace {

using detail::Argument;
using detail::Parameter;
using detail::Signature;
using Kind = Parameter::Kind;

constexpr std::string_view input_word = "@input";
constexpr std::string_view output_word = "@output";

/// An argument whose type is known only at run time.
struct Erased {
    Argument argument;

    friend void describe(Argument& described, const Erased& erased) { described = erased.argument; }
};

[[noreturn]] void refuse(const Parameter& parameter, const std::string& reason) {
    throw UsageError{fmt::format("The parameter '{}' {}", parameter.declaration(), reason)};
}

bool is_image(const Parameter& parameter) {
    const bool is_pointer = parameter.kind == Kind::global || parameter.kind == Kind::constant;
    return parameter.image_dimensions() == 2 ||
           (is_pointer && parameter.type == detail::element_type_of<Pixel>());
}

bool has_parameter(const Signature& signature, std::string_view name) {
    return std::ranges::find(signature.parameters, name, &Parameter::name) != signature.parameters.end();
}

bool has_value(const Settings& settings, std::string_view value) {
    return std::ranges::find(settings, value, &Settings::value_type::second) != settings.end();
}

/// The output is the last free image that the kernel may write, and the input is the first one left.
void place_images(const Signature& signature, bool has_input, Settings& settings) {
    const auto is_free = [&](const Parameter& parameter) {
        return is_image(parameter) && !settings.contains(parameter.name);
    };
    const std::vector<Parameter>& parameters = signature.parameters;
    if (!has_value(settings, output_word)) {
        const auto output = std::find_if(
            parameters.rbegin(), parameters.rend(),
            [&](const Parameter& parameter) { return is_free(parameter) && !parameter.read_only; });
        if (output == parameters.rend()) {
            throw UsageError{
                fmt::format("No parameter is left for the output, which needs a 'global float4*' or a "
                            "'write_only image2d_t': {}",
                            signature.declaration())};
        }
        settings.emplace(output->name, output_word);
    }
    if (has_input && !has_value(settings, input_word)) {
        if (const auto input = std::ranges::find_if(parameters, is_free); input != parameters.end()) {
            settings.emplace(input->name, input_word);
        }
    }
}

void refuse_unknown(const Signature& signature, const Settings& settings) {
    for (const auto& [name, value] : settings) {
        if (!has_parameter(signature, name)) {
            throw UsageError{fmt::format("There is no parameter '{}' in {}", name, signature.declaration())};
        }
    }
}

void refuse_missing(const Signature& signature, const Settings& settings) {
    std::string missing;
    for (const Parameter& parameter : signature.parameters) {
        if (parameter.kind == Kind::unsupported || (!is_image(parameter) && parameter.kind != Kind::local &&
                                                    parameter.type.scalar == detail::Scalar::none)) {
            refuse(parameter,
                   "has a type that a command line cannot give. Use numbers, vectors and images, and "
                   "declare a sampler as a constant in the source");
        }
        if (!settings.contains(parameter.name)) {
            const bool is_list = parameter.kind != Kind::value || parameter.type.lanes > 1;
            const char* const value = is_image(parameter)             ? "FILE"
                                      : parameter.kind == Kind::local ? "COUNT"
                                      : is_list                       ? "NUMBER,..."
                                                                      : "NUMBER";
            missing += fmt::format("\n  -p {}={}  for {}", parameter.name, value, parameter.declaration());
        }
    }
    if (!missing.empty()) {
        throw UsageError{fmt::format("The kernel '{}' is missing:{}", signature.name, missing)};
    }
}

void offer_size(const std::string& prefix, const ImageBuffer& image, Settings& settings) {
    settings.emplace(prefix + "width", std::to_string(image.width()));
    settings.emplace(prefix + "height", std::to_string(image.height()));
}

/// A pointer has no bounds, so a kernel that takes such an image for the output's size would read past it.
void refuse_unless_covered(const Signature& signature, const Parameter& parameter, const ImageBuffer& image,
                           const ImageBuffer& output) {
    const std::string width = parameter.name + "_width";
    if (parameter.kind != Kind::image && image.pixels().size() < output.pixels().size() &&
        !has_parameter(signature, width)) {
        refuse(parameter, fmt::format("has an image of {}x{}, which is smaller than the output of {}x{}. "
                                      "Resize it, make it an image2d_t, or take its size as 'int {}'",
                                      image.width(), image.height(), output.width(), output.height(), width));
    }
}

/// Whole elements of the parameter's type, laid out as the device has them.
std::vector<std::byte> to_elements(const Parameter& parameter, std::vector<std::string_view> numbers) {
    const detail::ElementType& type = parameter.type;
    if (parameter.kind == Kind::value && numbers.size() == 1) {
        numbers.resize(type.lanes, std::string_view{numbers.front()});
    }
    if (parameter.kind == Kind::value ? numbers.size() != type.lanes : numbers.size() % type.lanes != 0) {
        refuse(parameter,
               fmt::format("takes {}{}{}, but was given {}", type.lanes,
                           type.lanes == 1 ? " number" : " numbers",
                           parameter.kind == Kind::value ? "" : " for each element", numbers.size()));
    }
    const std::size_t lane_size = type.size / std::bit_ceil(type.lanes);
    std::vector<std::byte> bytes(numbers.size() / type.lanes * type.size);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const std::optional<detail::Number> number = parse_number(numbers[index]);
        const auto lane = number ? detail::convert(*number, type.scalar) : std::nullopt;
        if (!lane) {
            refuse(parameter,
                   fmt::format("cannot hold '{}'{}", numbers[index], number ? "" : ", which is no number"));
        }
        std::memcpy(&bytes[index / type.lanes * type.size + index % type.lanes * lane_size],
                    lane->bytes.data(), lane_size);
    }
    return bytes;
}

void set_numbers(Kernel& kernel, const Parameter& parameter, std::string_view text) {
    if (parameter.kind == Kind::local) {
        const detail::Number number = parse_number(text).value_or(detail::Number{});
        const auto* count = std::get_if<std::int64_t>(&number);
        if (count == nullptr || *count < 1 || parameter.type.size == 0) {
            refuse(parameter,
                   fmt::format("takes a count of elements of a known type, but was given '{}'", text));
        }
        kernel.set(parameter.name, Erased{{.kind = Argument::Kind::local,
                                           .type = parameter.type,
                                           .count = static_cast<std::size_t>(*count)}});
        return;
    }
    const std::vector<std::byte> bytes = to_elements(parameter, split(text, ','));
    if (parameter.kind == Kind::value) {
        kernel.set(parameter.name, RawBytes{bytes.data(), bytes.size()});
        return;
    }
    const Buffer<std::byte> table{kernel.context(), bytes};
    Erased erased{detail::make_argument(table)};
    erased.argument.type = parameter.type;
    kernel.set(parameter.name, erased);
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

std::vector<std::filesystem::path> image_files(const Signature& signature, const Settings& settings) {
    std::vector<std::filesystem::path> files;
    for (const Parameter& parameter : signature.parameters) {
        if (const auto setting = settings.find(parameter.name);
            is_image(parameter) && setting != settings.end()) {
            files.push_back(detail::to_path(setting->second));
        }
    }
    return files;
}

ImageBuffer bind_arguments(Kernel& kernel, const Signature& signature, Settings settings,
                           std::optional<ImageBuffer> input, Size output_size, const LoadOptions& options) {
    refuse_unknown(signature, settings);
    place_images(signature, input.has_value(), settings);
    ImageBuffer output = make_output(kernel.context(), settings, input, output_size);
    offer_size("", output, settings);

    const auto set_image = [&](const Parameter& parameter, const ImageBuffer& image) {
        refuse_unless_covered(signature, parameter, image, output);
        kernel.set(parameter.name, image);
        offer_size(parameter.name + '_', image, settings);
    };
    for (const Parameter& parameter : signature.parameters) {
        const auto setting = settings.find(parameter.name);
        if (!is_image(parameter) || setting == settings.end()) {
            continue;
        }
        if (setting->second == output_word) {
            set_image(parameter, output);
        } else if (setting->second != input_word) {
            set_image(parameter, load_image(kernel.context(), detail::to_path(setting->second), options));
        } else if (input) {
            set_image(parameter, *input);
        } else {
            refuse(parameter, "was given @input, but there is no input image");
        }
    }

    refuse_missing(signature, settings);
    for (const Parameter& parameter : signature.parameters) {
        if (!is_image(parameter)) {
            set_numbers(kernel, parameter, settings.at(parameter.name));
        }
    }
    return output;
}

}  // namespace clkit::tool

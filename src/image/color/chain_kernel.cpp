#include "image/color/chain_kernel.hpp"

#include "core/builtin/tuning.hpp"
#include "core/runtime/upload.hpp"
#include "core/source/source_file.hpp"
#include "image/common/filter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

namespace clkit::detail {
namespace {

/// With the other arguments, these fit the 1024 bytes that every device allows.
constexpr std::size_t max_parameters_by_value = 224;

std::ptrdiff_t count_lines(std::string_view text) {
    return std::ranges::count(text, '\n') + 1;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
}

/// Depends on the steps, and never on their parameters' values.
class ChainSource {
public:
    explicit ChainSource(std::span<const PixelStep> steps) {
        std::string calls;
        std::size_t next_parameter = 0;
        for (const PixelStep& step : steps) {
            std::string arguments;
            for (std::size_t count = 0; count < step.parameters.size(); ++count) {
                arguments += ", CLKIT_PARAMETER(" + std::to_string(next_parameter++) + ')';
            }
            calls += step.is_expression ? "CLKIT_EVALUATE(" + add_function(step) + "(rgba, coordinates"
                                        : "pixels = clkit_" + step.text + "(pixels";
            calls += arguments + (step.is_expression ? "))\n" : ");\n");
        }
        text_ +=
            "CLKIT_INLINE Pixels clkit_steps(Pixels pixels, size_t index, int2 size, CLKIT_PARAMETERS) {\n" +
            calls + "return pixels;\n}\n";
    }

    /// @throws BuildError in terms of the user's expressions.
    [[nodiscard]] Kernel build(const Context& context, BuildOptions options) const {
        if (!expressions_.empty()) {
            // Otherwise `rgb * 0.5` is an error, but only on devices that have doubles.
            options.flag("-cl-single-precision-constant");
        }
        try {
            return generated_kernel(context, text_, "apply_chain", options);
        } catch (const BuildError& error) {
            if (expressions_.empty()) {
                throw;
            }
            std::vector<std::string> quoted;
            std::string log{error.log()};
            for (const Expression& expression : expressions_) {
                const std::string name = fmt::format("<expression {}>", quoted.size() + 1);
                quoted.push_back(fmt::format("{} '{}'", name, expression.text));
                // One line more, where the compiler notices that something is missing.
                for (std::ptrdiff_t line = 0; line <= count_lines(expression.text); ++line) {
                    replace_all(log,
                                fmt::format("{}:{}:", generated_source_name, expression.first_line + line),
                                fmt::format("{}:{}:", name, line + 1));
                }
            }
            throw BuildError{
                fmt::format("Cannot build {} for {}", fmt::join(quoted, " and "), context.device().name()),
                log, error.code()};
        }
    }

private:
    struct Expression {
        std::string_view text;
        std::ptrdiff_t first_line;
    };

    /// Returns its name. The user's text gets lines of its own, so that the compiler counts columns as they
    /// do.
    std::string add_function(const PixelStep& step) {
        std::string function = "clkit_expression_" + std::to_string(expressions_.size());
        text_ += "CLKIT_INLINE float4 " + function + "(float4 clkit_rgba, int4 clkit_coordinates";
        for (const NamedValue& parameter : step.parameters) {
            text_ += ", const float " + parameter.name;
        }
        text_ += ") {\n";
        for (const auto& [type, name, value] : expression_variables) {
            text_.append("const ").append(type).append(" ").append(name).append(" = ").append(value).append(
                ";\n");
        }
        text_ += "return clkit_from_float_float3_or_float4(a,\n";
        expressions_.push_back({step.text, count_lines(text_)});
        text_ += step.text + "\n); }\n";
        return function;
    }

    std::string text_ = "#include \"image/color/chain.cl\"\n";
    std::vector<Expression> expressions_;
};

std::vector<float> values_of(std::span<const PixelStep> steps) {
    std::vector<float> values;
    for (const PixelStep& step : steps) {
        for (const NamedValue& parameter : step.parameters) {
            values.push_back(parameter.value);
        }
    }
    // A struct cannot be empty.
    values.resize(std::max<std::size_t>(values.size(), 1));
    return values;
}

}  // namespace

void apply_steps(std::span<const PixelStep> steps, const ImageBuffer& source, ImageBuffer& destination) {
    const std::string_view function =
        steps.size() == 1 && !steps[0].is_expression ? std::string_view{steps[0].text} : "PixelChain::apply";
    const OperandChecks require{function, destination.context()};
    require.same_size(image_operand("source", source), image_operand("destination", destination));
    const FilterImages images = checked_images(require, source, destination);
    const std::vector<float> values = values_of(steps);
    const bool by_value = values.size() <= max_parameters_by_value;
    const PixelRunShape shape = tuned(images.context(), defaults(images.context()).color.steps);
    const Kernel kernel = ChainSource{steps}.build(
        images.context(), shape.options()
                              .define("PARAMETER_COUNT", static_cast<int>(values.size()))
                              .define("PARAMETERS_BY_VALUE", by_value));
    const auto launch = [&](const auto& parameters) {
        kernel(shape.covering(images.source.size()), images.source, images.destination, images.size,
               parameters);
    };
    if (by_value) {
        launch(RawBytes{values.data(), values.size() * sizeof(float)});
    } else {
        launch(upload<float>(images.context(), values));
    }
    destination.inherit_metadata(source);
}

}  // namespace clkit::detail

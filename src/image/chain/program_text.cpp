#include "image/chain/program_text.hpp"

#include "core/source/source_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clkit::detail {
namespace {

std::ptrdiff_t count_lines(std::string_view text) {
    return std::ranges::count(text, '\n') + 1;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
}

}  // namespace

void ProgramText::append_expression(std::string_view expression) {
    text_ += '\n';
    expressions_.push_back({expression, count_lines(text_)});
    text_.append(expression).append("\n");
}

Kernel ProgramText::build(const Context& context, std::string_view kernel) const {
    BuildOptions options;
    if (!expressions_.empty()) {
        // Otherwise `rgb * 0.5` is an error, but only on devices that have doubles.
        options.flag("-cl-single-precision-constant");
    }
    try {
        return generated_kernel(context, text_, kernel, options);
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
                replace_all(log, fmt::format("{}:{}:", generated_source_name, expression.first_line + line),
                            fmt::format("{}:{}:", name, line + 1));
            }
        }
        throw BuildError{
            fmt::format("Cannot build {} for {}", fmt::join(quoted, " and "), context.device().name()), log,
            error.code()};
    }
}

}  // namespace clkit::detail

#include "core/builtin/program_text.hpp"

#include "core/source/source_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr std::string_view preamble_kind = "preamble";

std::ptrdiff_t count_lines(std::string_view text) {
    return std::ranges::count(text, '\n') + 1;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
}

}  // namespace

void ProgramText::append_expression(std::string_view expression, std::string_view kind) {
    text_ += '\n';
    passages_.push_back({expression, kind, count_of(kind) + 1, count_lines(text_)});
    text_.append(expression).append("\n");
}

void ProgramText::append_preamble(std::string_view source) {
    if (!source.empty() && std::ranges::count(passages_, source, &Passage::text) == 0) {
        append_expression(source, preamble_kind);
    }
}

std::size_t ProgramText::count_of(std::string_view kind) const noexcept {
    return static_cast<std::size_t>(std::ranges::count(passages_, kind, &Passage::kind));
}

Kernel ProgramText::build(const Context& context, std::string_view kernel,
                          const BuildOptions& options) const {
    try {
        return generated_kernel(context, text_, kernel, options);
    } catch (const BuildError& error) {
        if (passages_.empty()) {
            throw;
        }
        std::vector<std::string> quoted;
        std::string log{error.log()};
        for (const Passage& passage : passages_) {
            const std::string name = fmt::format("<{} {}>", passage.kind, passage.number);
            if (passage.kind != preamble_kind) {
                quoted.push_back(fmt::format("{} '{}'", name, passage.text));
            }
            // One line more, where the compiler notices that something is missing.
            for (std::ptrdiff_t line = 0; line <= count_lines(passage.text); ++line) {
                replace_all(log, fmt::format("{}:{}:", generated_source_name, passage.first_line + line),
                            fmt::format("{}:{}:", name, line + 1));
            }
        }
        throw BuildError{
            fmt::format("Cannot build {} for {}", fmt::join(quoted, " and "), context.device().name()), log,
            error.code()};
    }
}

}  // namespace clkit::detail

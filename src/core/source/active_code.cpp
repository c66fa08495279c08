#include "core/source/active_code.hpp"

#include "core/source/compiler_flags.hpp"
#include "core/source/macro_expansion.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace clkit::detail {
namespace {

bool starts_branch(const SourceLine& line) {
    return line.opens_conditional() || line.continues_conditional();
}

bool changes_macro(const SourceLine& line) {
    return line.directive == "define" || line.directive == "undef";
}

bool hides_macros(const SourceLine& line) {
    return line.directive.starts_with("include") || line.directive == "import" ||
           (line.directive == "pragma" && line.operand.starts_with("pop_macro"));
}

/// Expands the code between two changes of the macros in one piece, since a call may span lines.
class ActiveCodeReader {
public:
    explicit ActiveCodeReader(std::string_view flags) {
        for (const CompilerFlag& flag : split_flags(flags)) {
            is_known_ = is_known_ && flag.kind != CompilerFlag::Kind::forced_include;
            if (flag.kind == CompilerFlag::Kind::define) {
                macros_[flag.name] = fmt::format("{} {}", flag.parameters, flag.value);
            }
        }
    }

    void follow(const SourceLine& line) {
        is_known_ = is_known_ && !hides_macros(line);
        if (changes_macro(line)) {
            expand_pending();
            const std::string name{leading_identifier(line.operand)};
            macros_.erase(name);
            if (line.directive == "define") {
                macros_[name] = line.operand.substr(name.size());
            }
        } else if (!line.code.starts_with('#')) {
            pending_.append(line.code) += ' ';
        }
    }

    std::vector<std::string> finish() {
        expand_pending();
        return is_known_ ? std::move(tokens_) : std::vector<std::string>{};
    }

private:
    void expand_pending() {
        constexpr std::size_t max_bytes = std::size_t{64} << 20;
        const auto lookup = [&](const std::string& name) -> std::optional<std::string_view> {
            const auto found = macros_.find(name);
            return found != macros_.end() ? std::optional<std::string_view>{found->second} : std::nullopt;
        };
        if (is_known_) {
            // The last token tells a failure from code that expands to nothing.
            MacroTokens expanded = expand_macros(pending_ + ';', lookup, max_bytes);
            is_known_ = !expanded.empty();
            for (std::size_t at = 0; at + 1 < expanded.size(); ++at) {
                tokens_.push_back(std::move(expanded[at].text));
            }
        }
        pending_.clear();
    }

    std::map<std::string, std::string> macros_;
    std::string pending_;
    std::vector<std::string> tokens_;
    bool is_known_ = true;
};

}  // namespace

std::size_t count_branches(std::span<const SourceLine> lines) {
    return static_cast<std::size_t>(std::ranges::count_if(lines, starts_branch));
}

std::string branch_probe_source(std::span<const SourceLine> lines) {
    std::string source = fmt::format(
        "__kernel void clkit_probe(__global uint* clkit_taken) {{\n"
        "for (int clkit_at = 0; clkit_at < {}; ++clkit_at) clkit_taken[clkit_at] = 0;\n",
        count_branches(lines));
    std::size_t branch = 0;
    for (const SourceLine& line : lines) {
        if (starts_branch(line) || line.closes_conditional() || changes_macro(line)) {
            source += fmt::format("#{} {}\n", line.directive, line.operand);
        }
        if (starts_branch(line)) {
            source += fmt::format("clkit_taken[{}] = 1;\n", branch++);
        }
    }
    return source + "}\n";
}

std::vector<std::string> active_code(std::span<const SourceLine> lines, std::span<const std::uint32_t> taken,
                                     std::string_view flags) {
    if (taken.size() != count_branches(lines)) {
        return {};
    }
    ActiveCodeReader reader{flags};
    std::vector<bool> open_branches;
    std::size_t branch = 0;
    for (const SourceLine& line : lines) {
        if ((line.continues_conditional() || line.closes_conditional()) && !open_branches.empty()) {
            open_branches.pop_back();
        }
        if (starts_branch(line)) {
            open_branches.push_back(taken[branch++] != 0);
        } else if (open_branches.empty() || open_branches.back()) {
            reader.follow(line);
        }
    }
    return reader.finish();
}

}  // namespace clkit::detail

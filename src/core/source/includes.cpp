#include "core/source/includes.hpp"

#include <clkit/core/error.hpp>

#include "core/source/compiler_flags.hpp"
#include "core/source/macro_history.hpp"
#include "core/source/source_lines.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace clkit::detail {
namespace {

constexpr std::size_t max_include_depth = 200;

/// The name in `"name"` or `<name>`. Empty for any other text.
std::string_view delimited_name(std::string_view operand) {
    const bool is_delimited = operand.size() > 2 && ((operand.starts_with('"') && operand.ends_with('"')) ||
                                                     (operand.starts_with('<') && operand.ends_with('>')));
    return is_delimited ? operand.substr(1, operand.size() - 2) : "";
}

bool is_unsupported_include(const SourceLine& line) {
    return line.directive == "include_next" || line.directive == "import" || line.directive == "embed" ||
           line.operand.find("__has_include_next") != std::string::npos;
}

/// What one pass over the files learns, and the next one needs from its start.
struct Findings {
    MacroUse macros;
    /// The `-D` flags whose whole text names a file.
    std::set<std::string> file_macros;

    friend bool operator==(const Findings&, const Findings&) = default;
};

/// The lines point into the text, so this stays where it was made.
struct ParsedFile : SourceFile {
    explicit ParsedFile(SourceFile file)
        : SourceFile{std::move(file)},
          lines{split_lines(text)},
          own_guard{guard_macro(lines)},
          has_pragma_once{std::ranges::any_of(lines, &SourceLine::is_pragma_once)} {}
    ParsedFile(const ParsedFile&) = delete;
    ParsedFile& operator=(const ParsedFile&) = delete;

    std::vector<SourceLine> lines;
    std::string own_guard;
    bool has_pragma_once;
};

class Expander {
public:
    Expander(std::span<const std::filesystem::path> folders, std::span<const CompilerFlag> flags,
             Findings& findings, ExpandedSource& output)
        : folders_{folders.begin(), folders.end()},
          flags_{flags},
          findings_{findings},
          history_{findings.macros},
          output_{output} {
        for (const CompilerFlag& flag : flags) {
            if (flag.kind == CompilerFlag::Kind::include_folder) {
                folders_.push_back(to_path(flag.value));
            } else if (flag.kind == CompilerFlag::Kind::define) {
                predefine(flag.name, fmt::format("{} {}", flag.parameters, flag.value));
            } else if (flag.kind == CompilerFlag::Kind::forced_include) {
                output.leave_include();
            }
        }
        for (const SourceLine& line : split_lines(output.text())) {
            if (const std::string name{leading_identifier(line.operand)}; line.directive == "define") {
                predefine(name, std::string_view{line.operand}.substr(name.size()));
                options_macros_.insert(name);
            }
        }
    }

    void expand_program(const ParsedFile& root) {
        for (const CompilerFlag& flag : flags_) {
            if (moves_into_text(flag)) {
                const std::string quote = findings_.file_macros.contains(flag.name) ? "\"" : "";
                output_.append(fmt::format("#undef {0}\n#define {0}{1} {2}{3}{2}\n", flag.name,
                                           flag.parameters, quote, flag.value));
            }
        }
        expand(root, true);
        for (const CompilerFlag& flag : flags_) {
            // PoCL refuses a folder with a space, so the driver gets folders only if it may need them.
            if (flag.kind == CompilerFlag::Kind::include_folder ? output_.leaves_includes()
                                                                : !moves_into_text(flag)) {
                output_.add_flag(flag.spelling);
            }
        }
    }

private:
    struct Search {
        const ParsedFile* file = nullptr;
        bool exists = false;
        std::string failure;
    };

    /// Drivers treat a flag's quotes in different ways, and must see the text that was expanded here.
    [[nodiscard]] bool moves_into_text(const CompilerFlag& flag) const {
        return flag.kind == CompilerFlag::Kind::define && findings_.macros.consulted.contains(flag.name) &&
               !options_macros_.contains(flag.name);
    }

    /// `is_certain`: no condition can keep the compiler from reaching this file.
    void expand(const ParsedFile& file, bool is_certain) {
        // `#pragma once` means nothing in inlined text, so such a file gets a guard.
        const std::string guard = file.has_pragma_once ? guard_for(file) : file.own_guard;
        const bool is_open =
            std::ranges::find(open_files_, file.identity, &SourceFile::identity) != open_files_.end();
        if (!guard.empty() &&
            ((is_open && !undefined_macros_.contains(guard)) || certain_guards_.contains(guard))) {
            return;
        }
        if (is_open && computed_depth_ > 0 && file.origin == SourceFile::Origin::disk) {
            // Macros that iterate over a file end such a cycle by a condition, which takes the compiler.
            output_.leave_include();
            return output_.append(fmt::format("#include \"{}\"\n", file.identity));
        }
        if (is_open || open_files_.size() > max_include_depth) {
            return report(is_open
                              ? cycle_message(file)
                              : fmt::format("Includes nest deeper than the limit of {}", max_include_depth));
        }
        if (is_certain && !guard.empty()) {
            certain_guards_.insert(guard);
        }

        if (file.has_pragma_once) {
            output_.append(fmt::format("#ifndef {}\n#define {}\n", guard, guard));
            history_.enter_branch();
        }
        open_files_.push_back(&file);
        // A guard that may be defined already is a condition like any other.
        const bool guard_is_passed = !file.own_guard.empty() && !macros_.contains(file.own_guard);
        expand_lines(file, is_certain, guard_is_passed ? 1 : 0);
        open_files_.pop_back();
        if (file.has_pragma_once) {
            output_.append("#endif\n");
            history_.leave_branch();
        }
    }

    void expand_lines(const ParsedFile& file, bool is_certain, int guard_depth) {
        int depth = 0;
        bool has_added_lines = false;
        bool lost_position = true;
        for (const SourceLine& line : file.lines) {
            if (lost_position) {
                output_.continue_at(file.name, line.number);
            }
            if (line.ends_in_comment) {
                // It would run on into the including file.
                return close_and_report(depth, file, line);
            }
            depth += (line.opens_conditional() ? 1 : 0) - (line.closes_conditional() ? 1 : 0);
            note_macro(line);
            const std::string markers = history_.follow(line);
            if (line.directive == "include") {
                include(line, file, is_certain && depth <= guard_depth);
            } else {
                copy(line, file);
                output_.append(markers);
            }
            const bool adds_lines = line.directive == "include" || !markers.empty();
            has_added_lines = has_added_lines || adds_lines;
            // The compiler skips the `#line` directives inside a branch that it does not take.
            lost_position = adds_lines || line.is_pragma_once() ||
                            (has_added_lines && (line.continues_conditional() || line.closes_conditional()));
            if (output_.text().size() > max_source_bytes) {
                throw BuildError{
                    fmt::format("Cannot build {}: with its includes it exceeds the limit of {} bytes",
                                open_files_.front()->name, max_source_bytes)};
            }
        }
    }

    /// Ends a file that has an unterminated comment, with the conditionals that are open at that line.
    void close_and_report(int depth, const SourceFile& file, const SourceLine& line) {
        for (; depth > 0; --depth) {
            output_.append("#endif\n");
            history_.leave_branch();
        }
        output_.continue_at(file.name, line.number);
        report("unterminated /* comment");
    }

    void predefine(const std::string& name, std::string_view text) {
        macros_.insert(name);
        history_.predefine(name, text);
    }

    void note_macro(const SourceLine& line) {
        const std::string_view macro = leading_identifier(line.operand);
        if (line.directive == "define") {
            macros_.emplace(macro);
        } else if (line.directive == "undef") {
            certain_guards_.erase(std::string{macro});
            undefined_macros_.emplace(macro);
        }
    }

    /// For any line but an `#include`.
    void copy(const SourceLine& line, const SourceFile& file) {
        if (is_unsupported_include(line)) {
            output_.leave_include();
        }
        if ((line.directive == "if" || line.directive == "elif") &&
            history_.may_reach(line.operand, has_include_operator)) {
            const std::string line_ends(std::ranges::count(line.text, '\n'), '\n');
            output_.append(fmt::format("#{} {}{}", line.directive, answered(line.operand, file), line_ends));
        } else if (!line.is_pragma_once()) {
            output_.append(line.text);
        }
    }

    /// A condition with 1 or 0 for each `__has_include`.
    std::string answered(const std::string& condition, const SourceFile& file) {
        std::vector<std::string> cases;
        for (const PossibleExpansion& expansion : history_.expansions(condition)) {
            cases.push_back(fmt::format("({} && ({}))", expansion.condition,
                                        with_answers(expansion.tokens, file).value_or(condition)));
        }
        return fmt::to_string(fmt::join(cases, " || "));
    }

    /// Nothing if the compiler should see the condition as it was written, perhaps to report what is wrong.
    std::optional<std::string> with_answers(const MacroTokens& tokens, const SourceFile& file) {
        std::string text;
        bool has_answered = false;
        for (auto token = tokens.begin(); token != tokens.end(); ++token) {
            if (token->text != has_include_operator || token + 1 == tokens.end() || token[1].text != "(") {
                text += token->text + ' ';
                continue;
            }
            const auto first = token + 2;
            token = std::ranges::find(first, tokens.end(), ")", &MacroToken::text);
            const std::string operand = spelling_of({first, token});
            const std::string name = file_named_by(operand);
            const bool exists = !name.empty() && search(name, file).exists;
            const bool is_left = !exists && may_depend_on_driver(operand);
            if (token == tokens.end() || (name.empty() && !is_left)) {
                return std::nullopt;
            }
            if (is_left) {
                output_.leave_include();
                text += fmt::format("{}({}) ", has_include_operator, operand);
            } else {
                text += exists ? "1 " : "0 ";
                has_answered = true;
            }
        }
        return has_answered ? std::optional{text} : std::nullopt;
    }

    /// Empty if an expanded operand names no file.
    std::string file_named_by(std::string_view operand) {
        if (const std::string_view name = delimited_name(operand); !name.empty()) {
            return std::string{name};
        }
        // In -DHEADER="a.h", the quotes are read as the flag's own.
        for (const CompilerFlag& flag : flags_) {
            if (flag.is_quoted && moves_into_text(flag) && spelling_of(macro_tokens(flag.value)) == operand) {
                findings_.file_macros.insert(flag.name);
                return flag.value;
            }
        }
        return {};
    }

    /// An operand may use the compiler's own macros, such as `__FILE__`, or those of text that stays unseen.
    [[nodiscard]] bool may_depend_on_driver(std::string_view operand) const {
        return output_.leaves_includes() || operand.find("__") != std::string_view::npos;
    }

    void include(const SourceLine& line, const SourceFile& includer, bool is_certain) {
        if (const std::string_view name = delimited_name(line.operand); !name.empty()) {
            const Search& found = search(std::string{name}, includer);
            return found.file != nullptr ? expand(*found.file, is_certain) : report(found.failure);
        }
        ++computed_depth_;
        include_computed(line, includer, is_certain);
        --computed_depth_;
    }

    /// `#include MACRO` becomes a conditional with a branch for each thing that the macro may expand to.
    void include_computed(const SourceLine& line, const SourceFile& includer, bool is_certain) {
        std::map<std::string, std::vector<std::string>> conditions;
        for (const PossibleExpansion& expansion : history_.expansions(line.operand)) {
            conditions[spelling_of(expansion.tokens)].push_back(expansion.condition);
        }
        const auto search_for = [&](const std::string& operand) {
            const std::string name = file_named_by(operand);
            return !name.empty() ? search(name, includer)
                                 : Search{.failure = fmt::format(
                                              "#include {} needs a name in quotes or angle brackets, but "
                                              "expands to '{}'",
                                              line.operand, operand)};
        };
        // A branch with an error does not lead past this line.
        const auto passable_branches = std::ranges::count_if(conditions, [&](const auto& branch) {
            return search_for(branch.first).exists || may_depend_on_driver(branch.first);
        });

        std::string_view directive = "if";
        for (const auto& [operand, tests] : conditions) {
            output_.append(
                fmt::format("#{} {}\n", std::exchange(directive, "elif"), fmt::join(tests, " || ")));
            output_.continue_at(includer.name, line.number);
            history_.enter_branch();
            if (const Search found = search_for(operand); found.file != nullptr) {
                expand(*found.file, is_certain && passable_branches == 1);
            } else if (!found.exists && may_depend_on_driver(operand)) {
                output_.leave_include();
                output_.append(line.text);
            } else {
                report(found.failure);
            }
            history_.leave_branch();
        }
        output_.append("#endif\n");
    }

    const Search& search(const std::string& name, const SourceFile& includer) {
        const auto [entry, is_new] = searches_.try_emplace({&includer, name});
        if (is_new) {
            IncludeSearch found = find_include(name, includer, folders_);
            entry->second = {nullptr, found.exists, std::move(found.failure)};
            if (found.file) {
                const std::pair key{found.file->identity, found.file->path.parent_path().lexically_normal()};
                entry->second.file = &files_.try_emplace(key, std::move(*found.file)).first->second;
            }
        }
        return entry->second;
    }

    void report(std::string_view message) {
        output_.append(fmt::format("#error {}\n", string_literal(message)));
    }

    std::string guard_for(const SourceFile& file) {
        return fmt::format("CLKIT_ONCE_{}",
                           once_numbers_.try_emplace(file.identity, once_numbers_.size()).first->second);
    }

    [[nodiscard]] std::string cycle_message(const SourceFile& repeated) const {
        std::string message = "Include cycle: ";
        const auto first = std::ranges::find(open_files_, repeated.identity, &SourceFile::identity);
        for (const SourceFile* file : std::span{first, open_files_.end()}) {
            message += file->name + " -> ";
        }
        return message + repeated.name + ". Remove one of the includes, or add #pragma once";
    }

    std::vector<std::filesystem::path> folders_;
    std::span<const CompilerFlag> flags_;
    Findings& findings_;
    MacroHistory history_;
    ExpandedSource& output_;
    /// By identity, and by folder, since a link's own includes are searched beside the link.
    std::map<std::pair<std::string, std::filesystem::path>, ParsedFile> files_;
    /// By includer and name. With these, headers that multiply reach the limit without touching the disk.
    std::map<std::pair<const SourceFile*, std::string>, Search> searches_;
    std::vector<const SourceFile*> open_files_;
    /// How many of the open files were named by macros.
    int computed_depth_ = 0;
    /// Guards that are surely defined by now. Skipping their files keeps shared headers from multiplying.
    std::set<std::string> certain_guards_;
    /// Every macro that may be defined by now.
    std::set<std::string> macros_;
    /// The macros that the text starts with, which replace those of flags.
    std::set<std::string> options_macros_;
    /// Every macro that an `#undef` may have removed by now.
    std::set<std::string> undefined_macros_;
    std::map<std::string, std::size_t> once_numbers_;
};

}  // namespace

void expand_includes(const SourceFile& root, std::span<const std::filesystem::path> folders,
                     ExpandedSource& output, std::string_view flags) {
    const std::vector<CompilerFlag> split = split_flags(flags);
    const ParsedFile parsed{root};
    const ExpandedSource start = output;
    // One pass is enough unless macros name files.
    Findings findings;
    Findings earlier;
    do {
        earlier = findings;
        output = start;
        Expander{folders, split, findings, output}.expand_program(parsed);
    } while (findings != earlier);
}

}  // namespace clkit::detail

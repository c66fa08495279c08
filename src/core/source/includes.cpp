#include "core/source/includes.hpp"

#include <clkit/core/error.hpp>

#include "core/source/source_lines.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace clkit::detail {
namespace {

constexpr std::size_t max_include_depth = 200;

/// The name in `#include "name"` or `#include <name>`. Empty for any other line.
std::string_view included_name(const SourceLine& line) {
    const std::string_view operand = line.operand;
    const bool is_delimited = operand.size() > 2 && ((operand.starts_with('"') && operand.ends_with('"')) ||
                                                     (operand.starts_with('<') && operand.ends_with('>')));
    return line.directive == "include" && is_delimited ? operand.substr(1, operand.size() - 2) : "";
}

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
    Expander(std::span<const std::filesystem::path> folders, ExpandedSource& output)
        : folders_{folders}, output_{output} {
        for (const SourceLine& line : split_lines(output.text())) {
            note_macro(line);
        }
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
        }
        open_files_.push_back(&file);
        // A guard that may be defined already is a condition like any other.
        const bool guard_is_passed = !file.own_guard.empty() && !macros_.contains(file.own_guard);
        expand_lines(file, is_certain, guard_is_passed ? 1 : 0);
        open_files_.pop_back();
        if (file.has_pragma_once) {
            output_.append("#endif\n");
        }
    }

private:
    struct Search {
        const ParsedFile* file = nullptr;
        std::string failure;
    };

    void expand_lines(const ParsedFile& file, bool is_certain, int guard_depth) {
        int depth = 0;
        bool has_included = false;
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
            if (const std::string_view name = included_name(line); !name.empty()) {
                include(name, file, is_certain && depth <= guard_depth);
                has_included = lost_position = true;
            } else {
                if (line.directive.starts_with("include") ||
                    line.operand.find("__has_include") != std::string::npos) {
                    output_.leave_include();
                }
                output_.append(line.is_pragma_once() ? "" : line.text);
                // The compiler skips the `#line` directives inside a branch that it does not take.
                lost_position = line.is_pragma_once() ||
                                (has_included && (line.continues_conditional() || line.closes_conditional()));
            }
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
        }
        output_.continue_at(file.name, line.number);
        report("unterminated /* comment");
    }

    void note_macro(const SourceLine& line) {
        const std::string_view macro{line.operand.begin(),
                                     std::ranges::find_if_not(line.operand, is_identifier_character)};
        if (line.directive == "define") {
            macros_.emplace(macro);
        } else if (line.directive == "undef") {
            certain_guards_.erase(std::string{macro});
            undefined_macros_.emplace(macro);
        }
    }

    void include(std::string_view name, const SourceFile& includer, bool is_certain) {
        const auto [entry, is_new] = searches_.try_emplace({&includer, name});
        Search& search = entry->second;
        if (is_new) {
            try {
                SourceFile file = find_include(name, includer, folders_);
                const std::pair key{file.identity, file.path.parent_path().lexically_normal()};
                search.file = &files_.try_emplace(key, std::move(file)).first->second;
            } catch (const BuildError& error) {
                search.failure = error.what();
            }
        }
        return search.file != nullptr ? expand(*search.file, is_certain) : report(search.failure);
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

    std::span<const std::filesystem::path> folders_;
    ExpandedSource& output_;
    /// By identity, and by folder, since a link's own includes are searched beside the link.
    std::map<std::pair<std::string, std::filesystem::path>, ParsedFile> files_;
    /// By includer and name. With these, headers that multiply reach the limit without touching the disk.
    std::map<std::pair<const SourceFile*, std::string_view>, Search> searches_;
    std::vector<const SourceFile*> open_files_;
    /// Guards that are surely defined by now. Skipping their files keeps shared headers from multiplying.
    std::set<std::string> certain_guards_;
    /// Every macro that may be defined by now.
    std::set<std::string> macros_;
    /// Every macro that an `#undef` may have removed by now.
    std::set<std::string> undefined_macros_;
    std::map<std::string, std::size_t> once_numbers_;
};

}  // namespace

void expand_includes(const SourceFile& root, std::span<const std::filesystem::path> folders,
                     ExpandedSource& output) {
    Expander{folders, output}.expand(ParsedFile{root}, true);
}

}  // namespace clkit::detail

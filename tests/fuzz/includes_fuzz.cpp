// Up to four files that include each other. A small preprocessor must get the same lines, at the same
// locations, from the expanded text as it does by following the includes itself.
#include "fuzz.hpp"

#include "core/source/includes.hpp"
#include "core/source/source_lines.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

namespace {

using namespace clkit::detail;

constexpr char file_separator = '\x01';
constexpr int max_depth = 8;
/// The expansion grows with the fourth power of this.
constexpr int max_includes_in_a_file = 4;

/// The bytes from here on stand for whole lines, so that small mutations give meaningful programs.
constexpr unsigned first_shorthand = 0x80;
constexpr std::array shorthands{"#include \"0\"\n", "#include \"1\"\n",  "#include <2>\n", "#include \"3\"\n",
                                "#ifdef A\n",       "#ifdef B\n",        "#ifndef A\n",    "#ifndef B\n",
                                "#ifndef C\n",      "#if !defined(C)\n", "#define A\n",    "#define B\n",
                                "#define C 1\n",    "#undef A\n",        "#undef B\n",     "#undef C\n",
                                "#else\n",          "#endif\n",          "#pragma once\n", "code\n"};

/// Texts by name.
using Files = std::map<std::string, std::string>;

/// The input uses what the small preprocessor does not know.
struct NotComparable {};

/// A compiler would stop here.
struct Diagnostic {
    std::string message;
};

std::string spelled_out(std::string_view input) {
    std::string text;
    for (const char byte : input) {
        const unsigned index = static_cast<unsigned char>(byte) - first_shorthand;
        text += index < shorthands.size() ? std::string{shorthands[index]} : std::string(1, byte);
    }
    return text;
}

std::string macro_in(std::string_view operand) {
    if (operand.empty() || operand[0] < 'A' || operand[0] > 'Z') {
        throw NotComparable{};
    }
    return std::string{operand.substr(0, operand.find(' '))};
}

/// Refuses conditionals that do not pair up within the file, and a `#pragma once` that does not come first.
void require_plain(const std::vector<SourceLine>& lines) {
    int depth = 0;
    for (const SourceLine& line : lines) {
        depth += line.opens_conditional() ? 1 : 0;
        const bool is_stray = depth == 0 && (line.continues_conditional() || line.closes_conditional());
        if (is_stray || line.directive == "line" || (line.is_pragma_once() && line.number != 1)) {
            throw NotComparable{};
        }
        depth -= line.closes_conditional() ? 1 : 0;
    }
    if (depth != 0) {
        throw NotComparable{};
    }
}

class Preprocessor {
public:
    struct Code {
        std::string location;  ///< As file:line.
        std::string_view text;

        friend bool operator==(const Code&, const Code&) = default;
    };

    explicit Preprocessor(const Files& files) : files_{files} {}

    std::vector<Code> code;
    std::vector<std::size_t> physical_lines;

    void run(std::string file, std::string_view text) {
        std::vector<bool> branches;
        std::size_t shift = 0;
        for (const SourceLine& line : split_lines(text)) {
            if (line.ends_in_comment) {
                throw Diagnostic{};
            }
            if (follow_conditional(line, branches) || std::ranges::count(branches, false) != 0) {
                continue;
            }
            if (line.directive == "line") {
                shift = std::stoul(line.operand) - line.number - 1;
                file = line.operand.substr(line.operand.find('"') + 1, 1);
            } else if (line.is_pragma_once()) {
                seen_once_.insert(file);
            } else if (!line.directive.empty()) {
                obey(line);
            } else if (!line.code.empty()) {
                code.push_back({file + ':' + std::to_string(line.number + shift), line.text});
                physical_lines.push_back(line.number);
            }
        }
    }

private:
    bool follow_conditional(const SourceLine& line, std::vector<bool>& branches) const {
        if (line.directive == "ifdef" || line.directive == "ifndef") {
            branches.push_back(macros_.contains(macro_in(line.operand)) == (line.directive == "ifdef"));
        } else if (line.directive == "if" && line.operand == "!defined(C)") {
            branches.push_back(!macros_.contains("C"));
        } else if (line.directive == "else" && !branches.empty()) {
            branches.back().flip();
        } else if (line.closes_conditional() && !branches.empty()) {
            branches.pop_back();
        } else if (line.opens_conditional() || line.continues_conditional()) {
            throw NotComparable{};
        } else {
            return false;
        }
        return true;
    }

    void obey(const SourceLine& line) {
        if (line.directive == "define") {
            macros_.insert(macro_in(line.operand));
        } else if (line.directive == "undef") {
            macros_.erase(macro_in(line.operand));
        } else if (line.directive == "error") {
            throw Diagnostic{line.operand};
        } else if (line.directive == "include") {
            include(line.operand);
        }
    }

    void include(const std::string& operand) {
        const std::string name = operand.size() > 2 ? operand.substr(1, operand.size() - 2) : "";
        if (name.empty() || name.find('/') != std::string::npos ||
            (operand != '"' + name + '"' && operand != '<' + name + '>')) {
            throw NotComparable{};
        }
        if (!files_.contains(name) || depth_ == max_depth) {
            throw Diagnostic{};
        }
        if (!seen_once_.contains(name)) {
            ++depth_;
            run(name, files_.at(name));
            --depth_;
        }
    }

    const Files& files_;
    std::set<std::string> macros_;
    std::set<std::string> seen_once_;
    int depth_ = 0;
};

/// What the preprocessor reports, if anything.
std::optional<std::string> preprocess(Preprocessor& preprocessor, std::string_view text) {
    try {
        preprocessor.run("0", text);
        return std::nullopt;
    } catch (const Diagnostic& diagnostic) {
        return diagnostic.message;
    }
}

void compare(const Files& files, const ExpandedSource& expanded) {
    for (const auto& [name, text] : files) {
        require_plain(split_lines(text));
    }
    Preprocessor direct{files};
    Preprocessor inlined{files};
    const std::optional<std::string> expected_error = preprocess(direct, files.at("0"));
    if (const std::optional<std::string> error = preprocess(inlined, expanded.text())) {
        // Only a guard may end a cycle, though a compiler lets any condition do that.
        fuzz::require(expected_error || error->starts_with("\"Include cycle"), "a valid program is accepted");
        return;
    }
    fuzz::require(!expected_error, "an invalid program is refused");
    fuzz::require(inlined.code == direct.code, "the same lines come from the same locations");
    for (std::size_t index = 0; index < inlined.code.size(); ++index) {
        const std::string log = "<kernel>:" + std::to_string(inlined.physical_lines[index]);
        fuzz::require(expanded.locate(log, "<kernel>:") == direct.code[index].location,
                      "a log that ignores #line is mapped back");
    }
}

/// Too many includes would be slow, and an absolute path would be read from the disk.
bool is_harmless(std::string_view text) {
    int includes = 0;
    for (const SourceLine& line : split_lines(text)) {
        if (line.directive == "define" && line.operand.find('/') != std::string::npos) {
            return false;
        }
        if (line.directive == "include" &&
            (++includes > max_includes_in_a_file || line.operand.find('/') == 1)) {
            return false;
        }
    }
    return true;
}

}  // namespace

void fuzz::run(std::string_view input) {
    Files files;
    std::vector<clkit::EmbeddedFile> embedded;
    for (const char* name : {"0", "1", "2", "3"}) {
        const std::string& text = files[name] = normalized(spelled_out(take_until(input, file_separator)));
        require(text.ends_with('\n') && text.find_first_of("\r\0", 0, 2) == std::string::npos,
                "normalized text has whole lines, and no returns or nulls");
        if (!is_harmless(text) || normalized(text) != text) {
            return;
        }
        embedded.push_back({name, text});
    }
    try {
        ExpandedSource expanded;
        expand_includes(SourceFile::from_embedded(embedded, "0").value(), {}, expanded);
        compare(files, expanded);
    } catch (const NotComparable&) {
        return;  // The sanitizers have still watched the expansion.
    }
}

#include "algorithm/name_clashes.hpp"

#include "clkit_builtin_kernels.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

namespace clkit::detail {
namespace {

constexpr std::string_view word_characters =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::size_t begin = 0;
         (begin = text.find_first_of(word_characters, begin)) != std::string_view::npos;) {
        words.push_back(text.substr(begin, text.find_first_not_of(word_characters, begin) - begin));
        begin += words.back().size();
    }
    return words;
}

/// The function or the type that a line of a built-in kernel declares, as the project's format lays it out.
std::string_view declared_name(std::string_view line) {
    const bool is_function =
        line.starts_with("CLKIT_INLINE ") || line.starts_with("TILE_KERNEL ") || line.starts_with("kernel ");
    const bool is_type =
        (line.starts_with("typedef ") || line.starts_with("} ")) && line.find(';') != std::string_view::npos;
    if (!is_function && !is_type) {
        return {};
    }
    return words_of(line.substr(0, line.find_first_of(is_function ? "(" : "[;"))).back();
}

/// Whether `word`, which lies in `text`, is the directive and not a word of a comment.
bool is_define(std::string_view text, std::string_view word) {
    if (word != "define") {
        return false;
    }
    const std::string_view before = text.substr(0, word.data() - text.data());
    return before.substr(0, before.find_last_not_of(" \t") + 1).ends_with('#');
}

std::set<std::string_view> find_builtin_names() {
    std::set<std::string_view> names;
    for (const EmbeddedFile& file : clkit_builtin_kernels()) {
        const bool is_composed = file.name.starts_with("algorithm/") || file.name.starts_with("block/");
        for (std::string_view rest = file.text; is_composed && !rest.empty();) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            names.insert(declared_name(line));
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        }
    }
    return names;
}

}  // namespace

void NameFence::add(std::string_view preamble) {
    static const std::set<std::string_view> builtin_names = find_builtin_names();
    std::string_view previous;
    for (const std::string_view word : words_of(preamble)) {
        const bool is_macro = is_define(preamble, previous) && is_identifier(word);
        if (!is_macro && builtin_names.contains(word)) {
            opening += fmt::format("#define {0} clkit_user_{0}\n", word);
        }
        if (is_macro || builtin_names.contains(word)) {
            closing += fmt::format("#undef {}\n", word);
        }
        previous = word;
    }
}

}  // namespace clkit::detail

#include "core/source/private_arrays.hpp"

#include "core/driver/type_names.hpp"
#include "core/support/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <map>
#include <utility>

namespace clkit::detail {
namespace {

using WordSpan = std::span<const std::string>;

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr int max_depth = 200;

/// Where the bracket at `open` is closed, or the end.
TokenList::const_iterator closing_bracket(TokenList::const_iterator open, TokenList::const_iterator end) {
    const std::string_view close = *open == "(" ? ")" : "}";
    int depth = 0;
    return std::find_if(open, end, [&](const std::string& word) {
        depth += word == *open ? 1 : word == close ? -1 : 0;
        return depth == 0;
    });
}

class ArrayCounter {
public:
    explicit ArrayCounter(const Definitions& definitions) : definitions_{definitions} {}

    double bytes_in(const TokenList& code) {
        const TokenList words = with_plain_types(code);
        double bytes = 0;
        for (auto start = words.begin(); start != words.end();) {
            const auto end = end_of_statement(start, words.end());
            bytes += declared_bytes({start, end});
            start = end == words.end() ? end : end + 1;
        }
        return bytes;
    }

private:
    using Iterator = TokenList::const_iterator;

    /// Makes each declaration start with names alone. Attributes go, and a struct that is defined on the
    /// spot, or a macro's call that gives a type, gets a name.
    TokenList with_plain_types(const TokenList& code) {
        TokenList words;
        for (auto at = code.begin(); at != code.end(); ++at) {
            const bool is_aggregate = *at == "struct" || *at == "union";
            auto open = at + 1;
            open += is_aggregate && open != code.end() && is_identifier(*open) ? 1 : 0;
            const bool is_attribute = *at == "__attribute__";
            const bool may_be_type = is_aggregate || is_attribute || is_macro(*at);
            const bool opens = may_be_type && open != code.end() && *open == (is_aggregate ? "{" : "(");
            const auto close = opens ? closing_bracket(open, code.end()) : code.end();
            if (close == code.end() || close + 1 == code.end() ||
                !(is_attribute || is_identifier(close[1]))) {
                words.push_back(*at);
                continue;
            }
            if (is_aggregate) {
                const double bytes = ++depth_ < max_depth ? bytes_in({open + 1, close}) : unbounded;
                --depth_;
                types_[words.emplace_back("clkit_struct_" + std::to_string(types_.size()))] = bytes;
            } else if (!is_attribute) {
                words.emplace_back("double16");
            }
            at = close;
        }
        return words;
    }

    [[nodiscard]] bool is_macro(const std::string& word) const {
        return std::ranges::count(definitions_.named(word), Definition::Kind::macro, &Definition::kind) != 0;
    }

    /// The braces of an initializer do not end one.
    static Iterator end_of_statement(Iterator start, Iterator end) {
        int depth = 0;
        for (auto at = start; at != end; ++at) {
            const bool is_in_initializer = depth > 0 || (at != start && at[-1] == "=");
            if (*at == "{" && is_in_initializer) {
                ++depth;
            } else if (*at == "}" && depth > 0) {
                --depth;
            } else if (*at == "{" || *at == "}" || *at == ";") {
                return at;
            }
        }
        return end;
    }

    /// Nothing for a statement that declares no variable in private memory. Scalars are too small to count,
    /// but a struct is not.
    double declared_bytes(WordSpan statement) {
        const auto names_end = std::ranges::find_if_not(statement, is_identifier);
        const bool is_pointer = names_end != statement.end() && *names_end == "*";
        const WordSpan names{statement.begin(), names_end};
        const auto has = [&](std::initializer_list<std::string_view> words) {
            return std::ranges::find_first_of(names, words) != names.end();
        };
        if (names.size() < (is_pointer ? 1 : 2) || has({"return", "else", "do", "case"}) ||
            (!is_pointer && has({"local", "__local", "constant", "__constant"}))) {
            return 0;
        }
        const double element = is_pointer ? sizeof(double) : type_bytes(names.first(names.size() - 1));
        double bytes = 0;
        double count = 1;
        bool is_in_initializer = false;
        int depth = 0;
        auto length_start = names_end;
        for (auto at = names_end; at != statement.end(); ++at) {
            depth -= *at == ")" || *at == "]" || *at == "}" ? 1 : 0;
            if (depth == 0 && *at == ",") {
                bytes += std::exchange(count, 1) * element;
                is_in_initializer = false;
            } else if (depth == 0 && *at == "=") {
                is_in_initializer = true;
            } else if (depth == 0 && *at == "[") {
                length_start = at + 1;
            } else if (depth == 0 && *at == "]" && !is_in_initializer) {
                // An array without a length has no more elements than its initializer has words.
                count *=
                    at == length_start ? static_cast<double>(statement.size()) : bound({length_start, at});
            }
            depth += *at == "(" || *at == "[" || *at == "{" ? 1 : 0;
        }
        return bytes + count * element;
    }

    double type_bytes(WordSpan names) {
        double bytes = 0;
        for (const std::string& name : names) {
            const auto builtin = static_cast<double>(parse_type(name).size);
            bytes = std::max(bytes, builtin != 0 ? builtin : remembered(types_, name, [&] {
                                 double defined = 0;
                                 for (const Definition* definition : definitions_.named(name)) {
                                     defined = std::max({defined, bytes_in(definition->words),
                                                         type_bytes(definition->words)});
                                 }
                                 return defined;
                             }));
        }
        return bytes != 0 ? bytes : sizeof(double);
    }

    /// The product of numbers of at least 2 is no less than their sum, so it bounds any arithmetic on them.
    double bound(WordSpan expression) {
        double product = 1;
        for (auto at = expression.begin(); at != expression.end(); ++at) {
            const bool is_shift = *at == "<<" && at + 1 != expression.end();
            if (is_shift && at[1] == "(") {
                return unbounded;
            }
            product *= is_shift ? std::exp2(bound_of_word(*++at)) : bound_of_word(*at);
        }
        return product;
    }

    double bound_of_word(const std::string& word) {
        if (!is_identifier(word)) {
            const double number = std::strtod(word.c_str(), nullptr);
            return number > 0 ? std::max(number, 2.0) : 1;
        }
        return remembered(values_, word, [&] {
            double largest = 0;
            for (const Definition* definition : definitions_.named(word)) {
                const TokenList& words = definition->words;
                const bool is_macro = definition->kind == Definition::Kind::macro;
                const auto value = is_macro ? words.begin() : std::ranges::find(words, "=");
                largest =
                    std::max(largest, is_macro || value != words.end() ? bound({value, words.end()}) : 0);
            }
            return largest != 0 ? largest : unbounded;
        });
    }

    /// A name that leads back to itself counts as 1.
    template <class Compute>
    double remembered(std::map<std::string, double>& known, const std::string& name, const Compute& compute) {
        const auto [entry, is_new] = known.try_emplace(name, 1);
        if (is_new) {
            entry->second = ++depth_ < max_depth ? compute() : unbounded;
            --depth_;
        }
        return entry->second;
    }

    const Definitions& definitions_;
    std::map<std::string, double> types_;
    std::map<std::string, double> values_;
    int depth_ = 0;
};

}  // namespace

double private_array_bytes(const Definitions& definitions, std::string_view kernel) {
    ArrayCounter counter{definitions};
    double bytes = 0;
    for (const Definition* definition : definitions.reach(kernel)) {
        TokenList words = definition->words;
        if (definition->kind == Definition::Kind::macro && !words.empty() && words.front() == "(") {
            // The parameters end like a statement.
            if (const auto end = std::ranges::find(words, ")"); end != words.end()) {
                *end = ";";
            }
        }
        if (definition->kind == Definition::Kind::macro || definition->kind == Definition::Kind::function) {
            bytes += counter.bytes_in(words);
        }
    }
    return bytes;
}

}  // namespace clkit::detail

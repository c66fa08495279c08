#include "core/source/code_outline.hpp"

#include "core/support/text.hpp"

namespace clkit::detail {

CodeOutline::CodeOutline(std::vector<std::string> tokens) : tokens_{std::move(tokens)} {
    if (!pair_brackets()) {
        return;
    }
    for (std::size_t at = 0; at < tokens_.size(); at = partner(at) + 1) {
        if (tokens_[at] == "{") {
            add_function(at);
        }
    }
}

std::vector<TokenRange> CodeOutline::arguments(std::size_t open) const {
    std::vector<TokenRange> ranges{inside(open)};
    for (std::size_t at = open + 1; at < partner(open); at = partner(at) + 1) {
        if (tokens_[at] == ",") {
            ranges.back().end = at;
            ranges.push_back({at + 1, partner(open)});
        }
    }
    return ranges;
}

bool CodeOutline::is_free_name(std::size_t at) const {
    return is_identifier((*this)[at]) && (*this)[at - 1] != "." && (*this)[at - 1] != "->";
}

const std::vector<FunctionOutline>& CodeOutline::definitions(std::string_view name) const {
    const auto found = functions_.find(name);
    return found != functions_.end() ? found->second : no_functions_;
}

bool CodeOutline::pair_brackets() {
    std::vector<std::size_t> open{tokens_.size()};
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
        const std::string& token = tokens_[at];
        partners_.push_back(at);
        enclosing_.push_back(open.back());
        if (token == "(" || token == "[" || token == "{") {
            open.push_back(at);
        } else if (token == ")" || token == "]" || token == "}") {
            if (open.size() == 1) {
                return false;
            }
            std::swap(partners_[at], partners_[open.back()]);
            open.pop_back();
        }
    }
    return open.size() == 1;
}

void CodeOutline::add_function(std::size_t body) {
    const std::size_t close = before_attributes(body);
    if ((*this)[close] != ")") {
        return;
    }
    FunctionOutline function{{}, {body, partner(body) + 1}};
    for (const TokenRange& declaration : arguments(partner(close))) {
        function.parameters.emplace_back((*this)[before_attributes(declaration.end)]);
    }
    functions_[std::string{(*this)[before_attributes(partner(close))]}].push_back(std::move(function));
}

/// The last token before `end` that is no part of an attribute.
std::size_t CodeOutline::before_attributes(std::size_t end) const {
    while ((*this)[end - 1] == ")" && (*this)[partner(end - 1) - 1] == "__attribute__") {
        end = partner(end - 1) - 1;
    }
    return end - 1;
}

}  // namespace clkit::detail

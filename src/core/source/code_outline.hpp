// The brackets and the functions of preprocessed OpenCL C.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// The tokens from `begin` up to `end`.
struct TokenRange {
    std::size_t begin;
    std::size_t end;
};

struct FunctionOutline {
    std::vector<std::string> parameters;
    TokenRange body;  ///< With its braces.
};

class CodeOutline {
public:
    /// Code whose brackets do not pair up has no functions.
    explicit CodeOutline(std::vector<std::string> tokens);

    /// Empty outside the code.
    [[nodiscard]] std::string_view operator[](std::size_t at) const {
        return at < tokens_.size() ? tokens_[at] : std::string_view{};
    }

    /// The other bracket of a pair, or `at` itself for any other token.
    [[nodiscard]] std::size_t partner(std::size_t at) const {
        return at < tokens_.size() ? partners_[at] : at;
    }
    /// The innermost opening bracket around a token. It lies outside the code if there is none.
    [[nodiscard]] std::size_t enclosing(std::size_t at) const { return enclosing_.at(at); }
    [[nodiscard]] TokenRange inside(std::size_t open) const { return {open + 1, partner(open)}; }
    /// What commas separate within the bracket that opens at `open`.
    [[nodiscard]] std::vector<TokenRange> arguments(std::size_t open) const;
    /// False for the name of a member.
    [[nodiscard]] bool is_free_name(std::size_t at) const;

    /// Several if the name is overloaded.
    [[nodiscard]] const std::vector<FunctionOutline>& definitions(std::string_view name) const;

private:
    bool pair_brackets();
    void add_function(std::size_t body);
    [[nodiscard]] std::size_t before_attributes(std::size_t end) const;

    std::vector<std::string> tokens_;
    std::vector<std::size_t> partners_;
    std::vector<std::size_t> enclosing_;
    std::map<std::string, std::vector<FunctionOutline>, std::less<>> functions_;
    std::vector<FunctionOutline> no_functions_;
};

}  // namespace clkit::detail

// Which parts of a function run whatever the arguments of a launch are.
//
// A bounds check, which compares a work-item's position with something, is taken to let some work-item
// pass, and a loop is taken to run. Any other condition may be a switch that turns its code off.
#pragma once

#include "core/source/code_outline.hpp"

#include <set>
#include <string_view>

namespace clkit::detail {

class ControlFlow {
public:
    /// `positions` are the parameters that depend on the work-item's position.
    ControlFlow(const CodeOutline& code, TokenRange body, std::set<std::string_view> positions);

    [[nodiscard]] bool depends_on_position(TokenRange expression) const;

    /// Whether every launch reaches one of these tokens.
    [[nodiscard]] bool always_reaches(const std::set<std::size_t>& targets) const;

private:
    class Walk;

    [[nodiscard]] bool is_bounds_check(TokenRange condition) const;

    const CodeOutline& code_;
    TokenRange body_;
    std::set<std::string_view> positions_;
};

}  // namespace clkit::detail

#include "core/source/control_flow.hpp"

#include "core/support/text.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// How far a jump goes.
enum class JumpReach { none, loop, function };

struct StatementFlow {
    bool reaches_target = false;
    JumpReach jump = JumpReach::none;
    /// A jump that may skip what follows for all work-items.
    JumpReach skip = JumpReach::none;

    void add_jumps(const StatementFlow& part) {
        jump = std::max(jump, part.jump);
        skip = std::max(skip, part.skip);
    }
};

}  // namespace

/// Each function that returns a StatementFlow consumes one statement.
class ControlFlow::Walk {
public:
    Walk(const ControlFlow& flow, const std::set<std::size_t>& targets)
        : flow_{flow}, code_{flow.code_}, targets_{targets}, at_{flow.body_.begin} {}

    StatementFlow statement() {
        const std::string_view word = code_[at_];
        if (word == "{") {
            return block();
        }
        if (word == "if") {
            return branch();
        }
        if (is_one_of(word, {"for", "while", "switch", "do"})) {
            return loop_or_switch();
        }
        if (is_one_of(word, {"__attribute__", "_Pragma"})) {
            take_header();
            return statement();
        }
        return simple_statement();
    }

private:
    TokenRange take_header() {
        const TokenRange header = code_.inside(at_ + 1);
        at_ = std::max(header.end, at_ + 1) + 1;
        return header;
    }

    StatementFlow block() {
        const std::size_t end = code_.partner(at_++);
        StatementFlow whole;
        while (at_ < end) {
            const StatementFlow part = statement();
            whole.reaches_target |= part.reaches_target && whole.skip == JumpReach::none;
            whole.add_jumps(part);
        }
        at_ = end + 1;
        return whole;
    }

    StatementFlow branch() {
        const TokenRange condition = take_header();
        StatementFlow whole = statement();
        StatementFlow otherwise;
        if (code_[at_] == "else") {
            ++at_;
            otherwise = statement();
        }
        whole.add_jumps(otherwise);
        if (flow_.is_bounds_check(condition)) {
            whole.reaches_target |= otherwise.reaches_target;
        } else {
            whole.reaches_target &= otherwise.reaches_target;
            whole.skip = whole.jump;
        }
        whole.reaches_target |= reaches_target(condition);
        return whole;
    }

    /// The `while (...);` that ends a `do` is read as an empty loop of its own.
    StatementFlow loop_or_switch() {
        const bool is_switch = code_[at_] == "switch";
        const TokenRange header = code_[at_] == "do" ? TokenRange{++at_, 0} : take_header();
        const StatementFlow body = statement();
        const auto beyond = [](JumpReach jump) { return jump == JumpReach::loop ? JumpReach::none : jump; };
        return {reaches_target(header) || (body.reaches_target && !is_switch), beyond(body.jump),
                beyond(is_switch ? body.jump : body.skip)};
    }

    StatementFlow simple_statement() {
        const std::size_t begin = at_;
        JumpReach jump = JumpReach::none;
        bool has_label = false;
        while (!has_label && at_ < flow_.body_.end && !is_one_of(code_[at_], {";", "}"})) {
            if (is_one_of(code_[at_], {"return", "goto"})) {
                jump = JumpReach::function;
            } else if (is_one_of(code_[at_], {"break", "continue"})) {
                jump = JumpReach::loop;
            }
            has_label = code_[at_] == ":" && (at_ == begin + 1 || code_[begin] == "case");
            at_ = has_label ? at_ : std::max(code_.partner(at_), at_) + 1;
        }
        return {reaches_target({begin, at_++}), jump};
    }

    /// Gives up at the first `?`, `&&` or `||` that follows anything but a bounds check.
    [[nodiscard]] bool reaches_target(TokenRange expression) const {
        for (std::size_t at = expression.begin; at < expression.end; ++at) {
            if (targets_.contains(at)) {
                return true;
            }
            if (is_one_of(code_[at], {"?", "&&", "||"}) &&
                !flow_.is_bounds_check(operand_before(at, expression.begin))) {
                return false;
            }
        }
        return false;
    }

    [[nodiscard]] TokenRange operand_before(std::size_t end, std::size_t limit) const {
        std::size_t begin = end;
        while (begin > limit &&
               !is_one_of(code_[begin - 1], {"(", "[", "{", "=", ",", ":", "?", "&&", "||"})) {
            begin = code_.partner(begin - 1);
        }
        return {begin, end};
    }

    const ControlFlow& flow_;
    const CodeOutline& code_;
    const std::set<std::size_t>& targets_;
    std::size_t at_;
};

ControlFlow::ControlFlow(const CodeOutline& code, TokenRange body, std::set<std::string_view> positions)
    : code_{code}, body_{body}, positions_{std::move(positions)} {
    positions_.insert({"get_global_id", "get_local_id", "get_group_id", "get_global_linear_id"});
    for (std::size_t at = body.begin; at < body.end; ++at) {
        if (code[at] != "=" || !code.is_free_name(at - 1)) {
            continue;
        }
        TokenRange value{at + 1, at + 1};
        while (value.end < body.end && !is_one_of(code[value.end], {";", ",", ")", "]", "}"})) {
            value.end = code.partner(value.end) + 1;
        }
        if (depends_on_position(value)) {
            positions_.insert(code[at - 1]);
        }
    }
}

bool ControlFlow::depends_on_position(TokenRange expression) const {
    for (std::size_t at = expression.begin; at < expression.end; ++at) {
        // What is read from memory may be the same switch for all work-items.
        at = code_[at] == "[" ? code_.partner(at) : at;
        if (code_.is_free_name(at) && positions_.contains(code_[at])) {
            return true;
        }
    }
    return false;
}

bool ControlFlow::always_reaches(const std::set<std::size_t>& targets) const {
    return Walk{*this, targets}.statement().reaches_target;
}

bool ControlFlow::is_bounds_check(TokenRange condition) const {
    std::size_t term = condition.begin;
    bool compares = false;
    for (std::size_t at = condition.begin; at <= condition.end; ++at) {
        if (at == condition.end || is_one_of(code_[at], {"&&", "||"})) {
            if (!compares || !depends_on_position({term, at})) {
                return false;
            }
            term = at + 1;
            compares = false;
        } else {
            compares = compares || is_one_of(code_[at], {"<", "<=", ">", ">=", "==", "!="});
        }
    }
    return true;
}

}  // namespace clkit::detail

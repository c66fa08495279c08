// A generated program that has users' expressions in it, with the arguments for its kernel.
#pragma once

#include "core/builtin/builtin.hpp"

#include <any>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// The text and the arguments grow together, so they cannot disagree.
class ArgumentList {
public:
    /// Returns the parameter's name, which is `stem` and a number.
    template <class T>
    std::string add(std::string_view type, std::string_view stem, const T& value) {
        std::string name = fmt::format("{}{}", stem, arguments_.size());
        const std::string_view comma = arguments_.empty() ? "" : ", ";
        parameters_.append(comma).append(type).append(" ").append(name);
        names_.append(comma).append(name);
        arguments_.push_back(make_argument(values_.emplace_back().emplace<T>(value)));
        // A pointer takes 8 bytes, and no parameter more padding than that.
        bytes_ +=
            arguments_.back().region != nullptr ? sizeof(cl_ulong) : round_up(sizeof(T), sizeof(cl_ulong));
        return name;
    }

    /// As in a function's declaration, and as in a call.
    [[nodiscard]] const std::string& parameters() const noexcept { return parameters_; }
    [[nodiscard]] const std::string& names() const noexcept { return names_; }
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

    void launch(const Kernel& kernel, const Range& range) const {
        Internals::launch(kernel, range, arguments_);
    }

private:
    std::string parameters_;
    std::string names_;
    std::deque<std::any> values_;
    std::vector<Argument> arguments_;
    std::size_t bytes_ = 0;
};

class ProgramText {
public:
    void append(std::string_view text) { text_ += text; }

    /// It gets lines of its own, so that the compiler counts columns as its author does. It must outlive
    /// this. `kind` is what messages call it.
    void append_expression(std::string_view expression, std::string_view kind = "expression");

    /// The same for whole declarations, unless they are empty or already there.
    void append_preamble(std::string_view source);

    [[nodiscard]] std::size_t size() const noexcept { return text_.size(); }

    /// Takes back what append() has added since size() gave `size`.
    void truncate(std::size_t size) { text_.resize(size); }

    [[nodiscard]] std::size_t expression_count() const noexcept { return count_of("expression"); }

    /// @throws BuildError that quotes the expressions, and whose log points into them.
    [[nodiscard]] Kernel build(const Context& context, std::string_view kernel,
                               const BuildOptions& options = {}) const;

private:
    /// Text that the user wrote.
    struct Passage {
        std::string_view text;
        std::string_view kind;
        std::size_t number;  ///< Among those of its kind, from 1.
        std::ptrdiff_t first_line;
    };

    [[nodiscard]] std::size_t count_of(std::string_view kind) const noexcept;

    std::string text_;
    std::vector<Passage> passages_;
};

}  // namespace clkit::detail

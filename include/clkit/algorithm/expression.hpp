/// @file
/// Inputs that are computed where they are read.
#pragma once

#include <clkit/algorithm/preamble.hpp>
#include <clkit/core/argument.hpp>
#include <clkit/detail/declared_type.hpp>
#include <clkit/detail/elements.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace clkit {

namespace detail {

struct BoundName {
    std::string name;
    DeclaredType type;
    /// A buffer, or the bytes of one value.
    std::variant<Elements, std::vector<std::byte>> contents;
};

}  // namespace detail

/// What a name in an Expression stands for. `type_name` is what OpenCL C calls a struct.
struct ExpressionArgument : detail::BoundName {
    /// The name means the buffer's element at `i`.
    template <class T>
    ExpressionArgument(std::string identifier, const BufferView<T>& buffer, std::string type_name = {})
        : BoundName{std::move(identifier), detail::declared_type_of<T>(std::move(type_name)),
                    detail::Elements{buffer}} {}

    /// The name means a copy of `value`. It is a kernel's argument, so another value builds nothing.
    template <detail::PassedByValue T>
    ExpressionArgument(std::string identifier, const T& value, std::string type_name = {})
        : BoundName{std::move(identifier), detail::declared_type_of<T>(std::move(type_name)),
                    detail::value_bytes(value)} {}
};

namespace detail {

struct Domain {
    Context context;
    std::size_t size;
};

/// An Expression with its type erased.
struct Formula {
    /// Takes a null `given` domain from the buffers.
    Formula(const Domain* given, std::string code, std::vector<ExpressionArgument> names, DeclaredType result,
            std::string source);

    Domain domain;
    std::string text;
    std::vector<ExpressionArgument> arguments;
    DeclaredType type;
    std::string preamble;
    /// That its arguments take among those of a kernel.
    std::size_t argument_bytes = 0;
};

class Input;

}  // namespace detail

/// A read-only array whose elements an algorithm computes inside its own kernel, from OpenCL C over named
/// buffers and values and the index `i`, a `long`. It is cheap to copy and keeps its buffers alive. The
/// algorithm that first reads it builds it, and throws a BuildError that points into the text.
template <class T>
class Expression {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                  "an expression's elements must be trivially copyable and not const");
    static_assert(!std::same_as<T, bool>, "a condition is an Expression<int>, as in OpenCL C");

public:
    using value_type = T;

    /// As long as its buffers. @throws ArgumentError if there is none, if their sizes differ, or for a name
    /// that is repeated or is no identifier.
    Expression(std::string text, std::vector<ExpressionArgument> arguments, Preamble preamble = {})
        : formula_{make(nullptr, std::move(text), std::move(arguments), std::move(preamble))} {}

    /// Of `size` elements, with or without buffers.
    Expression(const Context& context, detail::Count size, std::string text,
               std::vector<ExpressionArgument> arguments = {}, Preamble preamble = {}) {
        const detail::Domain domain{context, size};
        formula_ = make(&domain, std::move(text), std::move(arguments), std::move(preamble));
    }

    // There is no move, so an expression is never left without its text.
    Expression(const Expression&) = default;
    Expression& operator=(const Expression&) = default;

    [[nodiscard]] std::size_t size() const noexcept { return formula_->domain.size; }
    [[nodiscard]] const Context& context() const noexcept { return formula_->domain.context; }

private:
    friend class detail::Input;

    static std::shared_ptr<const detail::Formula> make(const detail::Domain* domain, std::string text,
                                                       std::vector<ExpressionArgument> arguments,
                                                       Preamble preamble) {
        return std::make_shared<const detail::Formula>(domain, std::move(text), std::move(arguments),
                                                       detail::declared_type_of<T>(std::move(preamble.type)),
                                                       std::move(preamble.source));
    }

    std::shared_ptr<const detail::Formula> formula_;
};

}  // namespace clkit

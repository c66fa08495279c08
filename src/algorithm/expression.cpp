#include <clkit/algorithm/expression.hpp>

#include "algorithm/inputs.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/text.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// Two expressions, an operator's identity and a kernel's own arguments then fit the 1,024 bytes that every
/// device takes.
constexpr std::size_t max_expression_argument_bytes = 320;
/// A pointer and an offset.
constexpr std::size_t buffer_argument_bytes = 2 * sizeof(cl_ulong);

Domain domain_of_buffers(const std::vector<ExpressionArgument>& arguments) {
    for (const BoundName& argument : arguments) {
        if (const auto* buffer = std::get_if<Elements>(&argument.contents)) {
            return {buffer->region.context, buffer->size()};
        }
    }
    throw ArgumentError{"Expression: it names no buffer, so give a context and a size before its text"};
}

void check_bound_name(const OperandChecks& require, const BoundName& argument, const Formula& formula) {
    if (!is_identifier(argument.name)) {
        require.refuse("'{}' is no identifier", argument.name);
    }
    if (argument.name == "i") {
        require.refuse("'i' is the index. Choose another name");
    }
    if (std::ranges::count(formula.arguments, argument.name, &BoundName::name) > 1) {
        require.refuse("'{}' is given twice", argument.name);
    }
    if (spelling_of(argument.type).empty()) {
        require.refuse("'{}' is neither a scalar nor a vector. Give the name of its type after it",
                       argument.name);
    }
    const auto* buffer = std::get_if<Elements>(&argument.contents);
    if (buffer != nullptr && buffer->size() != formula.domain.size) {
        require.refuse("'{}' has {} elements, but the expression has {}. Use slice() to work on a part",
                       argument.name, buffer->size(), formula.domain.size);
    }
}

}  // namespace

Formula::Formula(const Domain* given, std::string code, std::vector<ExpressionArgument> names,
                 DeclaredType result, std::string source)
    : domain{given != nullptr ? *given : domain_of_buffers(names)},
      text{std::move(code)},
      arguments{std::move(names)},
      type{std::move(result)},
      preamble{std::move(source)} {
    const OperandChecks require{"Expression", domain.context};
    if (spelling_of(type).empty()) {
        require.refuse("its elements are neither scalars nor vectors. Name their type in its Preamble");
    }
    for (const BoundName& argument : arguments) {
        check_bound_name(require, argument, *this);
        argument_bytes += std::holds_alternative<Elements>(argument.contents)
                              ? buffer_argument_bytes
                              : round_up(argument.type.element.size, sizeof(cl_ulong));
    }
    if (argument_bytes > max_expression_argument_bytes) {
        require.refuse("its arguments take {} bytes, but the limit is {}. A buffer takes {}", argument_bytes,
                       max_expression_argument_bytes, buffer_argument_bytes);
    }
}

}  // namespace clkit::detail

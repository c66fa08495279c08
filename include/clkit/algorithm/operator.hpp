/// @file
/// Users' own ways to combine the elements of scans and reductions.
#pragma once

#include <clkit/algorithm/preamble.hpp>
#include <clkit/detail/declared_type.hpp>

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace clkit {

/// The size of the largest element that an Operator takes.
inline constexpr std::size_t max_operator_bytes = 128;

namespace detail {

/// An Operator with its type erased.
struct Monoid {
    std::string text;
    std::vector<std::byte> identity;
    DeclaredType type;
    std::string preamble;
};

enum class Reduction { sum, minimum, maximum, custom };

/// How two elements become one. It lasts for one call.
struct Combination {
    Combination(Reduction built_in) noexcept : kind{built_in} {}
    Combination(const Monoid& custom) noexcept : kind{Reduction::custom}, monoid{&custom} {}

    Reduction kind;
    const Monoid* monoid = nullptr;
};

}  // namespace detail

/// OpenCL C that combines an earlier element `a` with a later one `b`. It must be associative, but need not
/// commute. The algorithm that first uses it builds it, and throws a BuildError that points into the text.
template <class T>
class Operator {
    static_assert(std::is_trivially_copyable_v<T>, "an operator's elements must be trivially copyable");
    static_assert(sizeof(T) <= max_operator_bytes, "an operator's elements may have at most 128 bytes");

public:
    /// `identity` changes no element, from either side.
    Operator(std::string text, const T& identity, Preamble preamble = {})
        : monoid_{std::move(text), detail::value_bytes(identity),
                  detail::declared_type_of<T>(std::move(preamble.type)), std::move(preamble.source)} {}

    // There is no move, so an operator is never left without its identity.
    Operator(const Operator&) = default;
    Operator& operator=(const Operator&) = default;

private:
    friend const detail::Monoid& monoid_of(const Operator& combine) noexcept { return combine.monoid_; }

    detail::Monoid monoid_;
};

}  // namespace clkit

#pragma once

#include <clkit/detail/element_type.hpp>

#include <cstddef>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

namespace clkit::detail {

/// A host type, as generated OpenCL C declares it.
struct DeclaredType {
    ElementType element;
    std::string given_name;  ///< Empty unless the user has named it.
};

template <class T>
inline constexpr bool has_three_lanes = false;

template <class T>
inline constexpr bool has_three_lanes<SharedVector<T, 3>> = true;

template <class T>
DeclaredType declared_type_of(std::string given_name) {
    ElementType element = element_type_of<T>();
    if constexpr (has_three_lanes<std::remove_const_t<T>>) {
        // Its padding must not count as a fourth lane in `length` or `dot`.
        element.lanes = 3;
    }
    return {element, std::move(given_name)};
}

/// With zeros for padding where the compiler can find it, so that equal values give equal programs.
template <class T>
std::vector<std::byte> value_bytes(T value) {
#ifdef __has_builtin
#if __has_builtin(__builtin_clear_padding) && !defined(__CUDACC__)
    __builtin_clear_padding(&value);
#endif
#endif
    std::vector<std::byte> bytes(sizeof(T));
    std::memcpy(bytes.data(), &value, sizeof(T));
    return bytes;
}

}  // namespace clkit::detail

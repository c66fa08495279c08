#pragma once

#include <clkit/shared.h>
#include <clkit/detail/opencl.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace clkit::detail {

/// The scalar types of OpenCL C. `none` stands for a struct.
enum class Scalar : std::uint8_t { none, i8, i16, i32, i64, u8, u16, u32, u64, f16, f32, f64 };

/// What a host type and a kernel's type are compared by.
struct ElementType {
    Scalar scalar = Scalar::none;
    std::uint32_t lanes = 1;
    std::size_t size = 0;  ///< In bytes; 0 when unknown.

    friend bool operator==(const ElementType&, const ElementType&) = default;
};

template <class T>
constexpr Scalar scalar_of() {
    if constexpr (std::is_enum_v<T>) {
        return scalar_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, float>) {
        return Scalar::f32;
    } else if constexpr (std::is_same_v<T, double>) {
        return Scalar::f64;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(std::int64_t)) {
        // OpenCL's char is signed even where the host's is not.
        constexpr Scalar narrowest = std::is_signed_v<T> || std::is_same_v<T, char> ? Scalar::i8 : Scalar::u8;
        return static_cast<Scalar>(static_cast<int>(narrowest) + std::countr_zero(sizeof(T)));
    } else {
        return Scalar::none;
    }
}

/// The type of one lane of a vector type, and any other type itself.
template <class T>
struct Lane {
    using type = T;
};

template <class T, std::size_t N>
struct Lane<std::array<T, N>> : Lane<T> {};

template <class T, std::size_t N>
struct Lane<SharedVector<T, N>> : Lane<T> {};

/// cl_float4 and its kin are unions around an array named `s`.
template <class T>
requires std::is_union_v<T> && std::is_array_v<decltype(T::s)>
struct Lane<T> {
    using type = std::remove_extent_t<decltype(T::s)>;
};

template <class T>
constexpr ElementType element_type_of() {
    using LaneType = typename Lane<std::remove_cv_t<T>>::type;
    constexpr Scalar scalar = scalar_of<LaneType>();
    constexpr std::size_t lane_size = scalar == Scalar::none ? sizeof(T) : sizeof(LaneType);
    return {scalar, sizeof(T) / lane_size, sizeof(T)};
}

}  // namespace clkit::detail

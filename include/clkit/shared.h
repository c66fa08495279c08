/// @file
/// Scalar and vector types with the same size and alignment in C++ and in OpenCL C, so that one header can
/// define a struct for both. Kernels include this very file, which is built in.
///
/// Each is named as in OpenCL C, after `clkit_`: `clkit_uint`, `clkit_float3`, `clkit_uchar16`.
#pragma once

#if defined(__cplusplus) && !defined(__OPENCL_CPP_VERSION__)

#include <cstddef>
#include <cstdint>

namespace clkit::detail {

/// Each is an aggregate of its lanes. A vector of three takes the room of four.
template <class T, std::size_t lanes>
struct SharedVector;

// A vector's members are its lanes, in order.
#define CLKIT_DETAIL_LANES(...)                                      \
    T __VA_ARGS__;                                                   \
    constexpr T& operator[](std::size_t lane) noexcept {             \
        return nth_lane(lane, __VA_ARGS__);                          \
    }                                                                \
    constexpr const T& operator[](std::size_t lane) const noexcept { \
        return nth_lane(lane, __VA_ARGS__);                          \
    }                                                                \
    friend bool operator==(const SharedVector&, const SharedVector&) = default;

template <class T, class... Others>
constexpr T& nth_lane(std::size_t lane, T& first, Others&... others) noexcept {
    T* const lanes[]{&first, &others...};
    return *lanes[lane];
}

template <class T>
struct alignas(2 * sizeof(T)) SharedVector<T, 2> {
    CLKIT_DETAIL_LANES(x, y)
};

template <class T>
struct alignas(4 * sizeof(T)) SharedVector<T, 3> {
    CLKIT_DETAIL_LANES(x, y, z)
};

template <class T>
struct alignas(4 * sizeof(T)) SharedVector<T, 4> {
    CLKIT_DETAIL_LANES(x, y, z, w)
};

template <class T>
struct alignas(8 * sizeof(T)) SharedVector<T, 8> {
    CLKIT_DETAIL_LANES(s0, s1, s2, s3, s4, s5, s6, s7)
};

template <class T>
struct alignas(16 * sizeof(T)) SharedVector<T, 16> {
    CLKIT_DETAIL_LANES(s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sa, sb, sc, sd, se, sf)
};

#undef CLKIT_DETAIL_LANES

}  // namespace clkit::detail

#ifdef __i386__
// In a struct, this ABI aligns scalars of 8 bytes to only 4.
#define CLKIT_DETAIL_ALIGNED(T) __attribute__((aligned(sizeof(T))))
#else
#define CLKIT_DETAIL_ALIGNED(T)
#endif

#define CLKIT_DETAIL_TYPES(name, T)                            \
    using clkit_##name CLKIT_DETAIL_ALIGNED(T) = T;            \
    using clkit_##name##2 = clkit::detail::SharedVector<T, 2>; \
    using clkit_##name##3 = clkit::detail::SharedVector<T, 3>; \
    using clkit_##name##4 = clkit::detail::SharedVector<T, 4>; \
    using clkit_##name##8 = clkit::detail::SharedVector<T, 8>; \
    using clkit_##name##16 = clkit::detail::SharedVector<T, 16>;
#define CLKIT_DETAIL_HAS_HALF
#define CLKIT_DETAIL_HAS_DOUBLE

#else

#if defined(__aarch64__) || defined(__arm__)
// For Arm's CPUs, Clang aligns wide vectors to less than OpenCL C demands.
#define CLKIT_DETAIL_ALIGNED(T) __attribute__((aligned(sizeof(T))))
#else
#define CLKIT_DETAIL_ALIGNED(T)
#endif

#define CLKIT_DETAIL_TYPES(name, T)                                \
    typedef name clkit_##name;                                     \
    typedef name##2 clkit_##name##2 CLKIT_DETAIL_ALIGNED(name##2); \
    typedef name##3 clkit_##name##3 CLKIT_DETAIL_ALIGNED(name##3); \
    typedef name##4 clkit_##name##4 CLKIT_DETAIL_ALIGNED(name##4); \
    typedef name##8 clkit_##name##8 CLKIT_DETAIL_ALIGNED(name##8); \
    typedef name##16 clkit_##name##16 CLKIT_DETAIL_ALIGNED(name##16);

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLKIT_DETAIL_HAS_HALF
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLKIT_DETAIL_HAS_DOUBLE
#endif

#endif

CLKIT_DETAIL_TYPES(char, std::int8_t)
CLKIT_DETAIL_TYPES(uchar, std::uint8_t)
CLKIT_DETAIL_TYPES(short, std::int16_t)
CLKIT_DETAIL_TYPES(ushort, std::uint16_t)
CLKIT_DETAIL_TYPES(int, std::int32_t)
CLKIT_DETAIL_TYPES(uint, std::uint32_t)
CLKIT_DETAIL_TYPES(long, std::int64_t)
CLKIT_DETAIL_TYPES(ulong, std::uint64_t)
CLKIT_DETAIL_TYPES(float, float)
#ifdef CLKIT_DETAIL_HAS_DOUBLE
CLKIT_DETAIL_TYPES(double, double)
#endif
#ifdef CLKIT_DETAIL_HAS_HALF
// C++ has no half, so there a lane holds its bits.
CLKIT_DETAIL_TYPES(half, std::uint16_t)
#endif

#undef CLKIT_DETAIL_ALIGNED
#undef CLKIT_DETAIL_HAS_DOUBLE
#undef CLKIT_DETAIL_HAS_HALF
#undef CLKIT_DETAIL_TYPES

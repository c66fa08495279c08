// Float atomics as NVIDIA's own instructions. Where the old value goes unused, the driver turns each into
// its faster form that returns nothing.
#pragma once

#include <clkit/detail/atomic_backends.cl>
#include <clkit/detail/packed_halves.cl>

#if CLKIT_ATOMIC_BACKEND(add_f32) == CLKIT_ATOMIC_PTX

#define CLKIT_DETAIL_DEFINE_PTX(NAME, T, SPACE, INSTRUCTION, REGISTER)             \
    CLKIT_INLINE T clkit_detail_ptx_##NAME(volatile SPACE T* _address, T _value) { \
        T _old;                                                                    \
        __asm__ volatile(INSTRUCTION " %0, [%1], %2;"                              \
                         : "=" REGISTER(_old)                                      \
                         : "l"((ulong)_address), REGISTER(_value)                  \
                         : "memory");                                              \
        return _old;                                                               \
    }

CLKIT_DETAIL_DEFINE_PTX(add_f32, float, global, "atom.global.add.f32", "f")
CLKIT_DETAIL_DEFINE_PTX(add_f32_local, float, local, "atom.shared.add.f32", "f")
#endif

#if CLKIT_ATOMIC_BACKEND(add_f16x2) == CLKIT_ATOMIC_PTX

CLKIT_DETAIL_DEFINE_PTX(add_f64, double, global, "atom.global.add.f64", "d")
CLKIT_DETAIL_DEFINE_PTX(add_f64_local, double, local, "atom.shared.add.f64", "d")
CLKIT_DETAIL_DEFINE_PTX(add_f16x2, uint, global, "atom.global.add.noftz.f16x2", "r")
CLKIT_DETAIL_DEFINE_PTX(add_f16x2_local, uint, local, "atom.shared.add.noftz.f16x2", "r")
CLKIT_DETAIL_DEFINE_BY_PAIRS(clkit_detail_ptx_add_f16x4_local, clkit_detail_ptx_add_f16x2_local, local)

#if CLKIT_DETAIL_PTX_VECTOR_ATOMICS

#define CLKIT_DETAIL_DEFINE_PTX_F16X2(NAME, OPERATION)                                       \
    CLKIT_INLINE uint clkit_detail_ptx_##NAME(volatile global uint* _address, uint _value) { \
        uint _old;                                                                           \
        __asm__ volatile(                                                                    \
            "{ .reg .b16 low, high; mov.b32 {low, high}, %2;"                                \
            "atom.global." OPERATION                                                         \
            ".noftz.v2.f16 {low, high}, [%1], {low, high};"                                  \
            "mov.b32 %0, {low, high}; }"                                                     \
            : "=r"(_old)                                                                     \
            : "l"((ulong)_address), "r"(_value)                                              \
            : "memory");                                                                     \
        return _old;                                                                         \
    }

#define CLKIT_DETAIL_DEFINE_PTX_F16X4(NAME, OPERATION)                                          \
    CLKIT_INLINE uint2 clkit_detail_ptx_##NAME(volatile global uint2* _address, uint2 _value) { \
        uint _low, _high;                                                                       \
        __asm__ volatile("atom.global." OPERATION ".noftz.v2.f16x2 {%0, %1}, [%2], {%3, %4};"   \
                         : "=r"(_low), "=r"(_high)                                              \
                         : "l"((ulong)_address), "r"(_value.s0), "r"(_value.s1)                 \
                         : "memory");                                                           \
        return (uint2)(_low, _high);                                                            \
    }

CLKIT_DETAIL_DEFINE_PTX_F16X2(min_f16x2, "min")
CLKIT_DETAIL_DEFINE_PTX_F16X2(max_f16x2, "max")
CLKIT_DETAIL_DEFINE_PTX_F16X4(add_f16x4, "add")
CLKIT_DETAIL_DEFINE_PTX_F16X4(min_f16x4, "min")
CLKIT_DETAIL_DEFINE_PTX_F16X4(max_f16x4, "max")

CLKIT_INLINE float4 clkit_detail_ptx_add_f32x4(volatile global float4* _address, float4 _value) {
    float _old0, _old1, _old2, _old3;
    __asm__ volatile("atom.global.add.v4.f32 {%0, %1, %2, %3}, [%4], {%5, %6, %7, %8};"
                     : "=f"(_old0), "=f"(_old1), "=f"(_old2), "=f"(_old3)
                     : "l"((ulong)_address), "f"(_value.s0), "f"(_value.s1), "f"(_value.s2), "f"(_value.s3)
                     : "memory");
    return (float4)(_old0, _old1, _old2, _old3);
}

#else
CLKIT_DETAIL_DEFINE_BY_PAIRS(clkit_detail_ptx_add_f16x4, clkit_detail_ptx_add_f16x2, global)
#endif

#endif

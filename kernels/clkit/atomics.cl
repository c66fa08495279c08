// Floating-point atomics for every device. Each returns the old value. docs/atomics.md is the manual.
//
// OP is add, min or max. TYPE and T are f32 and float, f64 and double, f16x2 and uint, or f16x4 and uint2.
//
//   T clkit_atomic_OP_TYPE(global T* address, T value)
//   T clkit_atomic_OP_TYPE_local(local T* address, T value)
//   T clkit_atomic_OP_TYPE_at(global void* buffer, size_t byte_offset, T value)
//   T clkit_atomic_OP_TYPE_1d(global T* grid, int size, int at, T value)
//   T clkit_atomic_OP_TYPE_2d(global T* grid, int2 size, int2 at, T value)
//   T clkit_atomic_OP_TYPE_3d(global T* grid, int3 size, int3 at, T value)
//   float4 clkit_atomic_add_pixel(global float4* image, int2 size, int2 at, float4 value)
//
//   uint clkit_pack_f16x2(float2)     float2 clkit_unpack_f16x2(uint)
//   uint2 clkit_pack_f16x4(float4)    float4 clkit_unpack_f16x4(uint2)
//
// A coordinate outside its grid or image changes nothing and returns zero.
#pragma once

#include <clkit/detail/atomics_amdgcn.cl>
#include <clkit/detail/atomics_extension.cl>
#include <clkit/detail/atomics_integer.cl>
#include <clkit/detail/atomics_ptx.cl>

CLKIT_INLINE bool clkit_detail_is_inside(int3 _size, int3 _at) {
    return _at.s0 >= 0 && _at.s0 < _size.s0 && _at.s1 >= 0 && _at.s1 < _size.s1 && _at.s2 >= 0 &&
           _at.s2 < _size.s2;
}

CLKIT_INLINE size_t clkit_detail_cell_index(int3 _size, int3 _at) {
    return ((size_t)_at.s2 * _size.s1 + _at.s1) * _size.s0 + _at.s0;
}

/// Every way to address the atomic NAME.
#define CLKIT_DETAIL_DEFINE_ATOMIC(NAME, T)                                                                 \
    CLKIT_INLINE T clkit_atomic_##NAME(volatile global T* _address, T _value) {                             \
        return CLKIT_DETAIL_JOIN(CLKIT_DETAIL_BACKEND_##NAME, _##NAME)(_address, _value);                   \
    }                                                                                                       \
    CLKIT_INLINE T clkit_atomic_##NAME##_local(volatile local T* _address, T _value) {                      \
        return CLKIT_DETAIL_JOIN(CLKIT_DETAIL_BACKEND_##NAME##_local, _##NAME##_local)(_address, _value);   \
    }                                                                                                       \
    CLKIT_INLINE T clkit_atomic_##NAME##_at(volatile global void* _buffer, size_t _byte_offset, T _value) { \
        return clkit_atomic_##NAME((volatile global T*)((volatile global uchar*)_buffer + _byte_offset),    \
                                   _value);                                                                 \
    }                                                                                                       \
    CLKIT_INLINE T clkit_atomic_##NAME##_3d(volatile global T* _grid, int3 _size, int3 _at, T _value) {     \
        return clkit_detail_is_inside(_size, _at)                                                           \
                   ? clkit_atomic_##NAME(_grid + clkit_detail_cell_index(_size, _at), _value)               \
                   : (T)0;                                                                                  \
    }                                                                                                       \
    CLKIT_INLINE T clkit_atomic_##NAME##_2d(volatile global T* _grid, int2 _size, int2 _at, T _value) {     \
        return clkit_atomic_##NAME##_3d(_grid, (int3)(_size, 1), (int3)(_at, 0), _value);                   \
    }                                                                                                       \
    CLKIT_INLINE T clkit_atomic_##NAME##_1d(volatile global T* _grid, int _size, int _at, T _value) {       \
        return clkit_atomic_##NAME##_2d(_grid, (int2)(_size, 1), (int2)(_at, 0), _value);                   \
    }

CLKIT_DETAIL_DEFINE_ATOMIC(add_f32, float)
CLKIT_DETAIL_DEFINE_ATOMIC(min_f32, float)
CLKIT_DETAIL_DEFINE_ATOMIC(max_f32, float)
CLKIT_DETAIL_DEFINE_ATOMIC(add_f16x2, uint)
CLKIT_DETAIL_DEFINE_ATOMIC(min_f16x2, uint)
CLKIT_DETAIL_DEFINE_ATOMIC(max_f16x2, uint)
CLKIT_DETAIL_DEFINE_ATOMIC(add_f16x4, uint2)
CLKIT_DETAIL_DEFINE_ATOMIC(min_f16x4, uint2)
CLKIT_DETAIL_DEFINE_ATOMIC(max_f16x4, uint2)

#if CLKIT_HAS_ATOMIC_F64
CLKIT_DETAIL_DEFINE_ATOMIC(add_f64, double)
CLKIT_DETAIL_DEFINE_ATOMIC(min_f64, double)
CLKIT_DETAIL_DEFINE_ATOMIC(max_f64, double)
#else
// Only a call is an error, so that the other types stay usable.
#define CLKIT_DETAIL_NEEDS_F64      \
    __attribute__((__unavailable__( \
        "f64 atomics need a device with cl_khr_fp64 and cl_khr_int64_base_atomics. Use f32 on this one")))
#define CLKIT_DETAIL_REFUSE_ATOMIC(NAME)                                            \
    CLKIT_DETAIL_NEEDS_F64 float clkit_atomic_##NAME(volatile global void*, float), \
        clkit_atomic_##NAME##_local(volatile local void*, float),                   \
        clkit_atomic_##NAME##_at(volatile global void*, size_t, float),             \
        clkit_atomic_##NAME##_1d(volatile global void*, int, int, float),           \
        clkit_atomic_##NAME##_2d(volatile global void*, int2, int2, float),         \
        clkit_atomic_##NAME##_3d(volatile global void*, int3, int3, float);
CLKIT_DETAIL_REFUSE_ATOMIC(add_f64)
CLKIT_DETAIL_REFUSE_ATOMIC(min_f64)
CLKIT_DETAIL_REFUSE_ATOMIC(max_f64)
#endif

/// Adds to a pixel of an ImageBuffer. Each channel is atomic by itself.
CLKIT_INLINE float4 clkit_atomic_add_pixel(volatile global float4* _image, int2 _size, int2 _at,
                                           float4 _value) {
    if (!clkit_detail_is_inside((int3)(_size, 1), (int3)(_at, 0))) {
        return (float4)0.0f;
    }
    volatile global float4* _pixel = _image + clkit_detail_cell_index((int3)(_size, 1), (int3)(_at, 0));
#if CLKIT_DETAIL_PTX_VECTOR_ATOMICS
    return clkit_detail_ptx_add_f32x4(_pixel, _value);
#else
    volatile global float* _channels = (volatile global float*)_pixel;
    return (float4)(clkit_atomic_add_f32(_channels, _value.s0),
                    clkit_atomic_add_f32(_channels + 1, _value.s1),
                    clkit_atomic_add_f32(_channels + 2, _value.s2),
                    clkit_atomic_add_f32(_channels + 3, _value.s3));
#endif
}

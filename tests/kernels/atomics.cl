// Kernels for atomics_test.cpp. Cells and values travel as bits. An operation is a clkit::AtomicOperation.
#include <clkit/atomics.cl>

#define GROUP_SIZE 64

#define APPLY(FORM, ...)                                     \
    (operation == 0   ? clkit_atomic_add_##FORM(__VA_ARGS__) \
     : operation == 1 ? clkit_atomic_min_##FORM(__VA_ARGS__) \
                      : clkit_atomic_max_##FORM(__VA_ARGS__))

/// Work-item i applies values[i] to the cell i / sharing. In local memory, `sharing` must divide GROUP_SIZE.
#define DEFINE_APPLY(TYPE, T, BITS)                                                                     \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void apply_##TYPE(                   \
        int operation, int is_local, uint sharing, global BITS* cells, global const BITS* values,       \
        global BITS* olds) {                                                                            \
        local T tile[GROUP_SIZE];                                                                       \
        const size_t item = get_global_id(0);                                                           \
        global T* cell = (global T*)cells + item / sharing;                                             \
        local T* near = tile + get_local_id(0) / sharing;                                               \
        const bool moves_cell = is_local && item % sharing == 0;                                        \
        if (moves_cell) {                                                                               \
            *near = *cell;                                                                              \
        }                                                                                               \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                   \
        const T value = as_##T(values[item]);                                                           \
        olds[item] = as_##BITS(is_local ? APPLY(TYPE##_local, near, value) : APPLY(TYPE, cell, value)); \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                   \
        if (moves_cell) {                                                                               \
            *cell = *near;                                                                              \
        }                                                                                               \
    }

DEFINE_APPLY(f32, float, uint)
DEFINE_APPLY(f16x2, uint, uint)
DEFINE_APPLY(f16x4, uint2, ulong)
#if CLKIT_HAS_ATOMIC_F64
DEFINE_APPLY(f64, double, ulong)
#endif

#define BACKENDS(FORM) \
    CLKIT_ATOMIC_BACKEND(add_##FORM), CLKIT_ATOMIC_BACKEND(min_##FORM), CLKIT_ATOMIC_BACKEND(max_##FORM)

/// By address space, type and operation.
kernel void report_backends(global int* backends) {
    const int all[] = {BACKENDS(f32),         BACKENDS(f64),        BACKENDS(f16x2),
                       BACKENDS(f16x4),       BACKENDS(f32_local),  BACKENDS(f64_local),
                       BACKENDS(f16x2_local), BACKENDS(f16x4_local)};
    for (uint i = 0; i < sizeof all / sizeof all[0]; ++i) {
        backends[i] = all[i];
    }
}

kernel void repack(global const float4* numbers, global uint2* packed, global float4* unpacked) {
    const size_t item = get_global_id(0);
    packed[item] = clkit_pack_f16x4(numbers[item]);
    unpacked[item] = clkit_unpack_f16x4(packed[item]);
}

#define ADDRESS(TYPE, T, value)                                                   \
    (dimensions == 0   ? APPLY(TYPE##_at, grid, at.x * sizeof(T), value)          \
     : dimensions == 1 ? APPLY(TYPE##_1d, (global T*)grid, size.x, at.x, value)   \
     : dimensions == 2 ? APPLY(TYPE##_2d, (global T*)grid, size.xy, at.xy, value) \
                       : APPLY(TYPE##_3d, (global T*)grid, size.xyz, at.xyz, value))

/// Applies `number`, in every lane of a clkit::AtomicType, at a coordinate, or at a byte offset for 0
/// dimensions. Returns the last lane of the old value.
kernel void address(int operation, int type, int dimensions, global uchar* grid, int4 size, int4 at,
                    float number, global float* old) {
    const uint2 halves = clkit_pack_f16x4((float4)number);
    switch (type) {
        case 0: *old = ADDRESS(f32, float, number); break;
#if CLKIT_HAS_ATOMIC_F64
        case 1: *old = (float)ADDRESS(f64, double, number); break;
#endif
        case 2: *old = clkit_unpack_f16x2(ADDRESS(f16x2, uint, halves.x)).y; break;
        case 3: *old = clkit_unpack_f16x4(ADDRESS(f16x4, uint2, halves)).w; break;
    }
}

kernel void add_pixels(global float4* image, int2 size, global const int2* positions, float4 value,
                       global float4* olds) {
    olds[get_global_id(0)] = clkit_atomic_add_pixel(image, size, positions[get_global_id(0)], value);
}

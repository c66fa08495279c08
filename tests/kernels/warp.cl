// Kernels for warp_test.cpp. Numbers travel as bits, and each result has a row of its own.
#include <clkit/warp.cl>

/// Counts through the first group, then through the next.
static size_t item(void) {
    const size_t size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    return get_group_id(0) * size +
           (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

#define PUT(result) \
    (rows[item()] = as_uint(result), rows += get_global_size(0) * get_global_size(1) * get_global_size(2))

#define EXCHANGE                                                        \
    CLKIT_WARP(warp);                                                   \
    const uint value = values[item()];                                  \
    const uint operand = operands[item()];                              \
    PUT(clkit_warp_backend());                                          \
    PUT(clkit_lane_id());                                               \
    PUT(clkit_lane_count());                                            \
    PUT(clkit_warp_id());                                               \
    PUT(clkit_shuffle_u32(warp, value, operand, width));                \
    PUT(clkit_shuffle_up_i32(warp, as_int(value), operand, width));     \
    PUT(clkit_shuffle_down_f32(warp, as_float(value), operand, width)); \
    PUT(clkit_shuffle_xor_f32(warp, as_float(value), operand, width));  \
    PUT(clkit_ballot(warp, value & 4));                                 \
    PUT((uint)clkit_any(warp, value & 4));                              \
    PUT((uint)clkit_all(warp, value & 4));

CLKIT_WARP_KERNEL void exchange(global const uint* values, global const uint* operands, uint width,
                                global uint* rows){EXCHANGE}

/// Leaves the size of sub-groups to the driver.
kernel void exchange_plain(global const uint* values, global const uint* operands, uint width,
                           global uint* rows){EXCHANGE}

/// A compiler must not drop the lanes that store nothing.
CLKIT_WARP_KERNEL __attribute__((reqd_work_group_size(CLKIT_WARP_WIDTH, 1,
                                                      1))) void use_in_one_lane(global const uint* values,
                                                                                global uint* result) {
    CLKIT_WARP(warp);
    const uint shuffled = clkit_shuffle_u32(warp, values[get_global_id(0)], 7, CLKIT_WARP_WIDTH);
    if (get_global_id(0) == 3) {
        *result = shuffled;
    }
}

#define COLLECT(OP, T)                                        \
    PUT(clkit_warp_reduce##OP(warp, as_##T(value)));          \
    PUT(clkit_warp_scan_inclusive##OP(warp, as_##T(value)));  \
    PUT(clkit_warp_scan_exclusive##OP(warp, as_##T(value)));  \
    PUT(clkit_group_reduce##OP(warp, as_##T(value)));         \
    PUT(clkit_group_scan_inclusive##OP(warp, as_##T(value))); \
    PUT(clkit_group_scan_exclusive##OP(warp, as_##T(value)));

#define DEFINE_COLLECT(OP, T)                                                          \
    CLKIT_WARP_KERNEL void collect##OP(global const uint* values, global uint* rows) { \
        CLKIT_WARP(warp);                                                              \
        const uint value = values[item()];                                             \
        COLLECT(OP, T)                                                                 \
    }

DEFINE_COLLECT(_add_i32, int)
DEFINE_COLLECT(_min_i32, int)
DEFINE_COLLECT(_max_i32, int)
DEFINE_COLLECT(_add_u32, uint)
DEFINE_COLLECT(_min_u32, uint)
DEFINE_COLLECT(_max_u32, uint)
DEFINE_COLLECT(_add_f32, float)
DEFINE_COLLECT(_min_f32, float)
DEFINE_COLLECT(_max_f32, float)

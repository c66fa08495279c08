// Reductions and scans of 32-bit words. They use only shuffles, so every back end combines the values in the
// same order and a float sum has the same bits on all.
#pragma once

#include <clkit/detail/float_bits.cl>
#include <clkit/detail/warp_exchange.cl>

/// Always a constant, so the choices below cost nothing once the functions are inlined.
typedef enum {
    clkit_detail_op_add_i32,
    clkit_detail_op_min_i32,
    clkit_detail_op_max_i32,
    clkit_detail_op_add_u32,
    clkit_detail_op_min_u32,
    clkit_detail_op_max_u32,
    clkit_detail_op_add_f32,
    clkit_detail_op_min_f32,
    clkit_detail_op_max_f32
} clkit_detail_op;

CLKIT_INLINE uint clkit_detail_combine(clkit_detail_op _op, uint _a, uint _b) {
    switch (_op) {
        case clkit_detail_op_min_i32: return as_uint(min(as_int(_a), as_int(_b)));
        case clkit_detail_op_max_i32: return as_uint(max(as_int(_a), as_int(_b)));
        case clkit_detail_op_min_u32: return min(_a, _b);
        case clkit_detail_op_max_u32: return max(_a, _b);
        case clkit_detail_op_add_f32: return clkit_detail_add_f32(_a, _b);
        case clkit_detail_op_min_f32: return clkit_detail_min_f32(_a, _b);
        case clkit_detail_op_max_f32: return clkit_detail_max_f32(_a, _b);
        default: return _a + _b;
    }
}

CLKIT_INLINE uint clkit_detail_identity(clkit_detail_op _op) {
    switch (_op) {
        case clkit_detail_op_min_i32: return as_uint(INT_MAX);
        case clkit_detail_op_max_i32: return as_uint(INT_MIN);
        case clkit_detail_op_min_u32: return UINT_MAX;
        case clkit_detail_op_min_f32: return CLKIT_DETAIL_INFINITY_F32;
        case clkit_detail_op_max_f32: return CLKIT_DETAIL_INFINITY_F32 | as_uint(INT_MIN);
        default: return 0;
    }
}

CLKIT_INLINE uint clkit_detail_warp_scan_inclusive(clkit_warp _warp, clkit_detail_op _op, uint _value) {
    for (uint _distance = 1; _distance < CLKIT_WARP_WIDTH; _distance *= 2) {
        const uint _earlier = clkit_shuffle_up_u32(_warp, _value, _distance, CLKIT_WARP_WIDTH);
        _value = clkit_lane_id() >= _distance ? clkit_detail_combine(_op, _earlier, _value) : _value;
    }
    return _value;
}

CLKIT_INLINE uint clkit_detail_warp_scan_exclusive(clkit_warp _warp, clkit_detail_op _op, uint _value) {
    const uint _inclusive = clkit_detail_warp_scan_inclusive(_warp, _op, _value);
    const uint _earlier = clkit_shuffle_up_u32(_warp, _inclusive, 1, CLKIT_WARP_WIDTH);
    return clkit_lane_id() > 0 ? _earlier : clkit_detail_identity(_op);
}

CLKIT_INLINE uint clkit_detail_warp_reduce(clkit_warp _warp, clkit_detail_op _op, uint _value) {
    const uint _inclusive = clkit_detail_warp_scan_inclusive(_warp, _op, _value);
    return clkit_shuffle_u32(_warp, _inclusive, clkit_lane_count() - 1, CLKIT_WARP_WIDTH);
}

/// The totals of the first `_warps` warps, combined; the identity for none. `_inclusive` is the warp's scan.
CLKIT_INLINE uint clkit_detail_across_warps(clkit_warp _warp, clkit_detail_op _op, uint _inclusive,
                                            uint _warps) {
    if (clkit_lane_id() == clkit_lane_count() - 1) {
        _warp._slots[clkit_warp_id()] = _inclusive;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint _total = _warps > 0 ? _warp._slots[0] : clkit_detail_identity(_op);
    for (uint _next = 1; _next < _warps; ++_next) {
        _total = clkit_detail_combine(_op, _total, _warp._slots[_next]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return _total;
}

CLKIT_INLINE uint clkit_detail_group_scan_inclusive(clkit_warp _warp, clkit_detail_op _op, uint _value) {
    const uint _inclusive = clkit_detail_warp_scan_inclusive(_warp, _op, _value);
    const uint _before = clkit_detail_across_warps(_warp, _op, _inclusive, clkit_warp_id());
    return clkit_warp_id() > 0 ? clkit_detail_combine(_op, _before, _inclusive) : _inclusive;
}

CLKIT_INLINE uint clkit_detail_group_scan_exclusive(clkit_warp _warp, clkit_detail_op _op, uint _value) {
    const uint _inclusive = clkit_detail_warp_scan_inclusive(_warp, _op, _value);
    const uint _earlier = clkit_shuffle_up_u32(_warp, _inclusive, 1, CLKIT_WARP_WIDTH);
    const uint _before = clkit_detail_across_warps(_warp, _op, _inclusive, clkit_warp_id());
    const uint _both = clkit_warp_id() > 0 ? clkit_detail_combine(_op, _before, _earlier) : _earlier;
    return clkit_lane_id() > 0 ? _both : _before;
}

CLKIT_INLINE uint clkit_detail_group_reduce(clkit_warp _warp, clkit_detail_op _op, uint _value) {
    const uint _warps = (clkit_detail_group_size() + CLKIT_WARP_WIDTH - 1) / CLKIT_WARP_WIDTH;
    return clkit_detail_across_warps(_warp, _op, clkit_detail_warp_scan_inclusive(_warp, _op, _value),
                                     _warps);
}

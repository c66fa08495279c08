// Warp operations for every device. A warp is 32 consecutive work-items of a group. docs/warp.md is the
// manual.
//
//   CLKIT_WARP_KERNEL void example(global float* x) {
//       CLKIT_WARP(warp);
//       x[get_global_id(0)] = clkit_warp_reduce_add_f32(warp, x[get_global_id(0)]);
//   }
//
// Every work-item of the group must make each call that takes the handle, as with barrier().
// TYPE and T are i32 and int, u32 and uint, or f32 and float. OP is add, min or max. SCOPE is warp or group.
//
//   uint clkit_lane_id(), clkit_lane_count(), clkit_warp_id()
//   T clkit_shuffle_TYPE(clkit_warp, T value, uint index, uint width)
//   T clkit_shuffle_up_TYPE(clkit_warp, T value, uint distance, uint width)
//   T clkit_shuffle_down_TYPE(clkit_warp, T value, uint distance, uint width)
//   T clkit_shuffle_xor_TYPE(clkit_warp, T value, uint mask, uint width)
//   uint clkit_ballot(clkit_warp, bool), bool clkit_any(clkit_warp, bool), bool clkit_all(clkit_warp, bool)
//   T clkit_SCOPE_reduce_OP_TYPE(clkit_warp, T value)
//   T clkit_SCOPE_scan_inclusive_OP_TYPE(clkit_warp, T value)
//   T clkit_SCOPE_scan_exclusive_OP_TYPE(clkit_warp, T value)
//
// `width` is a power of two up to 32. A lane whose source lies outside its segment keeps its own value.
#pragma once

#include <clkit/detail/warp_scan.cl>

CLKIT_INLINE bool clkit_any(clkit_warp _warp, bool _predicate) {
    return clkit_ballot(_warp, _predicate) != 0;
}

CLKIT_INLINE bool clkit_all(clkit_warp _warp, bool _predicate) {
    return clkit_ballot(_warp, !_predicate) == 0;
}

#define CLKIT_DETAIL_DEFINE_TYPED_SHUFFLE(NAME, TYPE, T)                                \
    CLKIT_INLINE T NAME##TYPE(clkit_warp _warp, T _value, uint _operand, uint _width) { \
        return as_##T(NAME##_u32(_warp, as_uint(_value), _operand, _width));            \
    }

#define CLKIT_DETAIL_DEFINE_TYPED_SHUFFLES(TYPE, T)                \
    CLKIT_DETAIL_DEFINE_TYPED_SHUFFLE(clkit_shuffle, TYPE, T)      \
    CLKIT_DETAIL_DEFINE_TYPED_SHUFFLE(clkit_shuffle_up, TYPE, T)   \
    CLKIT_DETAIL_DEFINE_TYPED_SHUFFLE(clkit_shuffle_down, TYPE, T) \
    CLKIT_DETAIL_DEFINE_TYPED_SHUFFLE(clkit_shuffle_xor, TYPE, T)

CLKIT_DETAIL_DEFINE_TYPED_SHUFFLES(_i32, int)
CLKIT_DETAIL_DEFINE_TYPED_SHUFFLES(_f32, float)

#define CLKIT_DETAIL_DEFINE_COLLECTIVE(KIND, OP, T)                                     \
    CLKIT_INLINE T clkit##KIND##OP(clkit_warp _warp, T _value) {                        \
        return as_##T(clkit_detail##KIND(_warp, clkit_detail_op##OP, as_uint(_value))); \
    }

#define CLKIT_DETAIL_DEFINE_COLLECTIVES(OP, T)                   \
    CLKIT_DETAIL_DEFINE_COLLECTIVE(_warp_reduce, OP, T)          \
    CLKIT_DETAIL_DEFINE_COLLECTIVE(_warp_scan_inclusive, OP, T)  \
    CLKIT_DETAIL_DEFINE_COLLECTIVE(_warp_scan_exclusive, OP, T)  \
    CLKIT_DETAIL_DEFINE_COLLECTIVE(_group_reduce, OP, T)         \
    CLKIT_DETAIL_DEFINE_COLLECTIVE(_group_scan_inclusive, OP, T) \
    CLKIT_DETAIL_DEFINE_COLLECTIVE(_group_scan_exclusive, OP, T)

CLKIT_DETAIL_DEFINE_COLLECTIVES(_add_i32, int)
CLKIT_DETAIL_DEFINE_COLLECTIVES(_min_i32, int)
CLKIT_DETAIL_DEFINE_COLLECTIVES(_max_i32, int)
CLKIT_DETAIL_DEFINE_COLLECTIVES(_add_u32, uint)
CLKIT_DETAIL_DEFINE_COLLECTIVES(_min_u32, uint)
CLKIT_DETAIL_DEFINE_COLLECTIVES(_max_u32, uint)
CLKIT_DETAIL_DEFINE_COLLECTIVES(_add_f32, float)
CLKIT_DETAIL_DEFINE_COLLECTIVES(_min_f32, float)
CLKIT_DETAIL_DEFINE_COLLECTIVES(_max_f32, float)

// The work-items of a group that run together and exchange registers: a warp of 32 on NVIDIA and AMD, and
// elsewhere a sub-group of any width. Without HAS_WARPS, none of this exists.
//
// WARP_SIZE and WARP_COUNT are constants only with HAS_FIXED_WARPS. The last warp may be short.
#pragma once

#include "tile.cl"

#define HAS_WARPS CLKIT_DETAIL_BUILTINS_USE_WARPS
#define HAS_FIXED_WARPS (HAS_WARPS && CLKIT_DETAIL_HAS_FIXED_WARPS)

#if HAS_WARPS
#include <clkit/warp.cl>
#endif

#if HAS_FIXED_WARPS

#define WARP_SIZE CLKIT_WARP_WIDTH
#define WARP_COUNT ((GROUP_SIZE + WARP_SIZE - 1) / WARP_SIZE)
#define MAX_WARPS WARP_COUNT
#define OWN_WARP_SIZE (GROUP_SIZE < WARP_SIZE ? GROUP_SIZE : WARP_SIZE)
#define UNROLL_FOR_WARPS _Pragma("unroll")
/// These shuffles and ballots use none of the handle's local memory.
#define OWN_WARP ((clkit_warp){0})

/// One bit for each lane.
typedef uint LaneSet;

// Groups here have one dimension, which makes these cheaper than their kin in warp.cl.

CLKIT_INLINE uint lane_id(void) {
    return item_id() % WARP_SIZE;
}

CLKIT_INLINE uint warp_id(void) {
    return item_id() / WARP_SIZE;
}

CLKIT_INLINE void warp_barrier(void) {
#if CLKIT_DETAIL_USES_PTX
    __asm__ volatile("bar.warp.sync -1;" : : : "memory");
#else
    // A wave runs in step, so only the compiler needs holding back.
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

CLKIT_INLINE uint word_from_lane(uint word, uint source) {
    return clkit_shuffle_u32(OWN_WARP, word, source, WARP_SIZE);
}

CLKIT_INLINE LaneSet lanes_where(bool condition) {
    return clkit_ballot(OWN_WARP, condition);
}

CLKIT_INLINE uint count_lanes(LaneSet lanes) {
    return popcount(lanes);
}

CLKIT_INLINE uint count_earlier_lanes(LaneSet lanes) {
    return popcount(lanes & ((1u << lane_id()) - 1));
}

/// For lanes that this one is among.
CLKIT_INLINE bool is_last_of(LaneSet lanes) {
    return lanes <= (2u << lane_id()) - 1;
}

#elif HAS_WARPS

#define WARP_SIZE get_max_sub_group_size()
#define WARP_COUNT get_num_sub_groups()
#define MAX_WARPS GROUP_SIZE
#define OWN_WARP_SIZE get_sub_group_size()
#if CLKIT_DETAIL_SUB_GROUP_SIZE
// A CPU that imitates wide sub-groups takes minutes to compile unrolled loops.
#define UNROLL_FOR_WARPS _Pragma("nounroll")
#else
#define UNROLL_FOR_WARPS
#endif

typedef uint4 LaneSet;

CLKIT_INLINE uint lane_id(void) {
    return get_sub_group_local_id();
}

CLKIT_INLINE uint warp_id(void) {
    return get_sub_group_id();
}

CLKIT_INLINE void warp_barrier(void) {
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE uint word_from_lane(uint word, uint source) {
    return sub_group_shuffle(word, source);
}

CLKIT_INLINE LaneSet lanes_where(bool condition) {
    return sub_group_ballot(condition);
}

CLKIT_INLINE uint count_lanes(LaneSet lanes) {
    const uint4 counts = popcount(lanes);
    return counts.s0 + counts.s1 + counts.s2 + counts.s3;
}

CLKIT_INLINE uint count_earlier_lanes(LaneSet lanes) {
    // At a width of 64, Intel's CPU runtime has a wrong get_sub_group_lt_mask().
    const uint word_bits = 32;
    const uint4 earlier = sub_sat((uint4)lane_id(), (uint4)(0, 1, 2, 3) * word_bits);
    return count_lanes(lanes & select(((uint4)1 << earlier) - 1, (uint4)UINT_MAX, earlier >= word_bits));
}

CLKIT_INLINE bool is_last_of(LaneSet lanes) {
    return count_earlier_lanes(lanes) + 1 == count_lanes(lanes);
}

#else

#define UNROLL_FOR_WARPS _Pragma("unroll")

#endif

// The two ways in which lanes exchange data, shuffle and ballot, for each back end.
#pragma once

#include <clkit/detail/warp_lanes.cl>

#if CLKIT_DETAIL_USES_PTX

// The instruction's last operand holds the lane bits that select the segment, above the limit within one.
#define CLKIT_DETAIL_DEFINE_SHUFFLE(NAME, MODE, LIMIT, OWN)                             \
    CLKIT_INLINE uint NAME(clkit_warp _warp, uint _value, uint _operand, uint _width) { \
        uint _result;                                                                   \
        __asm__ volatile("shfl.sync." MODE ".b32 %0, %1, %2, %3, 0xffffffff;"           \
                         : "=r"(_result)                                                \
                         : "r"(_value), "r"(_operand < _width ? _operand : OWN),        \
                           "r"((CLKIT_WARP_WIDTH - _width) << 8 | (LIMIT)));            \
        return _result;                                                                 \
    }

CLKIT_DETAIL_DEFINE_SHUFFLE(clkit_shuffle_u32, "idx", CLKIT_WARP_WIDTH - 1, clkit_lane_id())
CLKIT_DETAIL_DEFINE_SHUFFLE(clkit_shuffle_up_u32, "up", 0, 0)
CLKIT_DETAIL_DEFINE_SHUFFLE(clkit_shuffle_down_u32, "down", CLKIT_WARP_WIDTH - 1, 0)
CLKIT_DETAIL_DEFINE_SHUFFLE(clkit_shuffle_xor_u32, "bfly", CLKIT_WARP_WIDTH - 1, 0)

CLKIT_INLINE uint clkit_ballot(clkit_warp _warp, bool _predicate) {
    uint _votes;
    __asm__ volatile(
        "{ .reg .pred agrees; setp.ne.u32 agrees, %1, 0; vote.sync.ballot.b32 %0, agrees, 0xffffffff; }"
        : "=r"(_votes)
        : "r"((uint)_predicate));
    return _votes;
}

#elif CLKIT_DETAIL_USES_AMDGCN

/// A wave is one warp or two. This is where the work-item's warp starts in it.
CLKIT_INLINE uint clkit_detail_first_in_wave(void) {
    return __builtin_amdgcn_mbcnt_hi(UINT_MAX, __builtin_amdgcn_mbcnt_lo(UINT_MAX, 0)) & CLKIT_WARP_WIDTH;
}

CLKIT_INLINE uint clkit_detail_read_lane(clkit_warp _warp, uint _value, uint _source) {
    const uint _address = (clkit_detail_first_in_wave() + _source) * (uint)sizeof(uint);
    return as_uint(__builtin_amdgcn_ds_bpermute(as_int(_address), as_int(_value)));
}

CLKIT_INLINE uint clkit_ballot(clkit_warp _warp, bool _predicate) {
    // A comparison across the wave, which unlike the ballot has one name for both sizes and in all releases.
    enum { _not_equal = 33 };
    return (uint)(__builtin_amdgcn_uicmp((uint)_predicate, 0, _not_equal) >> clkit_detail_first_in_wave());
}

#else

/// The `_value` of the lane `_source`. The barriers must stay in the code even where they never run: without
/// one, Intel's CPU runtime drops work-items that store nothing, though other lanes read from them.
CLKIT_INLINE uint clkit_detail_read_lane(clkit_warp _warp, uint _value, uint _source) {
#if CLKIT_DETAIL_USES_SUB_GROUPS
    if (clkit_warp_backend() == CLKIT_WARP_SUB_GROUPS) {
        return sub_group_shuffle(_value, get_sub_group_local_id() - clkit_lane_id() + _source);
    }
#endif
    const uint _first = clkit_warp_id() * CLKIT_WARP_WIDTH;
    _warp._slots[clkit_detail_item()] = _value;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint _result = _warp._slots[_first + min(_source, clkit_lane_count() - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    return _result;
}

CLKIT_INLINE uint clkit_ballot(clkit_warp _warp, bool _predicate) {
#if CLKIT_DETAIL_USES_SUB_GROUPS
    if (clkit_warp_backend() == CLKIT_WARP_SUB_GROUPS) {
        const uint4 _words = sub_group_ballot(_predicate);
        const uint _word = get_sub_group_local_id() / CLKIT_WARP_WIDTH;
        return _word == 0 ? _words.s0 : _word == 1 ? _words.s1 : _word == 2 ? _words.s2 : _words.s3;
    }
#endif
    const uint _first = clkit_warp_id() * CLKIT_WARP_WIDTH;
    _warp._slots[clkit_detail_item()] = (uint)_predicate << clkit_lane_id();
    barrier(CLK_LOCAL_MEM_FENCE);
    uint _votes = 0;
    for (uint _lane = 0; _lane < clkit_lane_count(); ++_lane) {
        _votes |= _warp._slots[_first + _lane];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return _votes;
}

#endif

#if !CLKIT_DETAIL_USES_PTX

/// SOURCE is a position in the segment. It wraps around below zero, so one comparison finds both ends.
#define CLKIT_DETAIL_DEFINE_SHUFFLE(NAME, SOURCE)                                       \
    CLKIT_INLINE uint NAME(clkit_warp _warp, uint _value, uint _operand, uint _width) { \
        const uint _own = clkit_lane_id() & (_width - 1);                               \
        const uint _source = _operand < _width && (SOURCE) < _width ? (SOURCE) : _own;  \
        return clkit_detail_read_lane(_warp, _value, clkit_lane_id() - _own + _source); \
    }

CLKIT_DETAIL_DEFINE_SHUFFLE(clkit_shuffle_u32, _operand)
CLKIT_DETAIL_DEFINE_SHUFFLE(clkit_shuffle_up_u32, _own - _operand)
CLKIT_DETAIL_DEFINE_SHUFFLE(clkit_shuffle_down_u32, _own + _operand)
CLKIT_DETAIL_DEFINE_SHUFFLE(clkit_shuffle_xor_u32, _own ^ _operand)

#endif

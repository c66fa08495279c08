// The lanes of a warp that have the same digit, from one ballot for each bit, and their ranks.
#pragma once

#include "block/lanes.cl"
#include "pass.cl"

/// For a condition that all lanes share, and that decides whether lanes_with() runs. NVIDIA's compiler
/// otherwise adds a copy of the ballots for a divided warp, in which it can run out of predicates and fail.
CLKIT_INLINE bool uniformly(bool condition) {
    return count_lanes(lanes_where(condition)) != 0;
}

#if HAS_FIXED_WARPS && CLKIT_DETAIL_USES_PTX

/// The lanes whose digit agrees with this lane's in one bit. In this form, one instruction sets the
/// predicates of seven bits. Multiplying inverts the votes on a unit that has less to do than the one for
/// logic, and the compiler does not know that the factor is -1.
CLKIT_INLINE uint lanes_agreeing(uint digit, uint bit) {
    uint lanes;
    __asm__ volatile(
        "{ .reg .pred is_set;\n"
        "and.b32 %0, %1, %2;\n"
        "setp.ne.u32 is_set, %0, 0;\n"
        "vote.sync.ballot.b32 %0, is_set, -1;\n"
        "@!is_set mad.lo.u32 %0, %0, %3, %3; }"
        : "=r"(lanes)
        : "r"(digit), "r"(1u << bit), "r"(-(uint)get_num_groups(1)));
    return lanes;
}

/// In one instruction, which the compiler does not find by itself.
CLKIT_INLINE uint and3(uint a, uint b, uint c) {
    __asm__("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}

CLKIT_INLINE LaneSet lanes_with(uint digit) {
    uint lanes = UINT_MAX;
#pragma unroll
    for (uint bit = 0; bit < RADIX_BITS; bit += 2) {
        lanes = and3(lanes, lanes_agreeing(digit, bit), lanes_agreeing(digit, bit + 1));
    }
    return lanes;
}

#else

CLKIT_INLINE LaneSet lanes_with(uint digit) {
    LaneSet lanes = lanes_where(true);
    UNROLL_FOR_WARPS
    for (uint bit = 0; bit < RADIX_BITS; ++bit) {
        const bool is_set = (digit >> bit & 1) != 0;
        lanes &= lanes_where(is_set) ^ (is_set ? 0u : UINT_MAX);
    }
    return lanes;
}

#endif

/// For the whole warp. Lanes with one digit take consecutive ranks, and the last of them updates the table.
CLKIT_INLINE uint take_rank(uint digit, local uint* next_ranks) {
    const LaneSet peers = lanes_with(digit);
    const uint rank = next_ranks[digit] + count_earlier_lanes(peers);
    warp_barrier();
    if (is_last_of(peers)) {
        next_ranks[digit] = rank + 1;
    }
    warp_barrier();
    return rank;
}

// Giving a warp's keys their ranks, in order, from a table with the next rank for each digit.
#pragma once

#include "algorithm/sort/pass.cl"
#include "block/ptx.cl"

/// The lanes whose digit agrees with this lane's in one bit. In this form, one instruction sets the
/// predicates of seven bits.
CLKIT_INLINE uint lanes_agreeing(uint digit, uint bit) {
    uint lanes;
    __asm__ volatile(
        "{ .reg .pred is_set;\n"
        "and.b32 %0, %1, %2;\n"
        "setp.ne.u32 is_set, %0, 0;\n"
        "vote.sync.ballot.b32 %0, is_set, -1;\n"
        "@!is_set not.b32 %0, %0; }"
        : "=r"(lanes)
        : "r"(digit), "r"(1u << bit));
    return lanes;
}

/// In one instruction, which the compiler does not find by itself.
CLKIT_INLINE uint and3(uint a, uint b, uint c) {
    __asm__("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}

CLKIT_INLINE uint lanes_with(uint digit) {
    uint lanes = UINT_MAX;
#pragma unroll
    for (uint bit = 0; bit < RADIX_BITS; bit += 2) {
        lanes = and3(lanes, lanes_agreeing(digit, bit), lanes_agreeing(digit, bit + 1));
    }
    return lanes;
}

/// For the whole warp. Lanes with one digit take consecutive ranks, and the last of them updates the table.
CLKIT_INLINE uint take_rank(uint digit, local uint* next_ranks) {
    const uint lanes_before = (1u << lane_id()) - 1;
    const uint lanes_so_far = (2u << lane_id()) - 1;
    const uint peers = lanes_with(digit);
    const uint rank = next_ranks[digit] + popcount(peers & lanes_before);
    warp_barrier();
    if (peers <= lanes_so_far) {
        next_ranks[digit] = rank + 1;
    }
    warp_barrier();
    return rank;
}

// Giving a warp's keys their ranks, in order, from a table with the next rank for each digit.
#pragma once

#include "algorithm/sort/peers.cl"
#include "block/ptx.cl"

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

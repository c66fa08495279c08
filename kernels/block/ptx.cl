// What the single-pass scan and sort need from NVIDIA's GPUs.
#pragma once

#include "lanes.cl"

#define LINE_BYTES 128u

/// A barrier that tells whether `condition` holds for any work-item.
CLKIT_INLINE bool any_in_group(bool condition) {
    uint holds;
    __asm__ volatile(
        "{ .reg .pred own, found;\n"
        "setp.ne.u32 own, %1, 0;\n"
        "bar.red.or.pred found, 0, own;\n"
        "selp.u32 %0, 1, 0, found; }"
        : "=r"(holds)
        : "r"((uint)condition)
        : "memory");
    return holds;
}

/// A barrier that tells for how many work-items `condition` holds.
CLKIT_INLINE uint count_in_group(bool condition) {
    uint count;
    __asm__ volatile(
        "{ .reg .pred own;\n"
        "setp.ne.u32 own, %1, 0;\n"
        "bar.red.popc.u32 %0, 0, own; }"
        : "=r"(count)
        : "r"((uint)condition)
        : "memory");
    return count;
}

/// In one instruction, where the compiler would take a selection and a sum.
CLKIT_INLINE uint plus_one_if(bool condition, uint count) {
    __asm__(
        "{ .reg .pred holds;\n"
        "setp.ne.u32 holds, %1, 0;\n"
        "@holds add.u32 %0, %0, 1; }"
        : "+r"(count)
        : "r"((uint)condition));
    return count;
}

/// Groups take their tiles by ticket and wait only for earlier tickets, whose groups are sure to be running.
/// Unlike atomic_inc, this does not make the warp wait before it uses the result. After the `last` ticket,
/// the counter is 0 again.
CLKIT_INLINE uint take_ticket_up_to(global uint* counter, uint last) {
    uint ticket;
    __asm__ volatile("atom.global.inc.u32 %0, [%1], %2;" : "=r"(ticket) : "l"(counter), "r"(last));
    return ticket;
}

CLKIT_INLINE uint take_ticket(global uint* counter) {
    return take_ticket_up_to(counter, INT_MAX);
}

/// Counts a group as finished, and returns whether all `groups` are. The last one sees what the others wrote
/// before, and leaves the counter at 0.
CLKIT_INLINE bool finishes_last(global uint* counter, uint groups) {
    uint before;
    __asm__ volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                     : "=r"(before)
                     : "l"(counter), "r"(groups - 1)
                     : "memory");
    return before == groups - 1;
}

/// For the whole group. Starts fetching `count` elements into the cache; `most` is a constant bound on it.
CLKIT_INLINE void prefetch_elements(global const void* elements, uint element_size, uint count, uint most) {
#pragma unroll
    for (uint line = 0; line * LINE_BYTES < most * element_size; line += GROUP_SIZE) {
        const uint at = (line + item_id()) * LINE_BYTES;
        if (at < count * element_size) {
            __asm__ volatile("prefetch.global.L2 [%0];" : : "l"((global const uchar*)elements + at));
        }
    }
}

#ifdef PREFETCH_TILES
/// Prefetches the tile that lies PREFETCH_TILES after the one at `first`, so that its group publishes its
/// sums sooner, and the groups after that wait less.
CLKIT_INLINE void prefetch_later_tile(global const void* elements, uint element_size, ulong first,
                                      ulong count) {
    const ulong later = first + PREFETCH_TILES * TILE;
    if (PREFETCH_TILES != 0 && later + TILE <= count) {
        prefetch_elements((global const uchar*)elements + later * element_size, element_size, TILE, TILE);
    }
}
#endif

// Words through which running groups talk. Each is a whole message, so none needs a fence.

CLKIT_INLINE void store_relaxed_uint(global uint* at, uint word) {
    __asm__ volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(at), "r"(word));
}

CLKIT_INLINE uint load_relaxed_uint(global const uint* at) {
    uint word;
    __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(at));
    return word;
}

CLKIT_INLINE void store_relaxed_ulong(global ulong* at, ulong word) {
    __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(at), "l"(word));
}

CLKIT_INLINE ulong load_relaxed_ulong(global const ulong* at) {
    ulong word;
    __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(at));
    return word;
}

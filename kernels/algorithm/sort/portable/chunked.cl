// A pass for any GPU. It assumes no progress between groups.
#include "chunks.cl"

TILE_KERNEL void count_digits(PASS_PARAMETERS) {
    local DigitCounts counts;
    count_chunk(VIEW(const KEY, keys_from, pass.keys_from), own_chunk(count_of(pass, counter)), pass, counts);
    for (uint digit = item_id(); digit < RADIX; digit += GROUP_SIZE) {
        *own_count(workspace, pass, digit) = sum_of_copies(counts, digit);
    }
}

/// The counts that a work-item scans at a time.
#define SCANNED_RUN 8

/// One group for each digit.
TILE_KERNEL void scan_counts(global uchar* workspace, Pass pass, uint chunks) {
    local GroupSum group_sum;
    const uint digit = (uint)get_group_id(0);
    global uint* row = digit_row(workspace, pass, digit, chunks);
    uint earlier = 0;
    for (uint first = 0; first < chunks; first += GROUP_SIZE * SCANNED_RUN) {
        const uint begin = first + item_id() * SCANNED_RUN;
        uint counts[SCANNED_RUN];
        uint sum = 0;
#pragma unroll
        for (uint i = 0; i < SCANNED_RUN; ++i) {
            counts[i] = begin + i < chunks ? row[begin + i] : 0;
            sum += counts[i];
        }
        uint total;
        uint running = earlier + group_exclusive_sum(sum, &total, &group_sum);
#pragma unroll
        for (uint i = 0; i < SCANNED_RUN; ++i) {
            if (begin + i < chunks) {
                row[begin + i] = running;
            }
            running += counts[i];
        }
        earlier += total;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item_id() == 0) {
        digit_totals(workspace, pass)[digit] = earlier;
    }
}

/// Sets `next` to where this chunk's first key goes, for each of this work-item's digits.
CLKIT_INLINE void find_chunk_starts(global uchar* workspace, Pass pass, uint next[DIGITS_PER_ITEM],
                                    local GroupSum* group_sum) {
    uint sum = 0;
#pragma unroll
    for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
        next[i] = sum + *own_count(workspace, pass, own_digit(i));
        sum += digit_totals(workspace, pass)[own_digit(i)];
    }
    uint total;
    const uint before = group_exclusive_sum(sum, &total, group_sum);
#pragma unroll
    for (uint i = 0; i < DIGITS_PER_ITEM; ++i) {
        next[i] += before;
    }
}

TILE_KERNEL void scatter(PASS_PARAMETERS) {
    local ChunkSort shared;
    local uint shifts[RADIX];
    const Chunk chunk = own_chunk(count_of(pass, counter));

    uint next[DIGITS_PER_ITEM];
    find_chunk_starts(workspace, pass, next, &shared.group_sum);
    scatter_chunk(chunk, next, &shared, shifts, PASS_ARGUMENTS);
}

// A pass for any GPU. It assumes no progress between groups.
#include "chunks.cl"

TILE_KERNEL void count_digits(PASS_PARAMETERS) {
    local DigitCounts counts;
    count_chunk(VIEW(const KEY, keys_from, pass.keys_from), own_chunk(count_of(pass, counter)), pass, counts);
    for (uint digit = item_id(); digit < RADIX; digit += GROUP_SIZE) {
        *own_count(workspace, pass, digit) = sum_of_copies(counts, digit);
    }
}

/// One group for each digit.
TILE_KERNEL void scan_counts(global uchar* workspace, Pass pass, uint chunks) {
    local GroupSum group_sum;
    const uint digit = (uint)get_group_id(0);
    global uint* row = digit_row(workspace, pass, digit, chunks);
    const uint run = (chunks + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint begin = item_id() * run;
    const uint end = min(begin + run, chunks);

    uint sum = 0;
    for (uint chunk = begin; chunk < end; ++chunk) {
        sum += row[chunk];
    }
    uint total;
    uint running = group_exclusive_sum(sum, &total, &group_sum);
    for (uint chunk = begin; chunk < end; ++chunk) {
        const uint count = row[chunk];
        row[chunk] = running;
        running += count;
    }
    if (item_id() == 0) {
        digit_totals(workspace, pass)[digit] = total;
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

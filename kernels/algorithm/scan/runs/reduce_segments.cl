// The total of each segment. Each group takes an equal chunk of the elements and the segments' ends, so any
// mix of lengths keeps all groups equally busy. Each chunk's first total then gets what the earlier chunks
// hold of that segment, from a look-back or from a second kernel.
#include "algorithm/fault.cl"
#include "algorithm/scan/serial_reduce.cl"
#include "algorithm/streaming.cl"
#include "chunk_cuts.cl"
#include "chunk_prefetch.cl"

// Of the earlier chunks, only the total since the last head is used.
#define SUM_RESTARTS(runs) ((runs).heads != 0)
#include "tile_runs.cl"

/// Each segment must come here.
CLKIT_INLINE void check_segment(Partition all, uint segment, ulong count, FAULT_PARAMETERS) {
    if (all.offsets[segment] > all.offsets[segment + 1] || all.offsets[segment + 1] > count) {
        REPORT_FAULT(segment + 1);
    }
}

CLKIT_INLINE uint begin_in_chunk(Partition all, uint segment, Cut from) {
    return max(all.offsets[segment], from.position);
}

/// Past any tile for a segment that does not end in the chunk.
CLKIT_INLINE ulong end_in_chunk(Partition all, ulong segment, Cut to) {
    return segment < to.segment ? min(all.offsets[segment + 1], to.position) : ULONG_MAX;
}

#define CHUNK_PARAMETERS \
    PARAMETERS(input), Partition all, ulong count, Cut from, Cut to, global OPERAND *totals, FAULT_PARAMETERS
#define CHUNK_ARGUMENTS ARGUMENTS(input), all, count, from, to, totals, FAULT_ARGUMENTS

#if GROUP_SIZE == 1

/// Returns the total of the elements after the last end.
CLKIT_INLINE OPERAND reduce_chunk(CHUNK_PARAMETERS) {
    uint end = from.position;
    for (uint segment = from.segment; segment < to.segment; ++segment) {
        const uint begin = begin_in_chunk(all, segment, from);
        check_segment(all, segment, count, FAULT_ARGUMENTS);
        end = end_in_chunk(all, segment, to);
        totals[segment] = reduce_serially(ARGUMENTS(input), begin, sub_sat(end, begin));
    }
    return reduce_serially(ARGUMENTS(input), end, to.position - end);
}

#else

/// Loads start at a multiple of this, so that a row of them touches no more cache lines than it must. It
/// divides a tile.
#define ALIGNED_ELEMENTS (GROUP_SIZE % 32 == 0 ? 32 : 1)

typedef struct {
    OPERAND stage[TILE];
    uint heads[GROUP_SIZE];
    GroupSum group_sum;
    uint open_segment;
} ChunkTile;

/// How far a group has come. Its chunk is done once the segment is past that of the chunk's end.
typedef struct {
    uint segment;
    uint position;
    OPERAND total;  // Since the last end.
} Progress;

#ifdef NUMBER
#define SHARE (ITEMS > 16 ? 32 : 16)
#include "algorithm/scan/share.cl"

#define STRETCH (GROUP_SIZE * SHARE)

/// Whether the numbers of one segment from `first` to `end` are worth a step of their own, which needs no
/// tile in local memory.
CLKIT_INLINE bool is_long_piece(uint first, uint end) {
    return sub_sat(end, first) > TILE / 2;
}

/// This work-item's share of the numbers from `first` to `end`, which do not fill a stretch.
CLKIT_INLINE OPERAND reduce_rest(PARAMETERS(input), ulong first, uint end) {
    OPERAND rest[SHARE];
#pragma unroll
    for (uint i = 0; i < SHARE; ++i) {
#if IS_STORED(input)
        rest[i] = is_striped_below(i, end - first) ? READ(input, first, striped(i)) : OPERAND_IDENTITY;
#else
        // Behind a branch each would wait for its own loads, so those past the end compute the last again.
        const uint start = min((uint)first, end - 1);
        const OPERAND number = READ(input, (ulong)start, min(striped(i), end - 1 - start));
        rest[i] = striped(i) < end - (uint)first ? number : OPERAND_IDENTITY;
#endif
    }
    OPERAND own = OPERAND_IDENTITY;
#pragma unroll
    for (uint i = 0; i < SHARE; ++i) {
        own = combine_operands(own, rest[i]);
    }
    return own;
}

/// This work-item's share of a long piece.
CLKIT_INLINE OPERAND reduce_piece(PARAMETERS(input), ulong count, ulong first, uint end) {
    const uint unaligned = min(-first % ALIGNED_ELEMENTS, end - first);
    const OPERAND lead = item_id() < unaligned ? READ(input, first, item_id()) : OPERAND_IDENTITY;
    OPERAND own = OPERAND_IDENTITY;
    for (first += unaligned; first + STRETCH <= end; first += STRETCH) {
        input_type held[SHARE];
        load_share(ARGUMENTS(input), count, first, held);
        own = combine_operands(own, reduce_share(held));
    }
    return combine_operands(lead, combine_operands(own, reduce_rest(ARGUMENTS(input), first, end)));
}

/// Takes what is left of the open segment, up to `end`.
CLKIT_INLINE Progress finish_segment(Progress at, uint end, CHUNK_PARAMETERS, local ChunkTile* shared) {
    Runs piece;
    group_exclusive_sum(make_runs(reduce_piece(ARGUMENTS(input), count, at.position, end), 0), &piece,
                        &shared->group_sum);
    const OPERAND total = combine_operands(at.total, load_operand(piece.total));
    const bool has_ended = at.segment < to.segment;
    if (has_ended && item_id() == 0) {
        check_segment(all, at.segment, count, FAULT_ARGUMENTS);
        totals[at.segment] = total;
    }
    return (Progress){at.segment + 1, end, has_ended ? OPERAND_IDENTITY : total};
}
#endif

/// stage_operands() for an input of `count` elements, which may stream.
CLKIT_INLINE void stage_tile(PARAMETERS(input), ulong count, ulong first, uint length, local OPERAND* stage) {
    if (length < TILE || !input_streams(count)) {
        stage_operands(ARGUMENTS(input), first, length, stage);
        return;
    }
    OPERAND held[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        held[i] = stream_input(ARGUMENTS(input), first, striped(i));
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        stage[striped(i)] = held[i];
    }
}

CLKIT_INLINE void mark_head(ulong position, ulong first, local ChunkTile* shared) {
    const uint in_tile = sub_sat(position, first);
    atomic_or(shared->heads + in_tile / ITEMS, 1u << in_tile % ITEMS);
}

/// Takes the next tile. Each work-item looks after every GROUP_SIZE-th segment that ends in it.
CLKIT_INLINE Progress reduce_tile(Progress at, CHUNK_PARAMETERS, local ChunkTile* shared) {
    const ulong first = at.position - at.position % ALIGNED_ELEMENTS;
    ulong segment = (ulong)at.segment + item_id();
    ulong end = end_in_chunk(all, segment, to);
    stage_tile(ARGUMENTS(input), count, first, tile_length(first, to.position), shared->stage);
    PREFETCH_TILE_START(input, first + TILE, to.position)
    // An unaligned position starts a segment or the chunk, so a head there shuts out the elements before it.
    if (item_id() == 0 && first != at.position) {
        mark_head(at.position, first, shared);
    }
    ulong next = segment;
    for (ulong next_end = end; next_end < first + TILE;
         next_end = end_in_chunk(all, next += GROUP_SIZE, to)) {
        mark_head(next_end, first, shared);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint heads = shared->heads[item_id()];
    shared->heads[item_id()] = 0;
    if (item_id() == 0) {
        shared->open_segment = to.segment;
    }
    const Runs carry = make_runs(at.total, 0);
    Runs in_tile;
    const Runs earlier_items =
        group_exclusive_sum(sum_own_runs(shared->stage, heads, true), &in_tile, &shared->group_sum);
    complete_first_total(shared->stage, heads, join_runs(carry, earlier_items));
    if (next < to.segment) {
        atomic_min(&shared->open_segment, (uint)next);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (; end < first + TILE; segment += GROUP_SIZE, end = end_in_chunk(all, segment, to)) {
        const bool is_empty = begin_in_chunk(all, segment, from) >= end;
        check_segment(all, segment, count, FAULT_ARGUMENTS);
        totals[segment] = is_empty ? OPERAND_IDENTITY : shared->stage[sub_sat(end, first)];
    }
    const bool is_last = first + TILE > to.position;
    return (Progress){shared->open_segment + is_last, first + TILE,
                      load_operand(join_runs(carry, in_tile).total)};
}

/// Returns the total of the elements after the last end.
CLKIT_INLINE OPERAND reduce_chunk(CHUNK_PARAMETERS, local ChunkTile* shared) {
    Progress at = {from.segment, from.position, OPERAND_IDENTITY};
    shared->heads[item_id()] = 0;
    while (at.segment <= to.segment) {
        // With bad offsets, two steps can write one total.
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#ifdef NUMBER
        const uint end = min(end_in_chunk(all, at.segment, to), (ulong)to.position);
        if (is_long_piece(at.position, end)) {
            at = finish_segment(at, end, CHUNK_ARGUMENTS, shared);
            continue;
        }
#endif
        at = reduce_tile(at, CHUNK_ARGUMENTS, shared);
    }
    return at.total;
}

#endif

/// A chunk's Runs are the segments that end in it, and the total of its elements after them. Without a
/// look-back, it only posts those.
TILE_KERNEL void reduce_segments(PARAMETERS(input), PARAMETERS(offsets), LENGTH_PARAMETERS(count),
                                 LENGTH_PARAMETERS(segments), VIEW_PARAMETERS(totals), PREFIX_PARAMETERS,
                                 FAULT_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local uint passed[2];
    local TilePrefix prefix;
    const ulong count = LENGTH(count);
    Partition all = {&READ(offsets, 0, 0), LENGTH(segments)};
    // None of these waits for another.
    const uint first_offset = all.offsets[0];
    const uint last_offset = all.offsets[all.segments];
    const uint first_probe = probe(all, 0, all.segments);
    PREFETCH_HEAD_START(input, count)
    const uint chunk = take_tile(PREFIX_ARGUMENTS, &prefix);
    all.begin = min((ulong)first_offset, count);
    all.end = clamp((ulong)last_offset, (ulong)all.begin, count);
    Cut cuts[2];
    find_cuts(all, chunk, first_probe, cuts, passed);
    global OPERAND* results = ELEMENTS(OPERAND, totals);
#if GROUP_SIZE == 1
    const OPERAND tail =
        reduce_chunk(ARGUMENTS(input), all, count, cuts[0], cuts[1], results, FAULT_ARGUMENTS);
#else
    local ChunkTile shared;
    const OPERAND tail =
        reduce_chunk(ARGUMENTS(input), all, count, cuts[0], cuts[1], results, FAULT_ARGUMENTS, &shared);
#endif
    const Runs own = make_runs(tail, cuts[1].segment - cuts[0].segment);
    post_total(chunk, own, PREFIX_ARGUMENTS);
#if LOOKS_BACK
    // This work-item has written the chunk's first total.
    const bool completes = item_id() == 0 && own.heads != 0;
    const OPERAND first_total = completes ? results[cuts[0].segment] : OPERAND_IDENTITY;
    const Runs before = sum_before_tile(chunk, own, PREFIX_ARGUMENTS, &prefix);
    if (completes) {
        results[cuts[0].segment] = combine_operands(load_operand(before.total), first_total);
    }
#endif
}

#if !LOOKS_BACK
/// For one group.
TILE_KERNEL void join_chunks(VIEW_PARAMETERS(totals), uint segments, global const uchar* chunks,
                             uint chunk_count) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    local GroupSum group_sum;
    const uint run = (chunk_count + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint begin = item_id() * run;
    const uint end = min(begin + run, chunk_count);
    Runs own = NO_RUNS;
#pragma unroll 4
    for (uint chunk = begin; chunk < end; ++chunk) {
        own = join_runs(own, VIEW(const Runs, chunks, 0)[chunk]);
    }
    Runs whole;
    Runs before = group_exclusive_sum(own, &whole, &group_sum);
    for (uint chunk = begin; chunk < end; ++chunk) {
        const Runs next = VIEW(const Runs, chunks, 0)[chunk];
        if (next.heads != 0 && before.heads < segments) {
            global OPERAND* total = ELEMENTS(OPERAND, totals) + before.heads;
            *total = combine_operands(load_operand(before.total), *total);
        }
        before = join_runs(before, next);
    }
}
#endif

// Sorting the segments of at most one tile in place, on any GPU. A group takes those that start in its
// window, as many at a time as fit in a tile.
//
// It is a merge sort. Where two runs meet, only the one segment that lies in both is merged, so short
// segments cost little.
#include "algorithm/marks.cl"
#include "algorithm/sort/pass.cl"

#define MERGE_KEY KEY
#define GOES_BEFORE(a, b) ((a) < (b))
#include "block/merge.cl"

/// The heads of a tile, which are the positions at which segments start.
typedef struct {
    uint first;
    uint last;
    uint first_past_window;
} TileHeads;

typedef struct {
    union {
        KEY keys[TILE + 1];
        VALUE values[TILE];
    } stage;
    /// Where each staged key came from.
    ushort origins[TILE];
    /// A run of work-items has its first head in its first element of these, and its last in its last.
    ushort first_heads[GROUP_SIZE];
    ushort last_heads[GROUP_SIZE];
    TileHeads heads;
} SegmentSort;

/// The whole segments of the tile that are this group's. `own` has the marks of a work-item's blocked
/// positions and of the one after them. There are none if `end` is not past `begin`.
CLKIT_INLINE MergeRuns find_segments(uint own, uint window_end, local TileHeads* heads) {
    if (item_id() == 0) {
        heads->first = UINT_MAX;
        heads->last = 0;
        heads->first_past_window = UINT_MAX;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint past_window = own & ~BITS_BELOW(min(sub_sat(window_end, blocked(0)), (uint)WORD_BITS));
    if (own != 0) {
        atomic_min(&heads->first, blocked(first_flag(own)));
        atomic_max(&heads->last, blocked(last_flag(own)));
    }
    if (past_window != 0) {
        atomic_min(&heads->first_past_window, blocked(first_flag(past_window)));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const MergeRuns segments = {heads->first, 0, min(heads->last, heads->first_past_window)};
    return segments;
}

CLKIT_INLINE bool lies_in(MergeRuns segments, uint position) {
    return position >= segments.begin && position < segments.end;
}

/// Each position outside the segments becomes a segment of its own, so nothing there moves.
CLKIT_INLINE uint with_heads_outside(uint own, MergeRuns segments) {
    const uint before = min(sub_sat(segments.begin, blocked(0)), (uint)ITEMS);
    const uint inside = min(sub_sat(segments.end, blocked(0)), (uint)ITEMS);
    return (own | BITS_BELOW(before) | ~BITS_BELOW(inside)) & BITS_BELOW(ITEMS);
}

/// An odd-even transposition sort, which is stable.
CLKIT_INLINE void sort_own_keys(uint heads, KEY keys[ITEMS], uint origins[ITEMS]) {
#pragma unroll
    for (uint round = 0; round < ITEMS; ++round) {
#pragma unroll
        for (uint i = round % 2; i + 1 < ITEMS; i += 2) {
            const bool swaps = (keys[i + 1] < keys[i]) & !(heads >> (i + 1) & 1);
            const KEY key = keys[i];
            const uint origin = origins[i];
            keys[i] = swaps ? keys[i + 1] : key;
            keys[i + 1] = swaps ? key : keys[i + 1];
            origins[i] = swaps ? origins[i + 1] : origin;
            origins[i + 1] = swaps ? origin : origins[i + 1];
        }
    }
}

CLKIT_INLINE void stage_own_keys(const KEY keys[ITEMS], const uint origins[ITEMS],
                                 local SegmentSort* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        shared->stage.keys[blocked(i)] = keys[i];
        shared->origins[blocked(i)] = origins[i];
    }
}

CLKIT_INLINE void sort_own_run(uint heads, local SegmentSort* shared) {
    KEY keys[ITEMS];
    uint origins[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        keys[i] = shared->stage.keys[blocked(i)];
        origins[i] = blocked(i);
    }
    if (heads != BITS_BELOW(ITEMS)) {
        sort_own_keys(heads, keys, origins);
    }
    stage_own_keys(keys, origins, shared);
    shared->first_heads[item_id()] = heads != 0 ? blocked(first_flag(heads)) : TILE;
    shared->last_heads[item_id()] = heads != 0 ? blocked(last_flag(heads)) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Merges each two neighbouring runs of `width` work-items.
CLKIT_INLINE void merge_level(uint width, local SegmentSort* shared) {
    const uint left = item_id() & ~(2 * width - 1);
    const uint right = left + width;
    const uint last_head = shared->last_heads[right - 1];
    const uint first_head = shared->first_heads[right];
    const MergeRuns runs = {max(last_head, left * ITEMS), right * ITEMS,
                            min(first_head, (right + width) * ITEMS)};
    const bool moves = runs.middle < runs.end && blocked(ITEMS) > runs.begin && blocked(0) < runs.end &&
                       shared->stage.keys[runs.middle] < shared->stage.keys[runs.middle - 1];
    KEY keys[ITEMS];
    uint origins[ITEMS];
    if (moves) {
        merge_own_results(shared->stage.keys, runs, keys, origins);
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            origins[i] = shared->origins[origins[i]];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (moves) {
        stage_own_keys(keys, origins, shared);
    }
    if (item_id() == left) {
        shared->first_heads[left] = min((uint)shared->first_heads[left], first_head);
        shared->last_heads[right + width - 1] = max((uint)shared->last_heads[right + width - 1], last_head);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Puts one word of each record in its place. `stride` is the words of a record.
#define PERMUTE(type, stage, words, stride, segments, origins)                             \
    {                                                                                      \
        type held[ITEMS];                                                                  \
        FOR_STRIPED_BELOW(i, (segments).end,                                               \
                          held[i] = (words)[max(striped(i), (segments).begin) * (stride)]) \
        FOR_STRIPED_BELOW(i, (segments).end, (stage)[striped(i)] = held[i])                \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                               \
        _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) {                               \
            if (lies_in(segments, striped(i))) {                                           \
                (words)[striped(i) * (stride)] = (stage)[(origins)[striped(i)]];           \
            }                                                                              \
        }                                                                                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                                      \
    }

CLKIT_INLINE void sort_segments(MergeRuns segments, uint heads, global KEY* keys, global VALUE* values,
                                Pass pass, local SegmentSort* shared) {
    KEY loaded[ITEMS];
    FOR_STRIPED_BELOW(i, segments.end, loaded[i] = keys[max(striped(i), segments.begin)])
    FOR_STRIPED_BELOW(i, segments.end, shared->stage.keys[striped(i)] = compared_bits(loaded[i], pass))
    barrier(CLK_LOCAL_MEM_FENCE);
    sort_own_run(heads, shared);
#pragma unroll 1
    for (uint width = 1; width < GROUP_SIZE; width *= 2) {
        merge_level(width, shared);
    }
    PERMUTE(KEY, shared->stage.keys, keys, 1, segments, shared->origins)
    for (int word = 0; word < VALUE_WORDS; ++word) {
        PERMUTE(VALUE, shared->stage.values, values + word, VALUE_WORDS, segments, shared->origins)
    }
}

TILE_KERNEL void sort_short_segments(PASS_PARAMETERS, global const uchar* marked, uint window) {
    local SegmentSort shared;
    global const Marks* marks = VIEW(const Marks, marked, 0);
    const uint end = end_of_segments(marks);
    const uint window_end = min(((uint)get_group_id(0) + 1) * window, end);
    for (uint first = get_group_id(0) * window; first < window_end;) {
        const uint own = marks_from(marks, first + blocked(0), end) & BITS_BELOW(ITEMS + 1);
        const MergeRuns segments = find_segments(own, window_end - first, &shared.heads);
        if (segments.begin < segments.end) {
            sort_segments(
                segments, with_heads_outside(own, segments), VIEW(KEY, keys_to, pass.keys_to) + first,
                VIEW(VALUE, values_to, pass.values_to) + (size_t)first * VALUE_WORDS, pass, &shared);
        }
        // Without a later head, the tile lies in a long segment.
        first += segments.end > 0 ? segments.end : TILE;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

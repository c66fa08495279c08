// Sorting the segments of at most one tile in place, on any GPU. A group takes those that start in its
// window, as many at a time as fit in a tile.
//
// It is a merge sort. Where two runs meet, only the one segment that lies in both is merged, and once every
// run holds a head, two more rounds merge all that are left. Short segments therefore cost little.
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
    /// The last width at which a run had no head.
    uint headless_width;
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
            const bool swaps = (keys[i + 1] < keys[i]) & ((heads & 2u << i) == 0);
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
        (shared->stage.keys + blocked(0))[i] = keys[i];
        (shared->origins + blocked(0))[i] = origins[i];
    }
}

CLKIT_INLINE void sort_own_run(uint heads, local SegmentSort* shared) {
    KEY keys[ITEMS];
    uint origins[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        keys[i] = (shared->stage.keys + blocked(0))[i];
        origins[i] = i;
    }
    if (heads != BITS_BELOW(ITEMS)) {
        sort_own_keys(heads, keys, origins);
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        origins[i] += blocked(0);
    }
    stage_own_keys(keys, origins, shared);
    if (item_id() == 0) {
        shared->headless_width = 0;
    }
    shared->first_heads[item_id()] = heads != 0 ? blocked(first_flag(heads)) : TILE;
    shared->last_heads[item_id()] = heads != 0 ? blocked(last_flag(heads)) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Merges each two neighbouring runs of `width` work-items. The pairs start at `shift`, which is 0 or
/// `width`.
CLKIT_INLINE void merge_round(uint width, uint shift, local SegmentSort* shared) {
    const uint left = ((item_id() - shift) & ~(2 * width - 1)) + shift;
    const uint right = left + width;
    const bool has_pair = item_id() >= shift && right < GROUP_SIZE;
    const uint last_head = has_pair ? shared->last_heads[right - 1] : 0;
    const uint first_head = has_pair ? shared->first_heads[right] : 0;
    const MergeRuns runs = {max(last_head, left * ITEMS), right * ITEMS,
                            min(first_head, (right + width) * ITEMS)};
    const bool moves = has_pair && runs.middle < runs.end && blocked(ITEMS) > runs.begin &&
                       blocked(0) < runs.end &&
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
    if (has_pair && item_id() == left) {
        const uint left_first = shared->first_heads[left];
        if (left_first == TILE || first_head == TILE) {
            atomic_max(&shared->headless_width, width);
        }
        shared->first_heads[left] = min(left_first, first_head);
        shared->last_heads[right + width - 1] = max((uint)shared->last_heads[right + width - 1], last_head);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE void merge_runs(local SegmentSort* shared) {
#pragma unroll 1
    for (uint width = 1, shift = 0; width < GROUP_SIZE;) {
        merge_round(width, shift, shared);
        const bool has_headless_run = shared->headless_width == width;
        width = shift != 0 ? GROUP_SIZE : has_headless_run ? 2 * width : width;
        shift = has_headless_run ? 0 : width;
    }
}

/// Runs `statement` for each `i` whose striped position lies in the segments.
#define FOR_SEGMENTS(i, segments, statement)                                                \
    _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) {                                    \
        if (is_striped_below(i, (segments).end) & !is_striped_below(i, (segments).begin)) { \
            statement;                                                                      \
        }                                                                                   \
    }

/// Puts one word of each record in its place. `stride` is the words of a record. Only global memory is
/// reached under a condition, since PoCL miscompiles one right after the barrier.
#define PERMUTE(type, stage, words, stride, segments, origins)                           \
    {                                                                                    \
        global type* own = (words) + item_id() * (stride);                               \
        type held[ITEMS] = {0};                                                          \
        FOR_SEGMENTS(i, segments, held[i] = own[i * GROUP_SIZE * (stride)])              \
        FOR_STRIPED(i, TILE, ((stage) + item_id())[i * GROUP_SIZE] = held[i])            \
        barrier(CLK_LOCAL_MEM_FENCE);                                                    \
        FOR_STRIPED(i, TILE, held[i] = (stage)[((origins) + item_id())[i * GROUP_SIZE]]) \
        FOR_SEGMENTS(i, segments, own[i * GROUP_SIZE * (stride)] = held[i])              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                    \
    }

CLKIT_INLINE void sort_segments(MergeRuns segments, uint heads, global KEY* keys, global VALUE* values,
                                Pass pass, local SegmentSort* shared) {
    KEY loaded[ITEMS] = {0};
    FOR_SEGMENTS(i, segments, loaded[i] = (keys + item_id())[i * GROUP_SIZE])
    FOR_STRIPED(i, TILE, (shared->stage.keys + item_id())[i * GROUP_SIZE] = compared_bits(loaded[i], pass))
    barrier(CLK_LOCAL_MEM_FENCE);
    sort_own_run(heads, shared);
    merge_runs(shared);
    PERMUTE(KEY, shared->stage.keys, keys, 1, segments, shared->origins)
    for (int word = 0; word < VALUE_WORDS; ++word) {
        PERMUTE(VALUE, shared->stage.values, values + word, VALUE_WORDS, segments, shared->origins)
    }
}

TILE_KERNEL void sort_short_segments(PASS_PARAMETERS, global const uint* marks, uint window) {
    local SegmentSort shared;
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

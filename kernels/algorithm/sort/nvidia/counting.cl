// A stable rank sort of at most one tile that is spread over the compute units of NVIDIA's GPUs, and takes
// the same time for any keys. The destination may be the source.
//
// A key's rank is the count of those that go before it. Each group finds the ranks of one row of keys, and
// the last group to finish moves them all, so that none has to wait. Where there are more rows than groups,
// at most twice as many, the keys that are left over are shared out one by one.
#include "algorithm/sort/pass.cl"
#include "block/ptx.cl"

/// A row has a key for each lane of a warp.
#define ROW WARP_SIZE

/// The layout of the context's barrier workspace.
typedef struct {
    uint finished_groups;  // 0 between launches.
    ushort ranks[TILE];
} Exchange;

typedef struct {
    union {
        KEY bits[TILE];
        KEY keys[TILE];
        VALUE values[TILE];
    } stage __attribute__((aligned(16)));  // For wide loads.
    uint ranks[ROW];
    uint leftover_ranks[ROW];
} Shared;

/// The position of the leftover key that this group takes in that turn.
CLKIT_INLINE uint leftover(uint turn) {
    return (ROW + turn) * (uint)get_num_groups(0) + (uint)get_group_id(0);
}

/// What pads the tile goes before no key.
CLKIT_INLINE void stage_compared_bits(const KEY keys[ITEMS], uint count, Pass pass, KEY bits[ITEMS],
                                      local Shared* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        bits[i] = striped(i) < count ? compared_bits(keys[i], pass) : ~(KEY)0;
        shared->stage.bits[striped(i)] = bits[i];
    }
    if (item_id() < ROW) {
        shared->ranks[item_id()] = 0;
        shared->leftover_ranks[item_id()] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// How many keys of a row go before one with the bits `own`. The first `tie_winners` also do when equal.
CLKIT_INLINE uint count_in_row(local const KEY* row, KEY own, uint tie_winners) {
    uint earlier = 0;
#pragma unroll
    for (uint i = 0; i < ROW; ++i) {
        earlier = plus_one_if(i < tie_winners ? row[i] <= own : row[i] < own, earlier);
    }
    return earlier;
}

/// The warps share out the rows, and each lane compares them with its key of the group's own row.
CLKIT_INLINE void count_ranks(uint own_row, uint rows, local Shared* shared) {
    const KEY own = shared->stage.bits[own_row * ROW + lane_id()];
    uint earlier = 0;
#pragma unroll 1
    for (uint row = warp_id(); row < rows; row += GROUP_SIZE / WARP_SIZE) {
        local const KEY* others = shared->stage.bits + row * ROW;
        // Three calls, since a constant leaves one comparison for each key.
        earlier += row < own_row   ? count_in_row(others, own, ROW)
                   : row > own_row ? count_in_row(others, own, 0)
                                   : count_in_row(others, own, lane_id());
    }
    atomic_add(&shared->ranks[lane_id()], earlier);
}

/// Too few to fill a warp's lanes, so each work-item compares one at a time with the keys that it loaded.
CLKIT_INLINE void count_leftover_ranks(const KEY bits[ITEMS], uint count, local Shared* shared) {
#pragma unroll 1
    for (uint turn = 0; leftover(turn) < count; ++turn) {
        const KEY own = shared->stage.bits[leftover(turn)];
        uint earlier = 0;
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            const bool wins_ties = striped(i) < leftover(turn);
            earlier = plus_one_if((bits[i] < own) | (wins_ties & (bits[i] == own)), earlier);
        }
        atomic_add(&shared->leftover_ranks[turn], earlier);  // The compiler sums each warp first.
    }
}

/// Returns whether all other groups have published theirs. They have then read the keys, and this one sees
/// their ranks.
CLKIT_INLINE bool publish_ranks(uint own_row, uint groups, uint count, local const Shared* shared,
                                global Exchange* exchange) {
    bool is_last = false;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (warp_id() == 0) {
        exchange->ranks[own_row * ROW + lane_id()] = (ushort)shared->ranks[lane_id()];
        if (leftover(lane_id()) < count) {
            exchange->ranks[leftover(lane_id())] = (ushort)shared->leftover_ranks[lane_id()];
        }
        warp_barrier();
        if (lane_id() == 0) {
            is_last = finishes_last(&exchange->finished_groups, groups);
        }
    }
    return any_in_group(is_last);
}

CLKIT_INLINE void load_words(global const VALUE* values, uint word, uint count, Pass pass,
                             VALUE words[ITEMS]) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        words[i] = striped(i) < count ? value_word(values, striped(i), word, pass) : 0;
    }
}

/// Through local memory, so that global memory is written in order.
CLKIT_INLINE void move_keys(const KEY keys[ITEMS], const uint ranks[ITEMS], uint count, global KEY* output,
                            local Shared* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        shared->stage.keys[ranks[i]] = keys[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < count) {
            output[striped(i)] = shared->stage.keys[striped(i)];
        }
    }
}

CLKIT_INLINE void move_words(const VALUE words[ITEMS], const uint ranks[ITEMS], uint count,
                             global VALUE* output, local Shared* shared) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        shared->stage.values[ranks[i]] = words[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < count) {
            output[striped(i) * VALUE_WORDS] = shared->stage.values[striped(i)];
        }
    }
}

/// Elements past the end keep their positions. The values' first words load while the keys move.
CLKIT_INLINE void move_records(const KEY keys[ITEMS], uint count, global const Exchange* exchange,
                               local Shared* shared, PASS_PARAMETERS) {
    uint ranks[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        ranks[i] = striped(i) < count ? exchange->ranks[striped(i)] : striped(i);
    }
    global const VALUE* values = VIEW(const VALUE, values_from, pass.values_from);
    VALUE words[ITEMS];
    if (VALUE_WORDS > 0) {
        load_words(values, 0, count, pass, words);
    }
    move_keys(keys, ranks, count, VIEW(KEY, keys_to, pass.keys_to), shared);
    for (int word = 0; word < VALUE_WORDS; ++word) {
        move_words(words, ranks, count, VIEW(VALUE, values_to, pass.values_to) + word, shared);
        if (word + 1 < VALUE_WORDS) {
            load_words(values, word + 1, count, pass, words);
        }
    }
}

TILE_KERNEL void sort_by_counting(PASS_PARAMETERS) {
    local Shared shared;
    const uint count = count_of(pass, counter);
    const uint rows = (count + ROW - 1) / ROW;
    const uint own_row = get_group_id(0);
    if (own_row >= rows) {
        return;
    }
    KEY keys[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        keys[i] = striped(i) < count ? VIEW(const KEY, keys_from, pass.keys_from)[striped(i)] : 0;
    }
    KEY bits[ITEMS];
    stage_compared_bits(keys, count, pass, bits, &shared);
    count_ranks(own_row, rows, &shared);
    count_leftover_ranks(bits, count, &shared);
    global Exchange* exchange = VIEW(Exchange, workspace, pass.workspace);
    if (publish_ranks(own_row, min(rows, (uint)get_num_groups(0)), count, &shared, exchange)) {
        move_records(keys, count, exchange, &shared, PASS_ARGUMENTS);
    }
}

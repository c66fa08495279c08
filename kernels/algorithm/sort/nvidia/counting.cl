// A stable sort of at most one tile that is spread over the compute units of NVIDIA's GPUs, and takes the
// same time for any keys. The destination may be the source.
//
// A key's place is the count of those that go before it. Each group finds the places of one row of keys, and
// the last group to finish moves them all, so that none has to wait. Where there are more rows than groups,
// at most twice as many, the keys that are left over are dealt out one by one.
#include "algorithm/sort/pass.cl"
#include "block/ptx.cl"

/// A row has a key for each lane of a warp.
#define ROW WARP_SIZE

/// The workspace is the queue's notepad.
typedef struct {
    uint finished_groups;  // 0 between launches.
    ushort places[TILE];
} Notepad;

typedef struct {
    union {
        KEY bits[TILE];
        KEY keys[TILE];
        VALUE values[TILE];
    } stage __attribute__((aligned(16)));  // For wide loads.
    uint places[ROW];
    uint leftover_places[ROW];
} Shared;

/// The position of the leftover key that this group is dealt in that turn.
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
        shared->places[item_id()] = 0;
        shared->leftover_places[item_id()] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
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
CLKIT_INLINE void count_places(uint own_row, uint rows, local Shared* shared) {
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
    atomic_add(&shared->places[lane_id()], earlier);
}

/// Too few to fill a warp's lanes, so each work-item compares one at a time with the keys that it loaded.
CLKIT_INLINE void count_leftover_places(const KEY bits[ITEMS], uint count, local Shared* shared) {
#pragma unroll 1
    for (uint turn = 0; leftover(turn) < count; ++turn) {
        const KEY own = shared->stage.bits[leftover(turn)];
        uint earlier = 0;
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            const bool wins_ties = striped(i) < leftover(turn);
            earlier = plus_one_if((bits[i] < own) | (wins_ties & (bits[i] == own)), earlier);
        }
        atomic_add(&shared->leftover_places[turn], earlier);  // The compiler sums each warp first.
    }
}

/// Returns whether all other groups have posted theirs. They have then read the keys, and this one sees their
/// places. The count of finished groups wraps to 0 with the last.
CLKIT_INLINE bool post_places(uint own_row, uint groups, uint count, local const Shared* shared,
                              global Notepad* notepad) {
    uint finished_before = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (warp_id() == 0) {
        notepad->places[own_row * ROW + lane_id()] = (ushort)shared->places[lane_id()];
        if (leftover(lane_id()) < count) {
            notepad->places[leftover(lane_id())] = (ushort)shared->leftover_places[lane_id()];
        }
        warp_barrier();
        if (lane_id() == 0) {
            __asm__ volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                             : "=r"(finished_before)
                             : "l"(&notepad->finished_groups), "r"(groups - 1)
                             : "memory");
        }
    }
    return any_in_group(finished_before == groups - 1);
}

CLKIT_INLINE void load_words(global const VALUE* values, uint word, uint count, Pass pass,
                             VALUE words[ITEMS]) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        words[i] = striped(i) < count ? value_word(values, striped(i), word, pass) : 0;
    }
}

/// Through local memory, so that global memory is written in order.
CLKIT_INLINE void move_keys(const KEY keys[ITEMS], const uint places[ITEMS], uint count, global KEY* output,
                            local Shared* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        shared->stage.keys[places[i]] = keys[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < count) {
            output[striped(i)] = shared->stage.keys[striped(i)];
        }
    }
}

CLKIT_INLINE void move_words(const VALUE words[ITEMS], const uint places[ITEMS], uint count,
                             global VALUE* output, local Shared* shared) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        shared->stage.values[places[i]] = words[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        if (striped(i) < count) {
            output[striped(i) * VALUE_WORDS] = shared->stage.values[striped(i)];
        }
    }
}

/// Elements past the end keep their places. The values' first words load while the keys move.
CLKIT_INLINE void move_records(const KEY keys[ITEMS], uint count, global const Notepad* notepad,
                               local Shared* shared, PASS_PARAMETERS) {
    uint places[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        places[i] = striped(i) < count ? notepad->places[striped(i)] : striped(i);
    }
    global const VALUE* values = VIEW(const VALUE, values_from, pass.values_from);
    VALUE words[ITEMS];
    if (VALUE_WORDS > 0) {
        load_words(values, 0, count, pass, words);
    }
    move_keys(keys, places, count, VIEW(KEY, keys_to, pass.keys_to), shared);
    for (int word = 0; word < VALUE_WORDS; ++word) {
        move_words(words, places, count, VIEW(VALUE, values_to, pass.values_to) + word, shared);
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
    count_places(own_row, rows, &shared);
    count_leftover_places(bits, count, &shared);
    global Notepad* notepad = VIEW(Notepad, workspace, pass.workspace);
    if (post_places(own_row, min(rows, (uint)get_num_groups(0)), count, &shared, notepad)) {
        move_records(keys, count, notepad, &shared, PASS_ARGUMENTS);
    }
}

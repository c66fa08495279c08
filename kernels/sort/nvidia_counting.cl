// A stable sort of at most one tile that is spread over the compute units of NVIDIA's GPUs, and takes the
// same time for any keys. The destination may be the source.
//
// A key's place is the count of those that go before it. Each group finds the places of one row of keys, and
// the last group to finish moves them all, so that none has to wait.
#include "../scan/ptx.cl"
#include "pass.cl"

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
} Shared;

/// What pads the last row goes before no key.
PHASE void stage_compared_bits(const KEY keys[ITEMS], uint count, Pass pass, local Shared* shared) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        shared->stage.bits[striped(i)] = striped(i) < count ? compared_bits(keys[i], pass) : ~(KEY)0;
    }
    if (item_id() < ROW) {
        shared->places[item_id()] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// In one instruction, where the compiler would take a selection and a sum.
PHASE uint plus_one_if(bool condition, uint count) {
    __asm__(
        "{ .reg .pred holds;\n"
        "setp.ne.u32 holds, %1, 0;\n"
        "@holds add.u32 %0, %0, 1; }"
        : "+r"(count)
        : "r"((uint)condition));
    return count;
}

/// How many keys of a row go before one with the bits `own`. The first `tie_winners` also do when equal.
PHASE uint count_in_row(local const KEY* row, KEY own, uint tie_winners) {
    uint earlier = 0;
#pragma unroll
    for (uint i = 0; i < ROW; ++i) {
        earlier = plus_one_if(i < tie_winners ? row[i] <= own : row[i] < own, earlier);
    }
    return earlier;
}

/// The warps share out the rows, and each lane compares them with its key of the group's own row.
PHASE void count_places(uint own_row, uint rows, local Shared* shared) {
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
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Returns whether all other groups have posted theirs. They have then read the keys, and this one sees their
/// places. The count of finished groups wraps to 0 with the last.
PHASE bool post_places(uint own_row, uint rows, local const Shared* shared, global Notepad* notepad) {
    uint finished_before = UINT_MAX;
    if (warp_id() == 0) {
        notepad->places[own_row * ROW + lane_id()] = (ushort)shared->places[lane_id()];
        warp_barrier();
        if (lane_id() == 0) {
            __asm__ volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                             : "=r"(finished_before)
                             : "l"(&notepad->finished_groups), "r"(rows - 1)
                             : "memory");
        }
    }
    return any_in_group(finished_before == rows - 1);
}

PHASE void load_words(global const VALUE* values, uint word, uint count, Pass pass, VALUE words[ITEMS]) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        words[i] = striped(i) < count ? value_word(values, striped(i), word, pass) : 0;
    }
}

/// Through local memory, so that global memory is written in order.
PHASE void move_keys(const KEY keys[ITEMS], const uint places[ITEMS], uint count, global KEY* output,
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

PHASE void move_words(const VALUE words[ITEMS], const uint places[ITEMS], uint count, global VALUE* output,
                      local Shared* shared) {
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
PHASE void move_records(const KEY keys[ITEMS], uint count, global const Notepad* notepad,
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
    stage_compared_bits(keys, count, pass, &shared);
    count_places(own_row, rows, &shared);
    global Notepad* notepad = VIEW(Notepad, workspace, pass.workspace);
    if (post_places(own_row, rows, &shared, notepad)) {
        move_records(keys, count, notepad, &shared, PASS_ARGUMENTS);
    }
}

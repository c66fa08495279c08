// Keys without values that take few distinct values need not move. Each chunk counts how often it has each
// one, and the result is written as runs.
#pragma once

#include "tasks.cl"

#define MAX_TALLIED_KEYS 4096
/// The hash table stays so empty that a key is nearly always in its first place.
#define PLACES_PER_KEY 8
/// Keys that collide more often than this are not worth tallying.
#define MAX_PROBES 16
/// Up to so many keys, comparing vectors with each is faster than hashing.
#define MAX_COMPARED_KEYS 12
#define TALLY_STRETCH 1024
/// 2^64 over the golden ratio, which spreads any progression of keys.
#define HASH_FACTOR 0x9E3779B97F4A7C15ul

typedef struct {
    uint size;
    uint capacity;
    uint place_bits;
    KEY keys[MAX_TALLIED_KEYS];
    uint counts[MAX_TALLIED_KEYS];
    /// Indices of the keys. The first key has no place, so that 0 also marks an empty one.
    ushort places[MAX_TALLIED_KEYS * PLACES_PER_KEY];
} Tally;

/// A chunk's tally in sorted order. It waits for the next launch in the chunk's span of the other side.
typedef struct {
    KEY key;
    KEY end;  // The chunk's keys up to and including these.
} TallyEntry;

/// The workspace must hold a run for each entry, and comparing with the siblings must cost less than a move.
CLKIT_INLINE void start_tally(Tally* tally, KEY first_key, Chunk chunk) {
    const uint keys_per_entry = max((uint)(MIN_LENGTH / RADIX * 2), 4 * chunk.siblings);
    tally->capacity = clamp(length_of(chunk.part.span) / keys_per_entry, 1u, (uint)MAX_TALLIED_KEYS);
    tally->place_bits = 32 - clz(tally->capacity * PLACES_PER_KEY - 1);
    for (uint place = 0; place < 1u << tally->place_bits; ++place) {
        tally->places[place] = 0;
    }
    tally->size = 1;
    tally->keys[0] = first_key;
    tally->counts[0] = 0;
}

/// For a key that is not in its first place. Returns its index, or MAX_TALLIED_KEYS if there is no room.
CLKIT_DETAIL_OUT_OF_LINE uint find_or_add(Tally* tally, KEY key, uint first_place) {
    for (uint probe = 0; probe < MAX_PROBES; ++probe) {
        ushort* place = &tally->places[(first_place + probe) & ((1u << tally->place_bits) - 1)];
        if (tally->keys[*place] == key) {
            return *place;
        }
        if (*place == 0) {
            if (tally->size == tally->capacity) {
                break;
            }
            *place = tally->size++;
            tally->keys[*place] = key;
            tally->counts[*place] = 0;
            return *place;
        }
    }
    return MAX_TALLIED_KEYS;
}

/// Returns false if the tally is full.
CLKIT_INLINE bool tally_by_hashing(global const KEY* keys, size_t count, Tally* tally) {
    const uint shift = 64 - tally->place_bits;
#pragma unroll 4
    for (size_t i = 0; i < count; ++i) {
        const size_t place = keys[i] * HASH_FACTOR >> shift;
        size_t index = tally->places[place];
        if (tally->keys[index] != keys[i] &&
            (index = find_or_add(tally, keys[i], place)) == MAX_TALLIED_KEYS) {
            return false;
        }
        ++tally->counts[index];
    }
    return true;
}

/// Counts all the keys, or none if one of them is new.
CLKIT_INLINE bool tally_by_comparing(global const KEY* keys, size_t count, Tally* tally) {
    KEY matches[MAX_COMPARED_KEYS];
    KEY total = 0;
    for (uint index = 0; index < tally->size; ++index) {
        const KEY known = tally->keys[index];
        KEY found = 0;
        for (size_t i = 0; i < count; ++i) {
            found += keys[i] == known;
        }
        matches[index] = found;
        total += found;
    }
    for (uint index = 0; total == count && index < tally->size; ++index) {
        tally->counts[index] += matches[index];
    }
    return total == count;
}

/// Returns false as soon as the tally is full.
CLKIT_INLINE bool tally_keys(global const KEY* keys, Span span, Tally* tally) {
    for (size_t first = span.begin; first < span.end; first += TALLY_STRETCH) {
        const size_t count = min((size_t)TALLY_STRETCH, span.end - first);
        const bool is_counted =
            tally->size <= MAX_COMPARED_KEYS && tally_by_comparing(keys + first, count, tally);
        if (!is_counted && !tally_by_hashing(keys + first, count, tally)) {
            return false;
        }
    }
    return true;
}

/// A Shell sort. It leaves the places useless.
CLKIT_INLINE void sort_tally(Tally* tally, Pass pass) {
    for (uint gap = tally->size; gap > 1;) {
        gap = gap / 3 | 1;
        for (uint next = gap; next < tally->size; ++next) {
            const KEY key = tally->keys[next];
            const uint count = tally->counts[next];
            uint at = next;
            for (; at >= gap && compared_bits(tally->keys[at - gap], pass) > compared_bits(key, pass);
                 at -= gap) {
                tally->keys[at] = tally->keys[at - gap];
                tally->counts[at] = tally->counts[at - gap];
            }
            tally->keys[at] = key;
            tally->counts[at] = count;
        }
    }
}

/// Returns the number of entries, or 0 if two different keys tie, as 0 and -0 do. Runs would lose their
/// order.
CLKIT_INLINE uint store_tally(Tally* tally, Pass pass, global TallyEntry* entries) {
    sort_tally(tally, pass);
    for (uint index = 0, end = 0; index < tally->size; ++index) {
        if (index > 0 &&
            compared_bits(tally->keys[index - 1], pass) == compared_bits(tally->keys[index], pass)) {
            return 0;
        }
        end += tally->counts[index];
        entries[index] = (TallyEntry){tally->keys[index], end};
    }
    return tally->size;
}

CLKIT_INLINE global TallyEntry* entries_of(Chunk chunk, Side other_side) {
    return (global TallyEntry*)(other_side.keys + chunk.part.span.begin);
}

/// Adds a run to the next level for each entry of a chunk. Equal keys of earlier siblings go before it.
CLKIT_INLINE void add_runs(global Tasks* tasks, uint index, Side other_side, Pass pass) {
    const Chunk chunk = *chunk_at(tasks, pass.number, index);
    global const TallyEntry* own = entries_of(chunk, other_side);
    const uint size = slot_at(tasks, index)->tallied_keys;
    uint starts[MAX_TALLIED_KEYS];
    for (uint entry = 0; entry < size; ++entry) {
        starts[entry] = chunk_at(tasks, pass.number, chunk.first)->part.span.begin;
    }
    for (uint sibling = chunk.first; sibling < chunk.first + chunk.siblings; ++sibling) {
        global const TallyEntry* theirs = entries_of(*chunk_at(tasks, pass.number, sibling), other_side);
        const uint their_size = slot_at(tasks, sibling)->tallied_keys;
        for (uint entry = 0, next = 0, before = 0; entry < size; ++entry) {
            const KEY bits = compared_bits(own[entry].key, pass);
            for (; next < their_size; before = theirs[next++].end) {
                const KEY their_bits = compared_bits(theirs[next].key, pass);
                if (their_bits > bits || (their_bits == bits && sibling >= index)) {
                    break;
                }
            }
            starts[entry] += before;
        }
    }
    const uint first = atomic_add(&tasks->levels[pass.number + 1].runs, size);
    for (uint entry = 0; entry < size; ++entry) {
        const uint length = own[entry].end - (entry == 0 ? 0 : own[entry - 1].end);
        *run_at(tasks, first + entry) = (Run){{starts[entry], starts[entry] + length}, own[entry].key};
    }
}

CLKIT_INLINE void write_run(Run run, global KEY* result) {
    for (size_t position = run.span.begin; position < run.span.end; ++position) {
        result[position] = run.key;
    }
}

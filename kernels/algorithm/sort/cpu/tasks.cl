// The workspace of the sort for CPUs: each level's chunks to partition, buckets to finish and runs to write.
// Tasks are added in one launch and taken in a later one, so no work-item waits for another.
#pragma once

#include "records.cl"

/// One for each digit, and one that the last adds to.
#define MAX_LEVELS (64 / RADIX_BITS + 1)

typedef struct {
    uint chunks;
    uint buckets;
    uint runs;
    uint next_to_count;
    uint next_to_scatter;
    uint next_to_finish;
    uint next_to_write;
} Level;

/// Records that agree in all but the lowest `bit_count` of their compared bits.
typedef struct {
    Span span;
    uint bit_count;
    uint is_in_first;
} Bucket;

/// A part of a large bucket. Its parts are the `siblings` chunks from `first` on.
typedef struct {
    Bucket part;
    uint first;
    uint siblings;
} Chunk;

/// Identical keys in the result.
typedef struct {
    Span span;
    ulong key;
} Run;

/// The room that one chunk needs. A level has at most one for every MIN_LENGTH keys, or a single one.
typedef struct {
    Chunk chunks[2];  // Of even and of odd levels.
    uint differing_bits;
    uint is_in_order;
    ulong tallied_keys;  // 0 unless the chunk has a whole tally.
    uint counts[RADIX];
    Bucket buckets[RADIX];
    Run runs[RADIX];
} Slot;

/// The slots follow. The host knows the sizes of both.
typedef struct __attribute__((aligned(64))) {
    Level levels[MAX_LEVELS];
} Tasks;

CLKIT_INLINE global Slot* slot_at(global Tasks* tasks, uint index) {
    return (global Slot*)(tasks + 1) + index;
}

CLKIT_INLINE global Chunk* chunk_at(global Tasks* tasks, uint level, uint index) {
    return &slot_at(tasks, index)->chunks[level % 2];
}

CLKIT_INLINE global Bucket* bucket_at(global Tasks* tasks, uint index) {
    return &slot_at(tasks, index / RADIX)->buckets[index % RADIX];
}

CLKIT_INLINE global Run* run_at(global Tasks* tasks, uint index) {
    return &slot_at(tasks, index / RADIX)->runs[index % RADIX];
}

/// In a sort of `count` keys, a longer bucket would leave the cache, or keep the other cores waiting.
CLKIT_INLINE uint longest_bucket(uint count) {
    return clamp(count / MAX_CHUNKS, (uint)MIN_LENGTH, (uint)MAX_LENGTH);
}

CLKIT_INLINE void add_chunks(global Tasks* tasks, uint level, Bucket bucket, uint longest) {
    const ulong length = length_of(bucket.span);
    const uint chunks = clamp(length_of(bucket.span) / longest, 1u, (uint)MAX_CHUNKS);
    const uint first = atomic_add(&tasks->levels[level].chunks, chunks);
    for (uint i = 0; i < chunks; ++i) {
        Chunk chunk = {bucket, first, chunks};
        chunk.part.span.begin = bucket.span.begin + length * i / chunks;
        chunk.part.span.end = bucket.span.begin + length * (i + 1) / chunks;
        *chunk_at(tasks, level, first + i) = chunk;
    }
}

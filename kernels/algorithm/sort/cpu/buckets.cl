// The sort for CPUs, where a group is one work-item that takes task after task.
//
// It partitions by the highest digit, which leaves buckets. A bucket that fits in the cache is finished there
// by one work-item. All work-items partition the larger ones by the next digit, in the next level, and so on.
// Level `pass.number` moves records between the same sides as that pass of a sort from the lowest digit.
#include "finish.cl"
#include "partition.cl"
#include "tasks.cl"

/// One group.
TILE_KERNEL void start_sort(PASS_PARAMETERS) {
    global Tasks* tasks = VIEW(Tasks, workspace, pass.workspace);
    for (uint level = 0; level < MAX_LEVELS; ++level) {
        tasks->levels[level] = (Level){0};
    }
    const uint count = count_of(pass, counter);
    add_chunks(tasks, 0, (Span){0, count}, longest_bucket(count));
}

TILE_KERNEL void count_chunks(PASS_PARAMETERS) {
    global Tasks* tasks = VIEW(Tasks, workspace, pass.workspace);
    global Level* level = &tasks->levels[pass.number];
    for (uint chunk; (chunk = atomic_inc(&level->next_to_count)) < level->chunks;) {
        count_digits(VIEW(const KEY, keys_from, pass.keys_from), chunk_at(tasks, pass.number, chunk)->span,
                     pass, slot_at(tasks, chunk)->counts, 1);
    }
}

/// Adds up the counts of a chunk and its siblings. Digit `d` then has `bounds[d]` to `bounds[d + 1]`, and
/// this chunk's records with it go to `starts[d]`.
CLKIT_INLINE void find_digit_starts(global Tasks* tasks, uint level, uint index, uint* bounds, uint* starts) {
    const Chunk chunk = *chunk_at(tasks, level, index);
    uint before[RADIX] = {0};
    uint totals[RADIX] = {0};
    for (uint sibling = chunk.first; sibling < chunk.first + chunk.siblings; ++sibling) {
        for (uint digit = 0; digit < RADIX; ++digit) {
            const uint count = slot_at(tasks, sibling)->counts[digit];
            before[digit] += sibling < index ? count : 0;
            totals[digit] += count;
        }
    }
    bounds[0] = chunk_at(tasks, level, chunk.first)->span.begin;
    for (uint digit = 0; digit < RADIX; ++digit) {
        starts[digit] = bounds[digit] + before[digit];
        bounds[digit + 1] = bounds[digit] + totals[digit];
    }
}

CLKIT_INLINE void add_buckets(global Tasks* tasks, uint level, const uint* bounds, uint longest) {
    for (uint digit = 0; digit < RADIX; ++digit) {
        const Span bucket = {bounds[digit], bounds[digit + 1]};
        if (length_of(bucket) > longest) {
            add_chunks(tasks, level, bucket, longest);
        } else if (length_of(bucket) > 0) {
            *bucket_at(tasks, atomic_inc(&tasks->levels[level].buckets)) = bucket;
        }
    }
}

TILE_KERNEL void scatter_chunks(PASS_PARAMETERS) {
    global Tasks* tasks = VIEW(Tasks, workspace, pass.workspace);
    global Level* level = &tasks->levels[pass.number];
    const uint count = count_of(pass, counter);
    for (uint index; (index = atomic_inc(&level->next_to_scatter)) < level->chunks;) {
        const Chunk chunk = *chunk_at(tasks, pass.number, index);
        uint bounds[RADIX + 1];
        uint starts[RADIX];
        find_digit_starts(tasks, pass.number, index, bounds, starts);
        if (index == chunk.first) {
            add_buckets(tasks, pass.number + 1, bounds, longest_bucket(count));
        }
        uint counts[RADIX];
        for (uint digit = 0; digit < RADIX; ++digit) {
            counts[digit] = slot_at(tasks, index)->counts[digit];
        }
        scatter(SIDE(from), SIDE(to), chunk.span, counts, starts, count, pass);
    }
}

/// `pass` has all the remaining bits. Both sides are written.
TILE_KERNEL void finish_buckets(PASS_PARAMETERS) {
    global Tasks* tasks = VIEW(Tasks, workspace, pass.workspace);
    global Level* level = &tasks->levels[pass.number];
    for (uint bucket; (bucket = atomic_inc(&level->next_to_finish)) < level->buckets;) {
        const Span span = *bucket_at(tasks, bucket);
        finish(from_record(SIDE(from), span.begin), from_record(SIDE(to), span.begin), length_of(span), pass);
    }
}

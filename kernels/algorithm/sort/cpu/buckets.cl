// The sort for CPUs, where a group is one work-item that takes task after task.
//
// It partitions by the highest digit, which leaves buckets. A bucket that fits in the cache is finished there
// by one work-item. All work-items partition the larger ones by the next digit, in the next level, and so on.
// Each bucket knows which bits are left to sort and on which side it lies, so digits that all its keys share
// move nothing, and neither does a bucket that is in order or that tally.cl can write.
//
// `pass` has all the bits. Its `from` is the second side, or in level 0 the source, and its `to` is the
// first.
#include "finish.cl"
#include "partition.cl"
#include "tally.cl"

#define LEVEL_PARAMETERS PASS_PARAMETERS, uint ends_in_first
#define SIDE_WHERE(is_first) ((is_first) ? SIDE(to) : SIDE(from))

/// The bits that are left to sort in a bucket.
CLKIT_INLINE Pass bits_left(Pass pass, Bucket bucket) {
    pass.bit_count = bucket.bit_count;
    return pass;
}

/// The highest digit of those.
CLKIT_INLINE Pass next_digit(Pass pass, Bucket bucket) {
    pass.bit_count = min(bucket.bit_count, (uint)RADIX_BITS);
    pass.first_bit += bucket.bit_count - pass.bit_count;
    return pass;
}

/// One group.
TILE_KERNEL void start_sort(LEVEL_PARAMETERS) {
    global Tasks* tasks = VIEW(Tasks, workspace, pass.workspace);
    for (uint level = 0; level < MAX_LEVELS; ++level) {
        tasks->levels[level] = (Level){0};
    }
    const uint count = count_of(pass, counter);
    if (count > 0) {
        add_chunks(tasks, 0, (Bucket){{0, count}, pass.bit_count, false}, longest_bucket(count));
    }
}

/// Returns the entries of the chunk's tally, or 0 if it has none. With one, `counts` has those of the next
/// digit, in case a sibling has none.
CLKIT_DETAIL_OUT_OF_LINE uint tally_chunk(Chunk chunk, global const KEY* keys, Side other_side, Pass pass,
                                          global uint* counts) {
    Tally tally;
    start_tally(&tally, keys[chunk.part.span.begin], chunk);
    if (!tally_keys(keys, chunk.part.span, &tally)) {
        return 0;
    }
    for (uint digit = 0; digit < RADIX; ++digit) {
        counts[digit] = 0;
    }
    for (uint index = 0; index < tally.size; ++index) {
        counts[digit_of(tally.keys[index], next_digit(pass, chunk.part))] += tally.counts[index];
    }
    return store_tally(&tally, pass, entries_of(chunk, other_side));
}

/// Takes the cheapest way to the counts of the next digit that a survey of the chunk allows.
CLKIT_INLINE void count_chunk(global Tasks* tasks, uint index, PASS_PARAMETERS) {
    const Chunk chunk = *chunk_at(tasks, pass.number, index);
    global const KEY* keys = SIDE_WHERE(chunk.part.is_in_first).keys;
    global Slot* slot = slot_at(tasks, index);
    // With the key before it, the chunks of a bucket are in order if each is.
    const uint first = chunk.part.span.begin - (index != chunk.first);
    const uint surveyed = chunk.part.span.end - first;
    const bool may_tally = VALUE_WORDS == 0;
    Survey survey = survey_keys(keys + first, surveyed, bits_left(pass, chunk.part), may_tally);
    slot->tallied_keys = 0;
    if (may_tally && !survey.is_in_order) {
        slot->tallied_keys =
            tally_chunk(chunk, keys, SIDE_WHERE(!chunk.part.is_in_first), pass, slot->counts);
        if (slot->tallied_keys == 0) {
            survey = survey_keys(keys + first, surveyed, bits_left(pass, chunk.part), false);
        }
    }
    slot->differing_bits = survey.differing_bits;
    slot->is_in_order = survey.is_in_order;

    const Pass digit = next_digit(pass, chunk.part);
    if (slot->tallied_keys != 0) {
        return;
    }
    if (survey.is_in_order || survey.differing_bits <= digit.first_bit - pass.first_bit) {
        count_rising_digits(keys, chunk.part.span, digit, slot->counts);
    } else {
        count_digits(keys, chunk.part.span, digit, slot->counts, 1);
    }
}

TILE_KERNEL void count_chunks(LEVEL_PARAMETERS) {
    global Tasks* tasks = VIEW(Tasks, workspace, pass.workspace);
    global Level* level = &tasks->levels[pass.number];
    for (uint index; (index = atomic_inc(&level->next_to_count)) < level->chunks;) {
        count_chunk(tasks, index, PASS_ARGUMENTS);
    }
}

CLKIT_INLINE bool is_bucket_tallied(global Tasks* tasks, Chunk chunk) {
    bool is_tallied = VALUE_WORDS == 0;
    for (uint sibling = chunk.first; is_tallied && sibling < chunk.first + chunk.siblings; ++sibling) {
        is_tallied = slot_at(tasks, sibling)->tallied_keys != 0;
    }
    return is_tallied;
}

/// Of a chunk and its siblings.
CLKIT_INLINE Survey survey_of_bucket(global Tasks* tasks, Chunk chunk) {
    Survey all = {0, true};
    for (uint sibling = chunk.first; sibling < chunk.first + chunk.siblings; ++sibling) {
        all.differing_bits = max(all.differing_bits, slot_at(tasks, sibling)->differing_bits);
        all.is_in_order &= slot_at(tasks, sibling)->is_in_order;
    }
    return all;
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
    bounds[0] = chunk_at(tasks, level, chunk.first)->part.span.begin;
    for (uint digit = 0; digit < RADIX; ++digit) {
        starts[digit] = bounds[digit] + before[digit];
        bounds[digit + 1] = bounds[digit] + totals[digit];
    }
}

CLKIT_INLINE void add_bucket(global Tasks* tasks, uint level, Bucket bucket, uint longest) {
    if (length_of(bucket.span) > longest && bucket.bit_count > 0) {
        add_chunks(tasks, level, bucket, longest);
    } else if (length_of(bucket.span) > 0) {
        *bucket_at(tasks, atomic_inc(&tasks->levels[level].buckets)) = bucket;
    }
}

/// Moves a chunk by its next digit. The first of a bucket's chunks hands the new buckets to the next level.
CLKIT_INLINE void partition_chunk(global Tasks* tasks, uint index, LEVEL_PARAMETERS) {
    const Chunk chunk = *chunk_at(tasks, pass.number, index);
    const Pass digit = next_digit(pass, chunk.part);
    const uint count = count_of(pass, counter);
    uint bounds[RADIX + 1];
    uint starts[RADIX];
    uint counts[RADIX];
    find_digit_starts(tasks, pass.number, index, bounds, starts);
    for (uint value = 0; value < RADIX; ++value) {
        counts[value] = slot_at(tasks, index)->counts[value];
        if (index == chunk.first) {
            const Bucket bucket = {{bounds[value], bounds[value + 1]},
                                   chunk.part.bit_count - digit.bit_count,
                                   !chunk.part.is_in_first};
            add_bucket(tasks, pass.number + 1, bucket, longest_bucket(count));
        }
    }
    scatter(SIDE_WHERE(chunk.part.is_in_first), SIDE_WHERE(!chunk.part.is_in_first), chunk.part.span, counts,
            starts, count, digit);
}

TILE_KERNEL void scatter_chunks(LEVEL_PARAMETERS) {
    global Tasks* tasks = VIEW(Tasks, workspace, pass.workspace);
    global Level* level = &tasks->levels[pass.number];
    // Positions come into being only as the records move.
    const bool must_move = VALUE_WORDS > 0 && pass.numbers_values;
    for (uint index; (index = atomic_inc(&level->next_to_scatter)) < level->chunks;) {
        const Chunk chunk = *chunk_at(tasks, pass.number, index);
        const Survey survey = survey_of_bucket(tasks, chunk);
        Bucket part = chunk.part;
        if (is_bucket_tallied(tasks, chunk)) {
            add_runs(tasks, index, SIDE_WHERE(!part.is_in_first), pass);
        } else if (must_move ||
                   (!survey.is_in_order && survey.differing_bits + RADIX_BITS > part.bit_count)) {
            partition_chunk(tasks, index, PASS_ARGUMENTS, ends_in_first);
        } else if (survey.is_in_order) {
            part.bit_count = 0;
            add_bucket(tasks, pass.number + 1, part, UINT_MAX);
        } else if (index == chunk.first) {
            part.span.end = chunk_at(tasks, pass.number, chunk.first + chunk.siblings - 1)->part.span.end;
            part.bit_count = survey.differing_bits;
            add_bucket(tasks, pass.number + 1, part, longest_bucket(count_of(pass, counter)));
        }
    }
}

/// Both sides are written.
TILE_KERNEL void finish_buckets(LEVEL_PARAMETERS) {
    global Tasks* tasks = VIEW(Tasks, workspace, pass.workspace);
    global Level* level = &tasks->levels[pass.number];
    for (uint index; (index = atomic_inc(&level->next_to_finish)) < level->buckets;) {
        const Bucket bucket = *bucket_at(tasks, index);
        finish(from_record(SIDE_WHERE(bucket.is_in_first), bucket.span.begin),
               from_record(SIDE_WHERE(!bucket.is_in_first), bucket.span.begin), length_of(bucket.span),
               bits_left(pass, bucket), bucket.is_in_first != ends_in_first);
    }
    for (uint index; VALUE_WORDS == 0 && (index = atomic_inc(&level->next_to_write)) < level->runs;) {
        write_run(*run_at(tasks, index), SIDE_WHERE(ends_in_first).keys);
    }
}

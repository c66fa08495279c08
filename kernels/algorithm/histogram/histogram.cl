// Summing values by key. Each work-group takes one contiguous run of the items.
//
// The inputs are `keys` and, unless each is 1, `values` of the type VALUE. ADD_GLOBAL and ADD_LOCAL are
// VALUE's atomics. SCATTER is the one for single items in global memory. A key is a bin's index, or with
// SAMPLES a number within a range of the type REAL. A group has GROUP_SIZE work-items, and each loads ITEMS
// items at a time. With TABLE, a group first sums its run in local memory. With ALONE, there is only one
// work-item.
//
// A float that takes a long chain of additions drifts, and in the end stops growing. With PARTIALS, one item
// in each STRETCH therefore empties its bin into a list of partial sums, which the host has summed by key
// afterwards. The more items a bin gets, the more often it is emptied, so its sum is formed in a tree.
#include <clkit/atomics.cl>

#include "algorithm/input.cl"
#include "exchange_add.cl"

#ifdef values_form
#define INPUT_PARAMETERS PARAMETERS(keys), PARAMETERS(values)
#define INPUT_ARGUMENTS ARGUMENTS(keys), ARGUMENTS(values)
#define VALUE_AT(first, index) READ(values, first, index)
#else
#define INPUT_PARAMETERS PARAMETERS(keys)
#define INPUT_ARGUMENTS ARGUMENTS(keys)
#define VALUE_AT(first, index) 1
#endif

#if SAMPLES
#if GROUP_SIZE == 1
#define SAMPLE_LANES 8
#endif
#include "bins.cl"
#endif

typedef struct {
    ulong count;
#if SAMPLES
    BinScale scale;
#endif
} Bins;

#if SAMPLES
CLKIT_INLINE BinIndices bins_in_range(Reals samples, BinScale scale) {
    return is_in_range(samples, scale) ? bins_of(samples, scale) : (BinIndices)(scale.count);
}
#endif

/// At least `bins.count` for a key that has no bin. A negative index becomes a huge one.
CLKIT_INLINE ulong bin_of(keys_type key, Bins bins) {
#if defined(SAMPLE_LANES)
    return bins_in_range((Reals)(key), bins.scale).s0;
#elif SAMPLES
    return (uint)bins_in_range(key, bins.scale);
#else
    return (ulong)key;
#endif
}

/// Each bin has `copies` cells side by side, a power of two. Neighbouring work-items use different cells,
/// so they do not contend even when all keys are equal.
typedef struct {
    local VALUE* cells;
    uint copies;
} Table;

CLKIT_INLINE local VALUE* own_cell(Table table, uint bin) {
    return table.cells +
           (GROUP_SIZE == 1 ? bin : bin * table.copies + ((uint)get_local_id(0) & (table.copies - 1)));
}

CLKIT_INLINE void add(global VALUE* sums, Table table, ulong bin, VALUE value) {
#if ALONE
    sums[bin] += value;
#elif !TABLE
    SCATTER(sums + bin, value);
#elif GROUP_SIZE == 1
    *own_cell(table, bin) += value;
#else
    ADD_LOCAL(own_cell(table, bin), value);
#endif
}

/// The list of partial sums, which are floats. It has an entry for each of the first `count` stretches.
typedef struct {
    global ulong* bins;
    global float* values;
    ulong count;
} Partials;

/// Empties the cell to which add() adds, and returns what it held.
CLKIT_INLINE float take(global VALUE* sums, Table table, ulong bin) {
#if TABLE
    return as_float(atomic_xchg((local uint*)own_cell(table, bin), 0));
#else
    return as_float(atomic_xchg((global uint*)(sums + bin), 0));
#endif
}

/// Which of a stretch's items empties its bin. Multiples of the golden ratio fall in step with no period.
CLKIT_INLINE uint chosen_item(ulong stretch) {
    const uint golden_ratio = 0x9E3779B9u;  // Its fraction, in units of 2^-32.
    return mul_hi((uint)stretch * golden_ratio, (uint)STRETCH);
}

#if GROUP_SIZE == 1

/// Adds all whole stretches, and returns the next item. `first` is the index of the run's first item. The
/// bins of samples are found first, in vectors.
CLKIT_INLINE uint add_in_bulk(INPUT_PARAMETERS, ulong first, uint count, Bins bins, global VALUE* sums,
                              Table table, Partials partials) {
    uint item = 0;
    for (; count - item >= STRETCH; item += STRETCH) {
#if SAMPLES
        uint indices[STRETCH];
        for (size_t i = 0; i < STRETCH / SAMPLE_LANES; ++i) {
            REAL samples[SAMPLE_LANES];
#pragma unroll
            for (size_t lane = 0; lane < SAMPLE_LANES; ++lane) {
                samples[lane] = READ(keys, first + item, i * SAMPLE_LANES + lane);
            }
            EACH_LANE(vstore)(bins_in_range(EACH_LANE(vload)(0, samples), bins.scale), i, (int*)indices);
        }
#define BIN_IN_STRETCH(i) indices[i]
#else
#define BIN_IN_STRETCH(i) READ(keys, first + item, i)
#endif
#pragma unroll ITEMS
        for (size_t i = 0; i < STRETCH; ++i) {
            const ulong bin = (ulong)BIN_IN_STRETCH(i);
            if (bin < bins.count) {
                add(sums, table, bin, VALUE_AT(first + item, i));
            }
        }
        if (PARTIALS) {
            const ulong stretch = (first + item) / STRETCH;
            const ulong bin = (ulong)BIN_IN_STRETCH(chosen_item(stretch));
            partials.bins[stretch] = bin;
            partials.values[stretch] = bin < bins.count ? take(sums, table, bin) : 0;
        }
    }
    return item;
}

#else

/// A stretch is the items that so many neighbouring work-items load at a time.
#define LOADS_PER_STRETCH (STRETCH / ITEMS)

/// Adds all whole loads, and returns the work-item's next item. `first` is the index of the run's first item.
/// The chosen items take their turns among the others, since all groups' additions queue up together.
CLKIT_INLINE uint add_in_bulk(INPUT_PARAMETERS, ulong first, uint count, Bins bins, global VALUE* sums,
                              Table table, Partials partials) {
    uint item = get_local_id(0);
    for (uint load = item; item + (ITEMS - 1) * GROUP_SIZE < count;
         item += ITEMS * GROUP_SIZE, load += GROUP_SIZE) {
        keys_type held_keys[ITEMS];
        VALUE held_values[ITEMS];
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            held_keys[i] = READ(keys, first + item, i * GROUP_SIZE);
            held_values[i] = VALUE_AT(first + item, i * GROUP_SIZE);
        }
        const ulong stretch = first / STRETCH + load / LOADS_PER_STRETCH;
        const uint chosen = chosen_item(stretch) - load % LOADS_PER_STRETCH * ITEMS;
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            const ulong bin = bin_of(held_keys[i], bins);
            if (PARTIALS && chosen == i && stretch < partials.count) {
                partials.bins[stretch] = bin;
                partials.values[stretch] = bin < bins.count ? take(sums, table, bin) + held_values[i] : 0;
            } else if (bin < bins.count) {
                add(sums, table, bin, held_values[i]);
            }
        }
    }
    return item;
}

#endif

CLKIT_INLINE void add_run(INPUT_PARAMETERS, ulong first, uint count, Bins bins, global VALUE* sums,
                          Table table, Partials partials) {
    for (uint item = add_in_bulk(INPUT_ARGUMENTS, first, count, bins, sums, table, partials); item < count;
         item += GROUP_SIZE) {
        const ulong bin = bin_of(READ(keys, first, item), bins);
        if (bin < bins.count) {
            add(sums, table, bin, VALUE_AT(first, item));
        }
    }
}

CLKIT_INLINE void clear(Table table, uint bins) {
    for (uint cell = get_local_id(0); cell < bins * table.copies; cell += GROUP_SIZE) {
        table.cells[cell] = 0;
    }
}

CLKIT_INLINE void flush(Table table, uint bins, global VALUE* sums) {
    for (uint bin = get_local_id(0); bin < bins; bin += GROUP_SIZE) {
        VALUE sum = 0;
        for (uint copy = 0; copy < table.copies; ++copy) {
            // Each bin starts at another copy, so that neighbours read from different banks.
            sum += table.cells[bin * table.copies + ((bin + copy) & (table.copies - 1))];
        }
        if (sum != 0) {
            ADD_GLOBAL(sums + bin, sum);
        }
    }
}

TILE_KERNEL void sum_by_key(INPUT_PARAMETERS, LENGTH_PARAMETERS(count), uint run, global uchar* sums,
                            ulong sum_offset, ulong bin_count, REAL low, REAL high, REAL least_per_unit,
                            REAL most_per_unit, REAL slack, local ulong* cells, uint copies,
                            global uchar* partial_bins, global uchar* partial_values, ulong partial_count) {
    const ulong first = (ulong)get_group_id(0) * run;
#if SAMPLES
    const Bins bins = {
        bin_count,
        {(Reals)(low), (Reals)(high), (Reals)(least_per_unit), (Reals)(most_per_unit), slack, bin_count}};
#else
    const Bins bins = {bin_count};
#endif
    const Table table = {(local VALUE*)cells, copies};
    const Partials partials = {(global ulong*)partial_bins, (global float*)partial_values, partial_count};
    global VALUE* destination = (global VALUE*)(sums + sum_offset);
#if TABLE
    clear(table, bin_count);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    add_run(INPUT_ARGUMENTS, first, min(sub_sat(LENGTH(count), first), (ulong)run), bins, destination, table,
            partials);
#if TABLE
    barrier(CLK_LOCAL_MEM_FENCE);
    flush(table, bin_count, destination);
#endif
}

#if PARTIALS
#include "last_partials.cl"
#endif

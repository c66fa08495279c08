// Summing values by key. Each work-group takes one contiguous run of the items.
//
// KEY and VALUE are the types, and ADD_GLOBAL and ADD_LOCAL are VALUE's atomics. A key is a bin's index, or
// with SAMPLES a number within a range of the type REAL. A group has GROUP_SIZE work-items, and each loads
// ITEMS items at a time. With TABLE, a group first sums its run in local memory. With ALONE, there is only
// one work-item.
#include <clkit/atomics.cl>

typedef struct {
    ulong count;
    REAL low;
    REAL high;
    REAL per_unit;
} Bins;

/// At least `bins.count` for a key that has no bin. A negative index becomes a huge one.
static ulong bin_of(KEY key, Bins bins) {
#if SAMPLES
    const uint bin = min(convert_uint_sat((key - bins.low) * bins.per_unit), (uint)bins.count - 1);
    return key >= bins.low && key <= bins.high ? bin : bins.count;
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

static void add(global VALUE* sums, Table table, ulong bin, VALUE value) {
#if ALONE
    sums[bin] += value;
#elif !TABLE
    ADD_GLOBAL(sums + bin, value);
#elif GROUP_SIZE == 1
    table.cells[bin] += value;
#else
    ADD_LOCAL(table.cells + (uint)bin * table.copies + ((uint)get_local_id(0) & (table.copies - 1)), value);
#endif
}

static void add_run(global const KEY* keys, global const VALUE* values, uint count, Bins bins,
                    global VALUE* sums, Table table) {
    uint item = get_local_id(0);
    for (; item + (ITEMS - 1) * GROUP_SIZE < count; item += ITEMS * GROUP_SIZE) {
        KEY held_keys[ITEMS];
        VALUE held_values[ITEMS];
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            held_keys[i] = (keys + item)[i * GROUP_SIZE];
            held_values[i] = (values + item)[i * GROUP_SIZE];
        }
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            const ulong bin = bin_of(held_keys[i], bins);
            if (bin < bins.count) {
                add(sums, table, bin, held_values[i]);
            }
        }
    }
    for (; item < count; item += GROUP_SIZE) {
        const ulong bin = bin_of(keys[item], bins);
        if (bin < bins.count) {
            add(sums, table, bin, values[item]);
        }
    }
}

static void clear(Table table, uint bins) {
    for (uint cell = get_local_id(0); cell < bins * table.copies; cell += GROUP_SIZE) {
        table.cells[cell] = 0;
    }
}

static void flush(Table table, uint bins, global VALUE* sums) {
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

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sum_by_key(
    global const uchar* keys, ulong key_offset, global const uchar* values, ulong value_offset, ulong count,
    uint run, global uchar* sums, ulong sum_offset, ulong bin_count, REAL low, REAL high, REAL per_unit,
    local ulong* cells, uint copies) {
    const ulong first = (ulong)get_group_id(0) * run;
    const Bins bins = {bin_count, low, high, per_unit};
    const Table table = {(local VALUE*)cells, copies};
    global VALUE* destination = (global VALUE*)(sums + sum_offset);
#if TABLE
    clear(table, bin_count);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    add_run((global const KEY*)(keys + key_offset) + first,
            (global const VALUE*)(values + value_offset) + first, min(count - first, (ulong)run), bins,
            destination, table);
#if TABLE
    barrier(CLK_LOCAL_MEM_FENCE);
    flush(table, bin_count, destination);
#endif
}

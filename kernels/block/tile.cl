// How scans and sorts divide their work: a group of GROUP_SIZE work-items takes a tile of ITEMS elements
// each.
#pragma once

#include "launch/parts.cl"

#define TILE (GROUP_SIZE * ITEMS)
#ifdef LIMITS_REGISTERS
// With a required size, NVIDIA's compiler would ignore the limit.
#define TILE_KERNEL kernel
#elif defined(CLKIT_DETAIL_SUB_GROUP_ORDER) && CLKIT_DETAIL_SUB_GROUP_SIZE
#define TILE_KERNEL                                               \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1), \
                          intel_reqd_sub_group_size(CLKIT_DETAIL_SUB_GROUP_SIZE)))
#else
#define TILE_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#endif

/// Kernels are given a buffer from its start, and the offset of a view in bytes.
#define VIEW(type, buffer, offset) ((global type*)((buffer) + (offset)))
#define VIEW_PARAMETERS(name) global uchar *name, ulong name##_offset
#define ELEMENTS(type, name) VIEW(type, name, name##_offset)
/// Added as bytes, `first` stays out of each element's address, which then takes one instruction and not
/// four.
#define ELEMENTS_FROM(type, name, first) VIEW(type, name, name##_offset + (first) * sizeof(type))

#if defined(CLKIT_DETAIL_SUB_GROUP_ORDER) && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

CLKIT_INLINE uint item_id(void) {
#ifdef CLKIT_DETAIL_SUB_GROUP_ORDER
    // OpenCL does not promise that a sub-group's local ids are consecutive.
    return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
#else
    return (uint)get_local_id(0);
#endif
}

/// The position in a tile of a work-item's element `i`, when neighbouring work-items hold neighbouring
/// elements. Global memory is fastest this way.
CLKIT_INLINE uint striped(uint i) {
    return i * GROUP_SIZE + item_id();
}

/// The same when each work-item holds a run. With an odd ITEMS, local memory has no bank conflicts.
CLKIT_INLINE uint blocked(uint i) {
    return item_id() * ITEMS + i;
}

/// Whether striped(i) lies below `length`, in a form that leaves one comparison with a constant for each `i`.
CLKIT_INLINE bool is_striped_below(uint i, uint length) {
    return (int)(i * GROUP_SIZE) < (int)(length - item_id());
}

/// Runs `statement` for each `i` whose striped position lies below `length`. A whole tile takes no branch,
/// with which each computed element would wait for its own loads.
#define FOR_STRIPED(i, length, statement)                    \
    if ((length) == TILE) {                                  \
        _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) { \
            statement;                                       \
        }                                                    \
    } else {                                                 \
        _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) { \
            if (is_striped_below(i, length)) {               \
                statement;                                   \
            }                                                \
        }                                                    \
    }

/// The same where `length` is often far less than a tile. It stops after the last batch of rows that has any.
#define FOR_STRIPED_BELOW(i, length, statement)                                    \
    _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) {                           \
        if (STOPS_EARLY && i % STRIPED_BATCH == 1 && i * GROUP_SIZE >= (length)) { \
            break;                                                                 \
        }                                                                          \
        if (is_striped_below(i, length)) {                                         \
            statement;                                                             \
        }                                                                          \
    }
#define STRIPED_BATCH 8
/// A CPU's compiler is slow with so many branches.
#if CLKIT_PTX_CAPABILITY
#define STOPS_EARLY true
#else
#define STOPS_EARLY false
#endif

/// How many of `count` elements lie in the tile that starts at `first`.
CLKIT_INLINE uint tile_length(ulong first, ulong count) {
    return (uint)min((ulong)TILE, count - first);
}

/// The same for a tile that may lie past a count on the device.
CLKIT_INLINE uint counted_tile_length(ulong first, ulong count) {
    return tile_length(first, max(first, count));
}

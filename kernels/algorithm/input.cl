// Inputs that are buffers or users' expressions. A kernel declares one with PARAMETERS(name), hands it on
// with ARGUMENTS(name), and gets its element `first + index` with READ(name, first, index). `first` is the
// same for a whole tile, so that a buffer's addresses differ by small offsets.
//
// src/algorithm/composed_program.cpp defines name_form as BUFFER or EXPRESSION, and name_type. For an
// expression it also defines name_parameters, name_arguments, name_read and name_buffers.
#pragma once

#include "block/tile.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PARAMETERS(name) CLKIT_DETAIL_JOIN(name##_form, _PARAMETERS)(name)
#define ARGUMENTS(name) CLKIT_DETAIL_JOIN(name##_form, _ARGUMENTS)(name)
#define READ(name, first, index) READ_WITH(BUFFER_ELEMENT, name, first, index)
/// The same, where `element(type, name, first, index)` gives the element of each buffer.
#define READ_WITH(element, name, first, index) \
    CLKIT_DETAIL_JOIN(name##_form, _READ)(element, name, first, index)
#define IS_STORED(name) CLKIT_DETAIL_JOIN(name##_form, _IS_STORED)
/// Expands `visit(type, name, first, count)` for each buffer that the input reads.
#define FOR_EACH_BUFFER(name, visit, first, count) \
    CLKIT_DETAIL_JOIN(name##_form, _EACH_BUFFER)(name, visit, first, count)

#define BUFFER_ELEMENT(type, name, first, index) ELEMENTS_FROM(const type, name, first)[index]

#define BUFFER_PARAMETERS(name) global const uchar *name, ulong name##_offset
#define BUFFER_ARGUMENTS(name) name, name##_offset
#define BUFFER_READ(element, name, first, index) element(name##_type, name, first, index)
#define BUFFER_IS_STORED 1
#define BUFFER_EACH_BUFFER(name, visit, first, count) visit(name##_type, name, first, count)

#define EXPRESSION_PARAMETERS(name) name##_parameters
#define EXPRESSION_ARGUMENTS(name) name##_arguments
#define EXPRESSION_READ(element, name, first, index) name##_read(element, first, index)
#define EXPRESSION_IS_STORED 0
#define EXPRESSION_EACH_BUFFER(name, visit, first, count) name##_buffers(visit, first, count)

/// Has the tile that lies PREFETCH_TILES after the one at `first` fetched, in each buffer of the input.
#if LOOKS_BACK
#define PREFETCH_LATER_TILE(name, first, count) FOR_EACH_BUFFER(name, PREFETCH_BUFFER, first, count)
#define PREFETCH_BUFFER(type, name, first, count) \
    prefetch_later_tile(name + name##_offset, sizeof(type), first, count);
#else
#define PREFETCH_LATER_TILE(name, first, count)
#endif

// A number of elements, which a counter on the device may lower. The host's type is Length.

#define LENGTH_PARAMETERS(name) \
    ulong name##_capacity, global const uchar *name##_counter, ulong name##_counter_offset
#define LENGTH(name) length_on_device(name##_capacity, name##_counter, name##_counter_offset)

/// In place of the counter's offset, because some drivers make no null pointers.
#define NOT_COUNTED ULONG_MAX

CLKIT_INLINE ulong length_on_device(ulong capacity, global const uchar* counter, ulong offset) {
    return offset == NOT_COUNTED ? capacity : min(capacity, (ulong)*VIEW(const uint, counter, offset));
}

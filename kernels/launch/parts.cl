// Lets a built-in program's launches run in parts, each with some of the groups. Code after this sees the
// whole launch. The host's side is src/core/launch/launch_parts.cpp.
//
// A part has a third dimension, whose offset carries these fields, from the lowest bit: the width of the
// second field, the last row of groups, and the groups in a row. A whole launch has an offset of 0.
#pragma once

#include <clkit/detail/common.cl>

#ifdef CLKIT_DETAIL_RUNS_IN_PARTS

#define CLKIT_DETAIL_WIDTH_BITS 5

CLKIT_INLINE size_t clkit_detail_group_id(uint _axis) {
    const size_t _offset = get_global_offset(_axis);
    return get_group_id(_axis) + (_offset == 0 ? 0 : _offset / get_local_size(_axis));
}

CLKIT_INLINE size_t clkit_detail_num_groups(uint _axis) {
    const size_t _fields = get_global_offset(2);
    const uint _width = _fields & ((1 << CLKIT_DETAIL_WIDTH_BITS) - 1);
    const size_t _counts = _fields >> CLKIT_DETAIL_WIDTH_BITS;
    const size_t _in_row = _counts >> _width;
    return _fields == 0 ? get_num_groups(_axis) : _axis == 0 ? _in_row : _counts - (_in_row << _width) + 1;
}

// Some drivers have macros of these names.
#undef get_group_id
#undef get_num_groups
#undef get_global_size

#define get_group_id(axis) clkit_detail_group_id(axis)
#define get_num_groups(axis) clkit_detail_num_groups(axis)
#define get_global_size(axis) (clkit_detail_num_groups(axis) * get_local_size(axis))

#endif

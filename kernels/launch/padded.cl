// Goes before a user's program whose range is padded to whole work-groups along CLKIT_PADDED_AXIS.
//
// The entry kernels return at once in the padding. To the user's code, every other work-item is a group of
// its own, since no other group size divides every range.
//
// Functions cannot see a kernel's arguments, so the launch has three dimensions, and its offset along z
// carries these fields, from the lowest bit: the range's dimensions, the padding, and the user's offset.

#define CLKIT_OFFSET_FIELDS (get_global_offset(2))

uint clkit_work_dim(void) {
    return (uint)CLKIT_OFFSET_FIELDS & ((1u << CLKIT_DIMENSION_BITS) - 1);
}

size_t clkit_global_size(uint axis) {
    const uint padding =
        ((uint)CLKIT_OFFSET_FIELDS >> CLKIT_DIMENSION_BITS) & ((1u << CLKIT_PADDING_BITS) - 1);
    return get_global_size(axis) - (axis == CLKIT_PADDED_AXIS ? padding : 0);
}

size_t clkit_global_offset(uint axis) {
    return axis == 2 ? CLKIT_OFFSET_FIELDS >> (CLKIT_DIMENSION_BITS + CLKIT_PADDING_BITS)
                     : get_global_offset(axis);
}

size_t clkit_group_id(uint axis) {
    return get_global_id(axis) - get_global_offset(axis);
}

size_t clkit_global_id(uint axis) {
    return axis == 2 ? clkit_group_id(2) + clkit_global_offset(2) : get_global_id(axis);
}

size_t clkit_global_linear_id(void) {
    return (clkit_group_id(2) * clkit_global_size(1) + clkit_group_id(1)) * clkit_global_size(0) +
           clkit_group_id(0);
}

size_t clkit_local_size(uint axis) {
    return 1;
}

size_t clkit_local_id(uint axis) {
    return 0;
}

bool clkit_is_padding(void) {
    return clkit_group_id(CLKIT_PADDED_AXIS) >= clkit_global_size(CLKIT_PADDED_AXIS);
}

// Some drivers have macros of these names.
#undef get_work_dim
#undef get_global_size
#undef get_global_offset
#undef get_global_id
#undef get_global_linear_id
#undef get_num_groups
#undef get_group_id
#undef get_local_size
#undef get_enqueued_local_size
#undef get_local_id
#undef get_local_linear_id
#undef barrier
#undef work_group_barrier

#define get_work_dim() clkit_work_dim()
#define get_global_size(axis) clkit_global_size(axis)
#define get_global_offset(axis) clkit_global_offset(axis)
#define get_global_id(axis) clkit_global_id(axis)
#define get_global_linear_id() clkit_global_linear_id()
#define get_num_groups(axis) clkit_global_size(axis)
#define get_group_id(axis) clkit_group_id(axis)
#define get_local_size(axis) clkit_local_size(axis)
#define get_enqueued_local_size(axis) clkit_local_size(axis)
#define get_local_id(axis) clkit_local_id(axis)
#define get_local_linear_id() clkit_local_id(0)

// A group of one has nothing to wait for, and the padding would never arrive.
#define barrier(flags) mem_fence(flags)
#define work_group_barrier(...) mem_fence(CLK_GLOBAL_MEM_FENCE)

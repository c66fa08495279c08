// The handle of a warp, a work-item's lane in it, and the choice of back end.
#pragma once

#include <clkit/detail/common.cl>

#define CLKIT_WARP_WIDTH 32

// The values of clkit::WarpBackend.
#define CLKIT_WARP_LOCAL_MEMORY 0
#define CLKIT_WARP_SUB_GROUPS 1
#define CLKIT_WARP_PTX 2
#define CLKIT_WARP_AMDGCN 3

#define CLKIT_DETAIL_USES_SUB_GROUPS \
    (CLKIT_DETAIL_WARP_BACKEND == CLKIT_WARP_SUB_GROUPS && __OPENCL_C_VERSION__ >= 200)
#define CLKIT_DETAIL_USES_PTX (CLKIT_DETAIL_WARP_BACKEND == CLKIT_WARP_PTX)
#define CLKIT_DETAIL_USES_AMDGCN (CLKIT_DETAIL_WARP_BACKEND == CLKIT_WARP_AMDGCN)
/// Whatever the launch, a warp's lanes exchange registers.
#define CLKIT_DETAIL_HAS_FIXED_WARPS (CLKIT_DETAIL_USES_PTX || CLKIT_DETAIL_USES_AMDGCN)

#if CLKIT_DETAIL_USES_SUB_GROUPS && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if CLKIT_DETAIL_USES_SUB_GROUPS && CLKIT_DETAIL_CHOOSES_SUB_GROUP_SIZE
#define CLKIT_WARP_KERNEL kernel __attribute__((intel_reqd_sub_group_size(CLKIT_WARP_WIDTH)))
#else
#define CLKIT_WARP_KERNEL kernel
#endif

/// Words of local memory: enough for the largest work-group that the device runs.
#define CLKIT_DETAIL_MAX_WARPS ((CLKIT_DETAIL_MAX_GROUP_SIZE + CLKIT_WARP_WIDTH - 1) / CLKIT_WARP_WIDTH)
#define CLKIT_DETAIL_WARP_SLOTS \
    (CLKIT_DETAIL_MAX_WARPS * (CLKIT_DETAIL_HAS_FIXED_WARPS ? 1 : CLKIT_WARP_WIDTH))

typedef struct {
    local uint* _slots;
} clkit_warp;

/// Declares the handle NAME. It must stand in the outermost block of a kernel, as local memory must.
#define CLKIT_WARP(NAME)                                           \
    local uint clkit_detail_slots_##NAME[CLKIT_DETAIL_WARP_SLOTS]; \
    const clkit_warp NAME = {clkit_detail_slots_##NAME}

CLKIT_INLINE uint clkit_detail_item(void) {
    return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
                  get_local_id(0));
}

CLKIT_INLINE uint clkit_detail_group_size(void) {
    return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}

CLKIT_INLINE uint clkit_lane_id(void) {
#if CLKIT_DETAIL_USES_PTX
    uint _lane;
    __asm__("mov.u32 %0, %%laneid;" : "=r"(_lane));
    return _lane;
#else
    return clkit_detail_item() % CLKIT_WARP_WIDTH;
#endif
}

/// The warp's number within its work-group.
CLKIT_INLINE uint clkit_warp_id(void) {
    return clkit_detail_item() / CLKIT_WARP_WIDTH;
}

/// The lanes of this warp: CLKIT_WARP_WIDTH, except in the last warp of a work-group that is no multiple of
/// it.
CLKIT_INLINE uint clkit_lane_count(void) {
    return min(clkit_detail_group_size() - clkit_warp_id() * CLKIT_WARP_WIDTH, (uint)CLKIT_WARP_WIDTH);
}

/// The back end that this launch uses, which is the same in the whole work-group.
CLKIT_INLINE int clkit_warp_backend(void) {
#if CLKIT_DETAIL_HAS_FIXED_WARPS
    return CLKIT_DETAIL_WARP_BACKEND;
#elif CLKIT_DETAIL_USES_SUB_GROUPS
    // Sub-groups must hold whole warps. Drivers differ in whether one may span rows.
    const uint _size = get_max_sub_group_size();
    return _size % CLKIT_WARP_WIDTH == 0 && get_local_size(0) % _size == 0 ? CLKIT_WARP_SUB_GROUPS
                                                                           : CLKIT_WARP_LOCAL_MEMORY;
#else
    return CLKIT_WARP_LOCAL_MEMORY;
#endif
}

// Each of a work-group's GROUP_SIZE work-items takes RUN vectors of pixels, and neighbours take neighbouring
// ones.
#pragma once

#include "launch/parts.cl"
#include "pixels.cl"

/// `index` is that of a vector's first pixel.
#define FOR_RUN(index, count)                                                                              \
    for (size_t index##_step = 0, index = (get_group_id(0) * GROUP_SIZE * RUN + get_local_id(0)) * PIXELS; \
         index##_step < RUN && index < (count); ++index##_step, index += GROUP_SIZE * PIXELS)

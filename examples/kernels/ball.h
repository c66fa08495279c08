// The host and the kernels both include this file, so they agree on where each member lies.
#pragma once

#include <clkit/shared.h>

struct Ball {
    clkit_float3 position;
    clkit_float3 velocity;
    clkit_float radius;
    clkit_uint bounces;
};

struct World {
    clkit_float time_step;
    clkit_float3 gravity;
};

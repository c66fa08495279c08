// The floats that a work-item works on at once, which lets one algorithm serve GPUs and CPUs. CHANNELS is 4
// for a pixel, 16 for a CPU's quad, and 1 or 2 where a GPU needs its registers for a larger window.
//
// A chain says where it knows more. With IS_OPAQUE, alpha is 1. With IS_GRAY as well, each float is a pixel.
#pragma once

#include "border.cl"
#include "quad.cl"

#ifndef IS_OPAQUE
#define IS_OPAQUE 0
#define IS_GRAY 0
#endif

#define PART_PIXELS (IS_GRAY ? CHANNELS : CHANNELS / 4)

#if CHANNELS == 16
typedef float16 Part;
#elif CHANNELS == 4
typedef float4 Part;
#elif CHANNELS == 2
typedef float2 Part;
#else
typedef float Part;
#endif

// Each form is one instruction on its kind of device, and both ignore a NaN in `b`.
#if CHANNELS == 16
#define LESSER(a, b) ((b) < (a) ? (b) : (a))
#define GREATER(a, b) ((b) > (a) ? (b) : (a))
#else
#define LESSER(a, b) fmin(a, b)
#define GREATER(a, b) fmax(a, b)
#endif

#if IS_GRAY
#define ALPHAS(part) (Part)(1.0f)
#define IS_ALPHA false
#elif CHANNELS == 16
#define ALPHAS(part) (part).s33337777bbbbffff
#define IS_ALPHA (int16)(0, 0, 0, -1, 0, 0, 0, -1, 0, 0, 0, -1, 0, 0, 0, -1)
#define part_at quad_at
#define store_part store_quad
#elif CHANNELS == 4
#define ALPHAS(part) (part).wwww
#define IS_ALPHA (int4)(0, 0, 0, -1)
#define part_at pixel_at
#define store_part(part, output, count) (*(output) = (part))
#endif

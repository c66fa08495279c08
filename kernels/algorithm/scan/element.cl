// The type ELEMENT of a scan or a reduction, and how two combine. KEEPS is < for a minimum, > for a maximum
// and undefined for a sum. IS_FLOAT says whether ELEMENT is float or double.
#pragma once

#include "block/tile.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define JOIN(type, lanes) type##lanes
#define VECTOR_OF(type, lanes) JOIN(type, lanes)

#ifdef KEEPS
/// Any number replaces a NaN.
#define COMBINE(a, b) ((b)KEEPS(a) || (a) != (a) ? (b) : (a))
#else
#define COMBINE(a, b) ((a) + (b))
#endif

CLKIT_INLINE ELEMENT combine(ELEMENT a, ELEMENT b) {
    return COMBINE(a, b);
}

// Reading an input that is larger than the cache. Plain loads would push out the input's last
// part, which the kernel before may have just written, and all else that later kernels could have used.
#pragma once

#include <clkit/detail/common.cl>

#if LOOKS_BACK

/// About what an H100's cache keeps. A smaller input is worth keeping for the next kernel.
#define CACHED_BYTES (32u << 20)

CLKIT_INLINE bool outgrows_cache(ulong bytes) {
    return bytes > CACHED_BYTES;
}

/// The line that this loads is the first to leave the cache.
CLKIT_INLINE uint4 read_once(global const uint4* at) {
    uint x, y, z, w;
    __asm__ volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "l"(at));
    return (uint4)(x, y, z, w);
}

#else

CLKIT_INLINE bool outgrows_cache(ulong bytes) {
    return false;
}

CLKIT_INLINE uint4 read_once(global const uint4* at) {
    return *at;
}

#endif

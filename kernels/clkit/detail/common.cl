// What the headers for users' kernels share with each other and with the built-in kernels.
//
// These headers are compiled together with users' code, after users' macros. So every name at file scope
// starts with clkit_ or CLKIT_, every other name with an underscore, and vector lanes are s0 to s3.
// Some drivers make `min` and `max` macros, so macros here paste such names before passing them on.
#pragma once

// Private arrays and structs stay in registers only if the functions that take them are inlined.
#if __OPENCL_C_VERSION__ >= 120
#define CLKIT_INLINE static inline __attribute__((__always_inline__, __unused__))
#else
#define CLKIT_INLINE inline __attribute__((__always_inline__))
#endif

/// For a long function that would otherwise be compiled several times over.
#define CLKIT_DETAIL_OUT_OF_LINE static __attribute__((__noinline__, __unused__))

/// Starts a kernel whose group may be one work-item. PoCL 7.1 puts barriers around the loops that it sees all
/// work-items take, and can then run parts of such a group twice. After this, it sees no such loop.
#define CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_ITEMS)     \
    if ((GROUP_ITEMS) == 1 && get_local_id(0) != 0) { \
        return;                                       \
    }

/// Expands both arguments and makes one token of them.
#define CLKIT_DETAIL_JOIN(A, B) CLKIT_DETAIL_PASTE(A, B)
#define CLKIT_DETAIL_PASTE(A, B) A##B

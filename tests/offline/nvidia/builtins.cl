// The built-in functions that NVIDIA's driver has, and that libclc 15 lacks or cannot compile for PTX.

#define OFFLINE_BUILTIN static inline __attribute__((overloadable, unused))

#define OFFLINE_ATOMIC(NAME, T, SPACE, INSTRUCTION)                                                   \
    OFFLINE_BUILTIN T NAME(volatile SPACE T* address, T value) {                                      \
        T old;                                                                                        \
        __asm__ volatile(INSTRUCTION " %0, [%1], %2;" : "=l"(old) : "l"((ulong)address), "l"(value)); \
        return old;                                                                                   \
    }

#define OFFLINE_ATOMICS(T, SUFFIX)                                 \
    OFFLINE_ATOMIC(atom_min, T, global, "atom.global.min." SUFFIX) \
    OFFLINE_ATOMIC(atom_max, T, global, "atom.global.max." SUFFIX) \
    OFFLINE_ATOMIC(atom_min, T, local, "atom.shared.min." SUFFIX)  \
    OFFLINE_ATOMIC(atom_max, T, local, "atom.shared.max." SUFFIX)

OFFLINE_ATOMICS(long, "s64")
OFFLINE_ATOMICS(ulong, "u64")

#define OFFLINE_COMPARE_AND_SWAP(SPACE, INSTRUCTION)                                                 \
    OFFLINE_BUILTIN ulong atom_cmpxchg(volatile SPACE ulong* address, ulong expected, ulong value) { \
        ulong old;                                                                                   \
        __asm__ volatile(INSTRUCTION " %0, [%1], %2, %3;"                                            \
                         : "=l"(old)                                                                 \
                         : "l"((ulong)address), "l"(expected), "l"(value));                          \
        return old;                                                                                  \
    }

OFFLINE_COMPARE_AND_SWAP(global, "atom.global.cas.b64")
OFFLINE_COMPARE_AND_SWAP(local, "atom.shared.cas.b64")

OFFLINE_BUILTIN float native_exp2(float exponent) {
    return __nvvm_ex2_approx_f(exponent);
}

/// Any value that the compiler cannot know will do, and drivers fill these registers at each launch.
OFFLINE_BUILTIN size_t get_global_offset(uint axis) {
    uint x, y, z;
    __asm__("mov.b32 %0, %%envreg0; mov.b32 %1, %%envreg1; mov.b32 %2, %%envreg2;"
            : "=r"(x), "=r"(y), "=r"(z));
    return axis == 0 ? x : axis == 1 ? y : z;
}

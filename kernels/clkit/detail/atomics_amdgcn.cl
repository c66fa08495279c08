// Float additions as AMD's own instructions. These are macros, because only a chip that has an instruction
// may name it.
#pragma once

#include <clkit/detail/atomics_integer.cl>

// The last arguments ask for a relaxed order, the default scope, and an access that is not volatile.
#define clkit_detail_amdgcn_add_f32_local(A, V) __builtin_amdgcn_ds_faddf((local float*)(A), V, 0, 0, false)

// The compilers of the first drivers for a chip may not have this yet.
#ifdef __AMDGCN__
#if __has_builtin(__builtin_amdgcn_global_atomic_fadd_f32)
#define clkit_detail_amdgcn_add_f32(A, V) __builtin_amdgcn_global_atomic_fadd_f32((global float*)(A), V)
#else
#define clkit_detail_amdgcn_add_f32 clkit_detail_integer_add_f32
#endif
#endif

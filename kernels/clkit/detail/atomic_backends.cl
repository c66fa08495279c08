// Which back end each atomic has.
#pragma once

#include <clkit/detail/common.cl>

// The values of clkit::AtomicBackend.
#define CLKIT_ATOMIC_NONE 0
#define CLKIT_ATOMIC_INTEGER 1
#define CLKIT_ATOMIC_EXTENSION 2
#define CLKIT_ATOMIC_PTX 3
#define CLKIT_ATOMIC_AMDGCN 4

/// The back end of an atomic such as add_f32 or max_f16x2_local, as a constant that `#if` can test.
#define CLKIT_ATOMIC_BACKEND(NAME) CLKIT_DETAIL_JOIN(CLKIT_DETAIL_BACKEND_##NAME, _number)

// The host defines each CLKIT_DETAIL_BACKEND_NAME as the prefix of a back end's functions.
#define clkit_detail_none_number CLKIT_ATOMIC_NONE
#define clkit_detail_integer_number CLKIT_ATOMIC_INTEGER
#define clkit_detail_extension_number CLKIT_ATOMIC_EXTENSION
#define clkit_detail_ptx_number CLKIT_ATOMIC_PTX
#define clkit_detail_amdgcn_number CLKIT_ATOMIC_AMDGCN

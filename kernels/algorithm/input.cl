// Inputs that are buffers or users' expressions. A kernel declares one with PARAMETERS(name), hands it on
// with ARGUMENTS(name), and gets its element `first + index` with READ(name, first, index). `first` is the
// same for a whole tile, so that a buffer's addresses differ by small offsets.
//
// src/algorithm/composed_program.cpp defines name_form as BUFFER or EXPRESSION, and name_type. For an
// expression it also defines name_parameters, name_arguments and name_read.
#pragma once

#include "block/tile.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PARAMETERS(name) CLKIT_DETAIL_JOIN(name##_form, _PARAMETERS)(name)
#define ARGUMENTS(name) CLKIT_DETAIL_JOIN(name##_form, _ARGUMENTS)(name)
#define READ(name, first, index) CLKIT_DETAIL_JOIN(name##_form, _READ)(name, first, index)
#define IS_STORED(name) CLKIT_DETAIL_JOIN(name##_form, _IS_STORED)

#define BUFFER_ELEMENT(type, name, first, index) (VIEW(const type, name, name##_offset) + (first))[index]

#define BUFFER_PARAMETERS(name) global const uchar *name, ulong name##_offset
#define BUFFER_ARGUMENTS(name) name, name##_offset
#define BUFFER_READ(name, first, index) BUFFER_ELEMENT(name##_type, name, first, index)
#define BUFFER_IS_STORED 1

#define EXPRESSION_PARAMETERS(name) name##_parameters
#define EXPRESSION_ARGUMENTS(name) name##_arguments
#define EXPRESSION_READ(name, first, index) name##_read(first, index)
#define EXPRESSION_IS_STORED 0

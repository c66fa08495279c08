// A struct in which each member follows one that leaves it misaligned.
#pragma once

#include <clkit/shared.h>

// clang-format off
#define MIXED_MEMBERS(MEMBER) \
    MEMBER(char, c) MEMBER(float3, f3) MEMBER(float, f) MEMBER(uchar3, uc3) \
    MEMBER(uchar, uc) MEMBER(long, l) MEMBER(short, s) MEMBER(int2, i2) \
    MEMBER(ushort, us) MEMBER(short3, s3) MEMBER(char2, c2) MEMBER(float8, f8) \
    MEMBER(int, i) MEMBER(ulong3, ul3) MEMBER(uint, u) MEMBER(char16, c16) \
    MEMBER(uchar4, uc4) MEMBER(uint16, u16) MEMBER(ushort2, us2) MEMBER(ulong, ul) \
    MEMBER(long4, l4) MEMBER(char3, c3)
// clang-format on

#define MIXED_DECLARATION(type, name) clkit_##type name;

struct Mixed {
    MIXED_MEMBERS(MIXED_DECLARATION)
};

struct Ray {
    clkit_float3 origin;
    clkit_float length;
    clkit_float3 direction;
};

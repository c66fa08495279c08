// What users' expressions see. It comes before all other kernel code, whose names therefore stay free.
#pragma once

#include <clkit/image.cl>

// Straight colour and alpha, for each type that an expression may have. Any other shows this name in the log.
CLKIT_INLINE __attribute__((overloadable)) float4 clkit_from_float_float3_or_float4(float alpha, float gray) {
    return (float4)(gray, gray, gray, alpha);
}

CLKIT_INLINE __attribute__((overloadable)) float4 clkit_from_float_float3_or_float4(float alpha,
                                                                                    float3 color) {
    return (float4)(color, alpha);
}

CLKIT_INLINE __attribute__((overloadable)) float4 clkit_from_float_float3_or_float4(float alpha,
                                                                                    float4 color) {
    return color;
}

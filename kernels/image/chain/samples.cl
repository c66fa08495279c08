// Moving the stored samples of a frame's pixels, whatever they mean.
#pragma once

#include "place.cl"

// The values of the host's PixelFormat.
#define RGBA8 0
#define BGRA8 1
#define RGB8 2
#define GRAY8 3
#define GRAY16 4
#define GRAY32F 5
#define RGBA16F 6
#define RGBA32F 7
#define NV12 8

#define BYTE_BITS 8
#define BYTE_MASK 0xFF

/// Mirrors the host's struct of this name. Offsets and the pitch are in bytes.
typedef struct {
    ulong offset;
    ulong pitch;
    ulong chroma_offset;
    int2 size;
} Surface;

typedef struct {
    global uchar* bytes;
    ulong pitch;
    ulong chroma_offset;
    int2 size;
    int format;
    int is_aligned;  // To whole pixels, and not only to samples.
} Rows;

/// In their stored order, with as many in use as the format has. A float sample is its bits.
typedef struct {
    LaneInts sample[4];
} Samples;

CLKIT_INLINE int pixel_bytes(int format) {
    switch (format) {
        case GRAY8:
        case NV12: return 1;
        case GRAY16: return 2;
        case RGB8: return 3;
        case RGBA16F: return 8;
        case RGBA32F: return 16;
        default: return 4;
    }
}

CLKIT_INLINE global uchar* address_of(Rows rows, int x, int y) {
    global uchar* column = rows.bytes + (size_t)(uint)x * pixel_bytes(rows.format);
#if CLKIT_PTX_CAPABILITY
    // The rows of a site share this sum, which the compiler would take apart.
    __asm__("" : "+l"(column));
#endif
    return column + (uint)y * rows.pitch;
}

/// Of the Cb that the pixel shares with three others. Cr follows it.
CLKIT_INLINE global uchar* chroma_address_of(Rows rows, int x, int y) {
    return rows.bytes + rows.chroma_offset + (uint)y / 2 * rows.pitch + ((uint)x & ~1u);
}

// A compiler may merge vloadn() or vstoren() with the aligned access beside it, and keep the lesser
// alignment. So pixels that are not aligned go sample by sample.
#define LOAD_FOUR(type, at)                                                                          \
    (type##4)(((global const type*)at)[0], ((global const type*)at)[1], ((global const type*)at)[2], \
              ((global const type*)at)[3])
#define STORE_FOUR(type, at, four)                                                                   \
    (((global type*)at)[0] = four.x, ((global type*)at)[1] = four.y, ((global type*)at)[2] = four.z, \
     ((global type*)at)[3] = four.w)

CLKIT_INLINE int byte_of(int word, int index) {
#if CLKIT_PTX_CAPABILITY
    // One instruction, where a shift and a mask are two. The other three bytes come from the zero.
    __asm__("prmt.b32 %0, %0, 0, %1;" : "+r"(word) : "r"(0x4440 + index));
    return word;
#else
    return word >> index * BYTE_BITS & BYTE_MASK;
#endif
}

CLKIT_INLINE int4 bytes_of(int word) {
    return (int4)(byte_of(word, 0), byte_of(word, 1), byte_of(word, 2), byte_of(word, 3));
}

CLKIT_INLINE int4 fetch_pixel(Rows rows, int x, int y) {
    global const uchar* const at = address_of(rows, x, y);
    switch (rows.format) {
        case RGB8: return (int4)(at[0], at[1], at[2], 0);
        case GRAY8: return *at;
        case GRAY16: return *(global const ushort*)at;
        case GRAY32F: return *(global const int*)at;
        case RGBA16F: {
            const ushort4 halves = rows.is_aligned ? *(global const ushort4*)at : LOAD_FOUR(ushort, at);
            return as_int4(vload_half4(0, (const half*)&halves));
        }
        case RGBA32F: return rows.is_aligned ? *(global const int4*)at : LOAD_FOUR(int, at);
        case NV12: {
            global const uchar* const chroma = chroma_address_of(rows, x, y);
            const int pair =
                rows.is_aligned ? *(global const ushort*)chroma : chroma[0] | chroma[1] << BYTE_BITS;
            return (int4)(*at, pair & BYTE_MASK, pair >> BYTE_BITS, 0);
        }
        default:
            return rows.is_aligned ? bytes_of(*(global const int*)at) : convert_int4(LOAD_FOUR(uchar, at));
    }
}

/// Of NV12, this stores luma alone.
CLKIT_INLINE void deposit_pixel(int4 samples, Rows rows, int x, int y) {
    global uchar* const at = address_of(rows, x, y);
    const bool has_four_bytes = rows.format == RGBA8 || rows.format == BGRA8;
    if (has_four_bytes && rows.is_aligned) {
        *(global uint*)at = samples.x + (samples.y << BYTE_BITS) + (samples.z << 2 * BYTE_BITS) +
                            ((uint)samples.w << 3 * BYTE_BITS);
    } else if (has_four_bytes) {
        STORE_FOUR(uchar, at, samples);
    } else if (rows.format == RGB8) {
        vstore3(convert_uchar3(samples.xyz), 0, at);
    } else if (rows.format == GRAY16) {
        *(global ushort*)at = samples.x;
    } else if (rows.format == GRAY32F) {
        *(global int*)at = samples.x;
    } else if (rows.format == RGBA16F) {
        ushort4 halves;
        vstore_half4_rte(as_float4(samples), 0, (half*)&halves);
        if (rows.is_aligned) {
            *(global ushort4*)at = halves;
        } else {
            STORE_FOUR(ushort, at, halves);
        }
    } else if (rows.format == RGBA32F && rows.is_aligned) {
        *(global int4*)at = samples;
    } else if (rows.format == RGBA32F) {
        STORE_FOUR(int, at, samples);
    } else {
        *at = samples.x;
    }
}

#if LANES == 1

CLKIT_INLINE Samples fetch(Rows rows, Place place) {
    const int4 pixel = fetch_pixel(rows, place.x, place.y);
    const Samples samples = {{pixel.x, pixel.y, pixel.z, pixel.w}};
    return samples;
}

CLKIT_INLINE void deposit(Samples samples, Rows rows, int2 at) {
    deposit_pixel((int4)(samples.sample[0], samples.sample[1], samples.sample[2], samples.sample[3]), rows,
                  at.x, at.y);
}

#else
#include "wide_samples.cl"
#endif

// The part of samples.cl for CPUs, which moves 16 pixels at once where they lie side by side.
#pragma once

// vload16 and vstore16 are split into narrow accesses by some compilers. These types are not.
typedef uchar16 __attribute__((aligned(1))) LooseBytes;
typedef ushort8 __attribute__((aligned(1))) LoosePairs;
typedef ushort16 __attribute__((aligned(1))) LooseShorts;
typedef int16 __attribute__((aligned(1))) LooseWords;

CLKIT_INLINE Samples bits_of(Planes planes) {
    const Samples samples = {{as_int16(planes.color[0]), as_int16(planes.color[1]), as_int16(planes.color[2]),
                              as_int16(planes.alpha)}};
    return samples;
}

CLKIT_INLINE PixelArray pixels_of(Samples samples) {
    return interleaved(make_planes(as_float16(samples.sample[0]), as_float16(samples.sample[1]),
                                   as_float16(samples.sample[2]), as_float16(samples.sample[3])));
}

CLKIT_INLINE Samples fetch_row(Rows rows, int x, int y) {
    global const uchar* const at = address_of(rows, x, y);
    Samples samples = {{(int16)(0)}};
    if (rows.format == RGBA8 || rows.format == BGRA8) {
        const int16 words = *(global const LooseWords*)at;
#pragma unroll
        for (int n = 0; n < 4; ++n) {
            samples.sample[n] = words >> n * BYTE_BITS & BYTE_MASK;
        }
    } else if (rows.format == RGB8) {
        const uchar16 a = ((global const LooseBytes*)at)[0];
        const uchar16 b = ((global const LooseBytes*)at)[1];
        const uchar16 c = ((global const LooseBytes*)at)[2];
        samples.sample[0] = convert_int16((uchar16)(a.s0369, a.scf, b.s258b, b.se, c.s147a, c.sd));
        samples.sample[1] = convert_int16((uchar16)(a.s147a, a.sd, b.s0369, b.scf, c.s258b, c.se));
        samples.sample[2] = convert_int16((uchar16)(a.s258b, a.se, b.s147a, b.sd, c.s0369, c.scf));
    } else if (rows.format == GRAY16) {
        samples.sample[0] = convert_int16(*(global const LooseShorts*)at);
    } else if (rows.format == GRAY32F) {
        samples.sample[0] = *(global const LooseWords*)at;
    } else if (rows.format == RGBA16F || rows.format == RGBA32F) {
        PixelArray pixels;
#pragma unroll
        for (int n = 0; n < 4; ++n) {
            pixels.quad[n] = rows.format == RGBA16F ? vload_half16(n, (global const half*)at)
                                                    : as_float16(((global const LooseWords*)at)[n]);
        }
        samples = bits_of(deinterleaved(pixels));
    } else {
        samples.sample[0] = convert_int16(*(global const LooseBytes*)at);
    }
    if (rows.format == NV12) {
        // The two differ where x is odd.
        const ushort8 for_even_lanes = *(global const LoosePairs*)chroma_address_of(rows, x, y);
        const ushort8 for_odd_lanes = *(global const LoosePairs*)chroma_address_of(rows, x + 1, y);
        const int16 pairs = convert_int16(((ushort16)(for_even_lanes, for_odd_lanes)).s08192a3b4c5d6e7f);
        samples.sample[1] = pairs & BYTE_MASK;
        samples.sample[2] = pairs >> BYTE_BITS;
    }
    return samples;
}

CLKIT_INLINE void deposit_row(Samples samples, Rows rows, int x, int y) {
    global uchar* const at = address_of(rows, x, y);
    const int16 colors =
        samples.sample[0] | samples.sample[1] << BYTE_BITS | samples.sample[2] << 2 * BYTE_BITS;
    if (rows.format == RGBA8 || rows.format == BGRA8) {
        *(global LooseWords*)at = colors | samples.sample[3] << 3 * BYTE_BITS;
    } else if (rows.format == RGB8) {
        const uchar16 a = as_uchar16(colors.s0123);
        const uchar16 b = as_uchar16(colors.s4567);
        const uchar16 c = as_uchar16(colors.s89ab);
        const uchar16 d = as_uchar16(colors.scdef);
        ((global LooseBytes*)at)[0] = (uchar16)(a.s0124, a.s5689, a.sacde, b.s0124);
        ((global LooseBytes*)at)[1] = (uchar16)(b.s5689, b.sacde, c.s0124, c.s5689);
        ((global LooseBytes*)at)[2] = (uchar16)(c.sacde, d.s0124, d.s5689, d.sacde);
    } else if (rows.format == GRAY16) {
        *(global LooseShorts*)at = convert_ushort16(samples.sample[0]);
    } else if (rows.format == GRAY32F) {
        *(global LooseWords*)at = samples.sample[0];
    } else if (rows.format == RGBA16F || rows.format == RGBA32F) {
        const PixelArray pixels = pixels_of(samples);
#pragma unroll
        for (int n = 0; n < 4; ++n) {
            if (rows.format == RGBA16F) {
                vstore_half16_rte(pixels.quad[n], n, (global half*)at);
            } else {
                ((global LooseWords*)at)[n] = as_int16(pixels.quad[n]);
            }
        }
    } else {
        *(global LooseBytes*)at = convert_uchar16(samples.sample[0]);
    }
}

// At an image's edge, the lanes go one by one.

CLKIT_DETAIL_OUT_OF_LINE void fetch_lanes(const Rows* rows, const IntArray* columns, int y,
                                          IntArray* samples) {
    for (int lane = 0; lane < LANES; ++lane) {
        const int4 pixel = fetch_pixel(*rows, columns->lane[lane], y);
        samples[0].lane[lane] = pixel.x;
        samples[1].lane[lane] = pixel.y;
        samples[2].lane[lane] = pixel.z;
        samples[3].lane[lane] = pixel.w;
    }
}

CLKIT_DETAIL_OUT_OF_LINE void deposit_lanes(const IntArray* samples, const Rows* rows, int x, int y) {
    for (int lane = 0; x + lane < rows->size.x; ++lane) {
        deposit_pixel((int4)(samples[0].lane[lane], samples[1].lane[lane], samples[2].lane[lane],
                             samples[3].lane[lane]),
                      *rows, x + lane, y);
    }
}

CLKIT_INLINE Samples fetch(Rows rows, Place place) {
    if (place.is_row) {
        return fetch_row(rows, place.first_x, place.y);
    }
    // Only a copy may have its address taken, or the format would no longer be a constant.
    const Rows copy = rows;
    const IntArray columns = {place.x};
    IntArray lanes[4];
    fetch_lanes(&copy, &columns, place.y, lanes);
    const Samples samples = {{lanes[0].all, lanes[1].all, lanes[2].all, lanes[3].all}};
    return samples;
}

CLKIT_INLINE void deposit(Samples samples, Rows rows, int2 at) {
    if (at.x + LANES <= rows.size.x) {
        deposit_row(samples, rows, at.x, at.y);
    } else {
        const Rows copy = rows;
        const IntArray lanes[] = {
            {samples.sample[0]}, {samples.sample[1]}, {samples.sample[2]}, {samples.sample[3]}};
        deposit_lanes(lanes, &copy, at.x, at.y);
    }
}

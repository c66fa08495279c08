// From a scan's coefficients to rows of gray or RGB samples, which equal those of libjpeg-turbo.
#include "dct.cl"
#include "huffman_decode.cl"
#include "ycbcr.cl"

/// Where a block comes among all, if each component's blocks are together and in the order of the scan.
CLKIT_INLINE uint dc_index(const Layout* layout, uint component, uint mcu, uint in_mcu) {
    return blocks_before(layout, component) + mcu * mcu_share(layout, component) + in_mcu;
}

/// Puts the differences where a running sum makes DC values of them.
TILE_KERNEL void gather_dc_differences(global const short* coefficients, Layout layout,
                                       global uint* differences) {
    const uint index = get_global_id(0);
    if (index < layout.blocks) {
        const Block block = block_at(&layout, index);
        differences[dc_index(&layout, block.component, block.mcu, block.in_mcu)] =
            coefficients[(size_t)index * BLOCK_AREA];
    }
}

/// The sum of the differences since the restart interval began.
CLKIT_INLINE short dc_value(const Layout* layout, const Block* block, global const uint* running_sums) {
    const uint first_mcu = block->mcu - block->mcu % layout->mcus_per_interval;
    const uint first = dc_index(layout, block->component, first_mcu, 0);
    return (short)(running_sums[dc_index(layout, block->component, block->mcu, block->in_mcu)] -
                   (first > 0 ? running_sums[first - 1] : 0));
}

// Beyond these magnitudes, which no real image reaches, libjpeg-turbo's results depend on the host's
// processor: its vector code wraps or saturates at 16 bits, and its plain code wraps its table of samples.
#define MAX_COEFFICIENT 8191
#define MAX_BETWEEN_PASSES 16383
#define MAX_OVERSHOOT 511

/// Returns whether all values were within `limit`. They are afterwards, so that nothing overflows.
CLKIT_INLINE bool limit_block(int* values, int limit) {
    int changes = 0;
#pragma unroll
    for (uint at = 0; at < BLOCK_AREA; ++at) {
        const int limited = clamp(values[at], -limit, limit);
        changes |= limited ^ values[at];
        values[at] = limited;
    }
#ifdef __AMDGCN__
    // AMD's compiler would put off the comparisons until the kernel's end, and keep every old value for them.
    __asm__ volatile("" : "+v"(changes));
#endif
    return changes == 0;
}

/// A work-item takes a block.
TILE_KERNEL void inverse_dct(global const short8* coefficients, global const uint* dc_sums,
                             global const DecodingTables* tables, Layout layout, global uchar8* planes,
                             global uint* is_irregular) {
    const uint index = get_global_id(0);
    if (index >= layout.blocks) {
        return;
    }
    const Block block = block_at(&layout, index);
    global const ushort8* steps =
        (global const ushort8*)(tables->quantization + block.component * BLOCK_AREA);

    int values[BLOCK_AREA];
#pragma unroll
    for (uint row = 0; row < BLOCK_SIDE; ++row) {
        short8 levels = coefficients[(size_t)index * BLOCK_SIDE + row];
        levels.s0 = row == 0 ? dc_value(&layout, &block, dc_sums) : levels.s0;
        store_line(convert_int8(levels) * convert_int8(steps[row]), values + row * BLOCK_SIDE, 1);
    }
    bool is_regular = limit_block(values, MAX_COEFFICIENT);
#pragma unroll
    for (uint column = 0; column < BLOCK_SIDE; ++column) {
        inverse_dct_line(values + column, BLOCK_SIDE, CONSTANT_BITS - GUARD_BITS);
    }
    is_regular &= limit_block(values, MAX_BETWEEN_PASSES);
#pragma unroll
    for (uint row = 0; row < BLOCK_SIDE; ++row) {
        inverse_dct_line(values + row * BLOCK_SIDE, 1, CONSTANT_BITS + GUARD_BITS + GAIN_BITS);
    }
    is_regular &= limit_block(values, MAX_OVERSHOOT);

    const uint2 corner = block.place * BLOCK_SIDE;
#pragma unroll
    for (uint row = 0; row < BLOCK_SIDE; ++row) {
        planes[sample_index(&layout, block.component, corner.x, corner.y + row) / BLOCK_SIDE] =
            convert_uchar8_sat(load_line(values + row * BLOCK_SIDE, 1) + MID_SAMPLE);
    }
    if (!is_regular) {
        atomic_or(is_irregular, 1);
    }
}

/// Along one axis, the chroma sample nearest to a pixel and the second nearest, which is the same at an edge
/// or at full resolution.
CLKIT_INLINE uint2 nearest_chroma(uint pixel, uint sampling, uint last) {
    const uint near = pixel >> (sampling - 1);
    const uint far = pixel % 2 == 0 ? max(near, 1u) - 1 : min(near + 1, last);
    return (uint2)(near, sampling == 1 ? near : far);
}

/// In sixteenths. libjpeg rounds neighbouring pixels in opposite directions, so that there is no bias.
CLKIT_INLINE int upsampling_bias(const Layout* layout, uint x, uint y) {
    if (layout->across == 2 && layout->down == 2) {
        return x % 2 == 0 ? 8 : 7;
    }
    return (layout->across == 2 ? x : y) % 2 == 0 ? 4 : 8;
}

/// A triangle filter, which weighs the nearer sample three times as much along each axis.
CLKIT_INLINE int upsampled(global const uchar* planes, const Layout* layout, uint component, uint2 columns,
                           uint2 rows, int bias) {
    global const uchar* near = planes + sample_index(layout, component, 0, rows.x);
    global const uchar* far = planes + sample_index(layout, component, 0, rows.y);
    return (3 * (3 * near[columns.x] + far[columns.x]) + 3 * near[columns.y] + far[columns.y] + bias) / 16;
}

/// A work-item takes a pixel.
TILE_KERNEL void planes_to_pixels(global const uchar* planes, Layout layout, global uchar* samples) {
    const uint x = get_global_id(0);
    const uint y = get_global_id(1);
    if (x >= layout.width) {
        return;
    }
    const size_t pixel = (size_t)y * layout.width + x;
    const uchar luma = planes[sample_index(&layout, 0, x, y)];
    if (layout.components == 1) {
        samples[pixel] = luma;
        return;
    }
    const uint2 columns = nearest_chroma(x, layout.across, last_chroma(&layout).x);
    const uint2 rows = nearest_chroma(y, layout.down, last_chroma(&layout).y);
    const int bias = upsampling_bias(&layout, x, y);
    const int2 chroma = (int2)(upsampled(planes, &layout, 1, columns, rows, bias),
                               upsampled(planes, &layout, 2, columns, rows, bias));
    vstore3(rgb_of(luma, chroma), pixel, samples);
}

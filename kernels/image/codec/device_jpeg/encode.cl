// From rows of gray or RGB samples to a scan's coefficients, which equal those of libjpeg-turbo.
#include "dct.cl"
#include "huffman_encode.cl"
#include "ycbcr.cl"

/// Mirrors the host's JpegQuantizer. Both are in natural order.
typedef struct {
    ushort steps[MAX_COMPONENTS * BLOCK_AREA];
    uchar zigzag_position[BLOCK_AREA];
} Quantizer;

/// The image's edges repeat to fill the MCUs.
CLKIT_INLINE size_t pixel_near(const Layout* layout, uint x, uint y) {
    return (size_t)min(y, layout->height - 1) * layout->width + min(x, layout->width - 1);
}

/// libjpeg rounds neighbouring means in opposite directions where it halves the width.
CLKIT_INLINE int downsampling_bias(const Layout* layout, uint x) {
    return layout->down - 1 + (layout->across == 2 ? x % 2 : 0);
}

/// A work-item takes the pixels that share a sample of chroma.
TILE_KERNEL void pixels_to_planes(global const uchar* samples, Layout layout, global uchar* planes) {
    const uint x = get_global_id(0);
    const uint y = get_global_id(1);
    if (x >= layout.mcus_across * BLOCK_SIDE) {
        return;
    }
    if (layout.components == 1) {
        planes[sample_index(&layout, 0, x, y)] = samples[pixel_near(&layout, x, y)];
        return;
    }
    // Below the image, it is the last row of chroma that repeats.
    const uint chroma_row = min(y, last_chroma(&layout).y);
    int2 sum = downsampling_bias(&layout, x);
    for (uint down = 0; down < layout.down; ++down) {
        for (uint across = 0; across < layout.across; ++across) {
            const uint column = x * layout.across + across;
            const uint row = y * layout.down + down;
            int3 rgb = convert_int3(vload3(pixel_near(&layout, column, row), samples));
            planes[sample_index(&layout, 0, column, row)] = (uchar)luma_of(rgb);
            if (chroma_row != y) {
                rgb = convert_int3(
                    vload3(pixel_near(&layout, column, chroma_row * layout.down + down), samples));
            }
            sum += chroma_of(rgb);
        }
    }
    const int2 mean = sum >> (int)(layout.across - 1 + layout.down - 1);
    planes[sample_index(&layout, 1, x, y)] = (uchar)mean.x;
    planes[sample_index(&layout, 2, x, y)] = (uchar)mean.y;
}

/// A block of luma that lies wholly outside the image only repeats the DC of the block before it, which takes
/// the fewest bits. This gives the place of the block that the DC comes from.
CLKIT_INLINE uint2 source_place(const Layout* layout, const Block* block) {
    if (block->component != 0) {
        return block->place;
    }
    const uint2 last = (uint2)(layout->width - 1, layout->height - 1) / BLOCK_SIDE;
    const uint column = block->place.y > last.y ? block->place.x | (layout->across - 1) : block->place.x;
    return min((uint2)(column, block->place.y), last);
}

/// Rounds halves away from 0.
CLKIT_INLINE short quantized(int value, uint step) {
    const uint divisor = step << GAIN_BITS;
    const int level = (abs(value) + divisor / 2) / divisor;
    return (short)(value < 0 ? -level : level);
}

/// Intel's compiler would not unroll a loop over the whole block, and would keep `values` in memory.
CLKIT_INLINE void store_half_block(const int* values, uint first, bool is_inside,
                                   global const Quantizer* quantizer, global const ushort* steps, uint blocks,
                                   uint index, global short* coefficients) {
#pragma unroll
    for (uint n = 0; n < BLOCK_AREA / 2; ++n) {
        const uint at = first + n;
        coefficients[(size_t)quantizer->zigzag_position[at] * blocks + index] =
            quantized(at == 0 || is_inside ? values[at] : 0, steps[at]);
    }
}

/// A work-item takes a block.
TILE_KERNEL void forward_dct(global const uchar8* planes, global const Quantizer* quantizer, Layout layout,
                             global short* coefficients) {
    const uint index = get_global_id(0);
    if (index >= layout.blocks) {
        return;
    }
    const Block block = block_at(&layout, index);
    const uint2 place = source_place(&layout, &block);
    const uint2 corner = place * BLOCK_SIDE;

    int values[BLOCK_AREA];
#pragma unroll
    for (uint row = 0; row < BLOCK_SIDE; ++row) {
        const uchar8 samples =
            planes[sample_index(&layout, block.component, corner.x, corner.y + row) / BLOCK_SIDE];
        store_line(convert_int8(samples) - MID_SAMPLE, values + row * BLOCK_SIDE, 1);
        forward_dct_line(values + row * BLOCK_SIDE, 1, CONSTANT_BITS - GUARD_BITS);
    }
#pragma unroll
    for (uint column = 0; column < BLOCK_SIDE; ++column) {
        forward_dct_line(values + column, BLOCK_SIDE, CONSTANT_BITS + GUARD_BITS);
    }

    const bool is_inside = place.x == block.place.x && place.y == block.place.y;
    global const ushort* steps = quantizer->steps + block.component * BLOCK_AREA;
    store_half_block(values, 0, is_inside, quantizer, steps, layout.blocks, index, coefficients);
    store_half_block(values, BLOCK_AREA / 2, is_inside, quantizer, steps, layout.blocks, index, coefficients);
}

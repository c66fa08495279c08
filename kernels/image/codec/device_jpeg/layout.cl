// Where the blocks of a baseline JPEG frame lie. In the scan, a minimum coded unit (MCU) has `across` by
// `down` blocks of luma and then one of each chroma. In memory, each component has a plane of whole MCUs.
#pragma once

#include "block/tile.cl"

#define BLOCK_SIDE 8
#define BLOCK_AREA 64
#define MAX_COMPONENTS 3
/// The DCT takes samples less this, and it is the chroma of gray.
#define MID_SAMPLE 128
#define WORD_BITS 32

/// Mirrors the host's JpegLayout.
typedef struct {
    uint width;
    uint height;
    uint components;
    uint across;
    uint down;
    uint mcus_across;
    uint mcus;
    uint blocks_per_mcu;
    uint blocks;
    uint mcus_per_interval;  // Between restart markers.
} Layout;

typedef struct {
    uint component;
    uint mcu;
    uint in_mcu;  // Among the blocks of its component.
    uint2 place;  // In its plane, in blocks.
} Block;

/// A component's blocks in an MCU, across and down.
CLKIT_INLINE uint2 mcu_shape(const Layout* layout, uint component) {
    return component == 0 ? (uint2)(layout->across, layout->down) : (uint2)(1, 1);
}

CLKIT_INLINE uint mcu_share(const Layout* layout, uint component) {
    return component == 0 ? layout->across * layout->down : 1;
}

/// Of the block at `position` in an MCU.
CLKIT_INLINE uint component_at(const Layout* layout, uint position) {
    return sub_sat(position + 1, mcu_share(layout, 0));
}

/// The block at `index` in the scan.
CLKIT_INLINE Block block_at(const Layout* layout, uint index) {
    Block block;
    block.mcu = index / layout->blocks_per_mcu;
    const uint position = index - block.mcu * layout->blocks_per_mcu;
    block.component = component_at(layout, position);
    block.in_mcu = block.component == 0 ? position : 0;
    const uint mcu_row = block.mcu / layout->mcus_across;
    const uint row_in_mcu = block.in_mcu >= layout->across ? 1 : 0;
    block.place =
        (uint2)(block.mcu - mcu_row * layout->mcus_across, mcu_row) * mcu_shape(layout, block.component) +
        (uint2)(block.in_mcu - row_in_mcu * layout->across, row_in_mcu);
    return block;
}

/// The blocks of all earlier components.
CLKIT_INLINE uint blocks_before(const Layout* layout, uint component) {
    return component == 0 ? 0 : layout->mcus * (mcu_share(layout, 0) + component - 1);
}

CLKIT_INLINE uint plane_pitch(const Layout* layout, uint component) {
    return layout->mcus_across * mcu_shape(layout, component).x * BLOCK_SIDE;
}

/// Within all planes. A block's rows start at multiples of 8.
CLKIT_INLINE size_t sample_index(const Layout* layout, uint component, uint x, uint y) {
    return (size_t)blocks_before(layout, component) * BLOCK_AREA +
           (size_t)y * plane_pitch(layout, component) + x;
}

/// The last chroma sample that lies within the image.
CLKIT_INLINE uint2 last_chroma(const Layout* layout) {
    return (uint2)((layout->width - 1) >> (layout->across - 1), (layout->height - 1) >> (layout->down - 1));
}

/// Between a word and the same bits in the order of a stream, where the highest come first.
CLKIT_INLINE uint big_endian(uint word) {
#ifdef __ENDIAN_LITTLE__
    return rotate(word & 0x00FF00FFu, 24u) | rotate(word & 0xFF00FF00u, 8u);
#else
    return word;
#endif
}

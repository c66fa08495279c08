// Leaving out the channels that a file does not need. SAMPLE is uchar or ushort. A pixel has red, green and
// blue, and then alpha if it has four channels. HAS_COLOR and HAS_TRANSPARENCY are the bits of `findings`.
#include "block/tile.cl"

TILE_KERNEL void survey_channels(global const SAMPLE* samples, ulong pixels, uint channels, uint opaque,
                                 global uint* findings) {
    local uint group_findings;
    if (item_id() == 0) {
        group_findings = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint found = 0;
    for (uint i = 0; i < ITEMS; ++i) {
        const ulong index = min((ulong)get_group_id(0) * TILE + striped(i), pixels - 1);
        global const SAMPLE* pixel = samples + index * channels;
        found |= pixel[0] != pixel[1] || pixel[0] != pixel[2] ? HAS_COLOR : 0;
        found |= channels == 4 && pixel[3] != opaque ? HAS_TRANSPARENCY : 0;
    }
    if (found != 0) {
        atomic_or(&group_findings, found);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item_id() == 0 && group_findings != 0) {
        atomic_or(findings, group_findings);
    }
}

/// Keeps the first `colors` channels, and the last if `alphas` is 1.
TILE_KERNEL void keep_channels(global const SAMPLE* samples, ulong pixels, uint channels, uint colors,
                               uint alphas, global SAMPLE* kept) {
    const size_t index = get_global_id(0);
    if (index >= pixels) {
        return;
    }
    samples += index * channels;
    kept += index * (colors + alphas);
    for (uint color = 0; color < colors; ++color) {
        kept[color] = samples[color];
    }
    if (alphas != 0) {
        kept[colors] = samples[channels - 1];
    }
}

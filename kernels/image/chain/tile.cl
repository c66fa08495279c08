// Where a pass keeps the pixels between its stages. A work-group owns a tile of the result, and each stage
// makes the area that the next one needs for it. The areas lie in local memory on a GPU, and in the cache on
// a CPU, where a group is one work-item.
//
// A stage may overwrite its own input, with each new pixel at the top left of its window. The sites of a
// round all read before any of them writes, and those of later rounds read only further right or down.
#pragma once

#include "image/common/part.cl"
#include "image/common/planes.cl"

#if IS_GRAY
typedef float Cell;
#else
typedef float4 Cell;
#endif

#if LANES == 1
#define TILE local
typedef Part LoosePart;
#else
#define TILE private
typedef Part __attribute__((aligned(4))) LoosePart;
#endif

/// Mirrors the host's StageArea.
typedef struct {
    int2 extent;  // Of the area that it makes, and
    int2 size;    // of the image that this is a part of.
    int2 reach;   // From the corner of its input's area to that of its own.
    int2 from;    // The first cell and the pitch of its input, and
    int2 to;      // of its area.
    int sites;
    int sites_per_line;
    uint reciprocal;  // Of that, with RECIPROCAL_BITS after the point.
    int unused;
} Stage;

#define RECIPROCAL_BITS 31

/// What a work-item makes in one round. It is mostly LANES pixels wide, and RUN high.
typedef struct {
    int2 at;  // In the area.
    int is_active;
} Site;

#define SITE_PARTS (LANES / PART_PIXELS)
#define FOR_RUN(n) _Pragma("unroll") for (int n = 0; n < RUN; ++n)

// A GPU needs its loops unrolled to keep a Run in registers. A CPU has the cache for that, and a faster
// build.
#if LANES == 1
#define FOR_ROWS(row, rows) _Pragma("unroll") for (int row = 0; row < (rows); ++row)
#else
#define FOR_ROWS(row, rows) _Pragma("unroll 1") for (int row = 0; row < (rows); ++row)
#endif

#if SITE_PARTS == 1
#define FOR_PARTS(part) _Pragma("unroll") for (int part = 0; part < 1; ++part)
#else
#define FOR_PARTS(part) FOR_ROWS(part, SITE_PARTS)
#endif

/// The pixels of a site, column by column.
typedef struct {
    Part values[SITE_PARTS * RUN];
} Run;

CLKIT_INLINE int item_in_group(void) {
    return GROUP_SIZE == 1 ? 0 : (int)get_local_id(0);
}

CLKIT_INLINE void share_tile(void) {
#if GROUP_SIZE > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

#define FOR_ROUNDS(round, stage) for (int round = 0; round < (stage).sites; round += GROUP_SIZE)

/// Sites follow each other along rows, or else down columns.
CLKIT_INLINE Site site_of(Stage stage, int round, int2 shape, bool goes_down) {
    const uint index = round + item_in_group();
    const int line = (ulong)index * stage.reciprocal >> RECIPROCAL_BITS;
    const int within = index - line * stage.sites_per_line;
    const Site site = {(goes_down ? (int2)(line, within) : (int2)(within, line)) * shape,
                       (int)index < stage.sites};
    return site;
}

/// `area` is a first cell and a pitch.
CLKIT_INLINE TILE Cell* cell_at(TILE Cell* tile, int2 area, int2 at) {
    return tile + (area.x + at.y * area.y + at.x);
}

/// Saying that alpha is 1 lets a GPU's compiler drop all work on it.
CLKIT_INLINE Part with_known_alpha(Part value) {
#if IS_OPAQUE && CHANNELS == 4
    value.w = 1.0f;
#endif
    return value;
}

CLKIT_INLINE Part get_part(const TILE Cell* cell) {
    return with_known_alpha(*(const TILE LoosePart*)cell);
}

CLKIT_INLINE void put_part(Part value, TILE Cell* cell) {
    *(TILE LoosePart*)cell = with_known_alpha(value);
}

/// A Part whose pixels lie apart, each at its own offset.
CLKIT_INLINE Part gather_part(const TILE Cell* cell, const int* offsets) {
#if PART_PIXELS == 1
    return get_part(cell + offsets[0]);
#elif PART_PIXELS == 4
    return (Part)(cell[offsets[0]], cell[offsets[1]], cell[offsets[2]], cell[offsets[3]]);
#else
    union {
        Part part;
        Cell cells[PART_PIXELS];
    } gathered;
#pragma unroll
    for (int n = 0; n < PART_PIXELS; ++n) {
        gathered.cells[n] = cell[offsets[n]];
    }
    return gathered.part;
#endif
}

/// The SITE_PARTS parts of a row lie `stride` apart.
CLKIT_INLINE Planes planes_of(const Part* parts, int stride) {
#if IS_GRAY
    return make_planes(parts[0], parts[0], parts[0], 1.0f);
#else
    PixelArray pixels;
#if LANES == 1
    pixels.pixel[0] = parts[0];
#else
#pragma unroll
    for (int part = 0; part < SITE_PARTS; ++part) {
        pixels.quad[part] = parts[part * stride];
    }
#endif
    return deinterleaved(pixels);
#endif
}

CLKIT_INLINE Planes get_planes(const TILE Cell* cell) {
    Part parts[SITE_PARTS];
#pragma unroll
    for (int part = 0; part < SITE_PARTS; ++part) {
        parts[part] = get_part(cell + part * PART_PIXELS);
    }
    return planes_of(parts, 1);
}

CLKIT_INLINE void put_planes(Planes planes, TILE Cell* cell) {
#if IS_GRAY
    put_part(planes.color[0], cell);
#elif LANES == 1
    put_part(interleaved(planes).pixel[0], cell);
#else
    const PixelArray pixels = interleaved(planes);
#pragma unroll
    for (int part = 0; part < SITE_PARTS; ++part) {
        put_part(pixels.quad[part], cell + part * PART_PIXELS);
    }
#endif
}

CLKIT_INLINE void put_run(const Run* run, TILE Cell* cell, int pitch) {
    FOR_PARTS(part) {
        FOR_RUN(n) {
            put_part(run->values[part * RUN + n], cell + n * pitch + part * PART_PIXELS);
        }
    }
}

/// Fills the part of a stage's area that lies beyond its image, as the next stage's border would see it. Only
/// the tiles at an edge have any. What a window needs of the border comes from within the area, unless it
/// wraps.
CLKIT_INLINE void extend(TILE Cell* tile, Stage stage, int2 corner, int border) {
    const int2 begin = max(-corner, (int2)(0));
    const int2 end = min(stage.size - corner, stage.extent);
    const bool is_inside = begin.x == 0 && begin.y == 0 && end.x == stage.extent.x && end.y == stage.extent.y;
    if (!is_inside) {
        for (int y = 0; y < stage.extent.y; ++y) {
            const int inside = y >= begin.y && y < end.y ? end.x - begin.x : 0;
            const int from_y = clkit_border_index(corner.y + y, stage.size.y, border) - corner.y;
            for (int outside = item_in_group(); outside < stage.extent.x - inside; outside += GROUP_SIZE) {
                const int x = outside < begin.x ? outside : outside + inside;
                const int from_x = clkit_border_index(corner.x + x, stage.size.x, border) - corner.x;
                const int2 from = clamp((int2)(from_x, from_y), begin, end - 1);
                *cell_at(tile, stage.to, (int2)(x, y)) =
                    border == CLKIT_BORDER_ZERO ? (Cell)(0.0f) : *cell_at(tile, stage.to, from);
            }
        }
    }
    share_tile();
}

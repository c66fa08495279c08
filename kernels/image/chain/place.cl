// Which pixels of an image a work-item's lanes stand for, once the border has brought them inside it.
#pragma once

#include <clkit/image.cl>

#include "image/common/planes.cl"

/// The flags of this struct and of a chain's others are ints, because rusticl miscopies a struct that has a
/// bool.
typedef struct {
    LaneInts x;
    LaneInts is_blank;
    int y;
    int is_row;   // The lanes lie side by side, so that one wide access serves them all,
    int first_x;  // from here on.
} Place;

#if LANES > 1
CLKIT_DETAIL_OUT_OF_LINE __attribute__((const)) LaneInts border_columns(int x, int width, int border) {
    IntArray columns;
    for (int lane = 0; lane < LANES; ++lane) {
        columns.lane[lane] = clkit_border_index(x + lane, width, border);
    }
    return columns.all;
}
#endif

/// The LANES pixels from `at` on.
CLKIT_INLINE Place place_of(int2 at, int2 size, int border) {
    Place place;
    place.x = at.x + LANE_NUMBERS;
    place.first_x = at.x;
    place.y = clkit_border_index(at.y, size.y, border);
    place.is_row = LANES == 1 || (at.x >= 0 && at.x + LANES <= size.x);
    place.is_blank = 0;
    if (border == CLKIT_BORDER_ZERO) {
        place.is_blank = (place.x < 0) | (place.x >= size.x) | ((LaneInts)(at.y) != place.y);
    }
#if LANES == 1
    place.x = clkit_border_index(at.x, size.x, border);
#else
    if (!place.is_row) {
        place.x = border_columns(at.x, size.x, border);
    }
#endif
    return place;
}

/// The same pixels in another image, whose top left corner lies at `corner`. They are blank outside it.
CLKIT_INLINE Place place_in_layer(Place place, int2 corner, int2 size) {
    const LaneInts x = place.x - corner.x;
    const int y = place.y - corner.y;
    place.first_x -= corner.x;
    place.is_row = place.is_row && place.first_x >= 0 && place.first_x + LANES <= size.x;
    place.x = clamp(x, (LaneInts)(0), (LaneInts)(size.x - 1));
    place.y = clamp(y, 0, size.y - 1);
    place.is_blank = (place.x != x) | ((LaneInts)(y) != place.y);
    return place;
}

/// In an image twice as large, a quarter of the pixels that `place` covers: the left or right ones of a row.
CLKIT_INLINE Place doubled(Place place, int column, int row) {
#if LANES == 1
    place.x = 2 * place.x + column;
#else
    place.x =
        column == 0 ? ZIPPED_LOW(2 * place.x, 2 * place.x + 1) : ZIPPED_HIGH(2 * place.x, 2 * place.x + 1);
#endif
    place.first_x = 2 * place.first_x + column * LANES;
    place.y = 2 * place.y + row;
    return place;
}

CLKIT_INLINE Planes blanked(Planes pixels, Place place) {
    FOR_COLORS(c) {
        pixels.color[c] = place.is_blank ? (Lanes)(0.0f) : pixels.color[c];
    }
    pixels.alpha = place.is_blank ? (Lanes)(0.0f) : pixels.alpha;
    return pixels;
}

/// What an expression sees of one lane: x, y, width and height.
CLKIT_INLINE int4 coordinates_of(Place place, int lane, int2 size) {
    const IntArray columns = {place.x};
    return (int4)(columns.lane[lane], place.y, size);
}

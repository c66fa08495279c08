// One pass of a PixelChain, from a frame to a frame. The host defines PASS_PARAMETERS and PASS_ARGUMENTS, and
// appends make_tile(), which is a list of the stage macros below.
//
// In those macros, STEPS is a list of STEP(), and DELIVER is KEEP, KEEP_CODES or WRITE.

// Each stage has its own border. This is only for the functions of single filters, which come along unused.
#define BORDER CLKIT_BORDER_CLAMP

#include "frame.cl"
#include "image/color/lut.cl"
#include "resampling.cl"
#include "windows.cl"

/// A site of the last stage, where only those that start inside the image count.
CLKIT_INLINE bool is_in_image(Site site, Stage stage, int2 corner) {
    return site.is_active && corner.x + site.at.x < stage.size.x && corner.y + site.at.y < stage.size.y;
}

/// So that the compiler need not see how the pixels were made to know this.
CLKIT_INLINE Planes with_known_channels(Planes pixels) {
    return make_planes(pixels.color[0], pixels.color[IS_GRAY ? 0 : 1], pixels.color[IS_GRAY ? 0 : 2],
                       IS_OPAQUE ? 1.0f : pixels.alpha);
}

/// Runs `statements` on the `pixels` of each of a site's `rows`, which are `at` a place in the area. Each
/// step takes all rows before the next starts, so that a CPU has others to work on while one waits for a
/// result.
#define STEP(statements)                                               \
    FOR_ROWS(row, (int)(sizeof rows / sizeof(Planes))) {               \
        const int2 at = site.at + (int2)(0, row);                      \
        const Place place = place_of(corner + at, stage.size, border); \
        Planes pixels = with_known_channels(rows[row]);                \
        statements;                                                    \
        rows[row] = pixels;                                            \
    }

#define CELL_OF_ROW (cell_at(tile, stage.to, site.at) + row * stage.to.y)
#define KEEP STEP(put_planes(blanked(pixels, place), CELL_OF_ROW))
#define STORED_LIGHT STEP(pixels = stored_light(pixels, destination.coding))
#define KEEP_CODES STORED_LIGHT STEP(put_planes(codes_of(pixels, destination.coding), CELL_OF_ROW))

/// A GPU would rather not branch, so rows below the image go to its last row, before that row's own pixels.
#define WRITE                                                         \
    STORED_LIGHT FOR_ROWS(up, (int)(sizeof rows / sizeof(Planes))) {  \
        const int row = (int)(sizeof rows / sizeof(Planes)) - 1 - up; \
        const int2 at = corner + site.at + (int2)(0, row);            \
        if (LANES == 1 || at.y < stage.size.y) {                      \
            write_pixels(with_known_channels(rows[row]), destination, \
                         (int2)(at.x, min(at.y, stage.size.y - 1)));  \
        }                                                             \
    }

#define FOR_LOADS(row) _Pragma("unroll") for (int row = 0; row < LOAD_RUN; ++row)

/// The first stage. It reads beyond the source's edge as the next stage's border asks. All loads of a site
/// start before any is used.
#define LOAD_STAGE(own_stage, own_corner, READ, next_border, is_last, STEPS, DELIVER)          \
    FOR_ROUNDS(round, own_stage) {                                                             \
        const Stage stage = (own_stage);                                                       \
        const int2 corner = (own_corner);                                                      \
        const int border = (next_border);                                                      \
        const Site site = site_of(stage, round, (int2)(LANES, LOAD_RUN), false);               \
        if ((is_last) ? is_in_image(site, stage, corner) : site.is_active) {                   \
            Place places[LOAD_RUN];                                                            \
            Planes rows[LOAD_RUN];                                                             \
            FOR_LOADS(row) {                                                                   \
                places[row] = place_of(corner + site.at + (int2)(0, row), stage.size, border); \
            }                                                                                  \
            FOR_LOADS(row) {                                                                   \
                rows[row] = READ(source, places[row]);                                         \
            }                                                                                  \
            STEPS DELIVER                                                                      \
        }                                                                                      \
    }                                                                                          \
    if (!(is_last)) {                                                                          \
        share_tile();                                                                          \
    }

/// A CPU's first stage if that has no steps, and its source has the pixels as a tile does.
CLKIT_INLINE void load_image(TILE Cell* tile, Stage stage, int2 corner, Frame source, int border) {
    FOR_ROUNDS(round, stage) {
        const Site site = site_of(stage, round, (int2)(LANES, LOAD_RUN), false);
        FOR_ROWS(row, LOAD_RUN) {
            const int2 at = site.at + (int2)(0, row);
            const Place place = place_of(corner + at, stage.size, border);
            if (place.is_row && border != CLKIT_BORDER_ZERO) {
                global const LoosePart* const parts =
                    (global const LoosePart*)address_of(source.rows, place.first_x, place.y);
#pragma unroll
                for (int part = 0; part < SITE_PARTS; ++part) {
                    put_part(parts[part], cell_at(tile, stage.to, at) + part * PART_PIXELS);
                }
            } else {
                put_planes(blanked(read_pixels(source, place), place), cell_at(tile, stage.to, at));
            }
        }
    }
}

/// A later stage, whose FILTER makes the `run` of a `site`. Without steps, that goes to the tile as it is.
#define TILE_STAGE(own_stage, own_corner, FILTER, is_last, has_steps, STEPS, DELIVER)         \
    FOR_ROUNDS(round, own_stage) {                                                            \
        const Stage stage = (own_stage);                                                      \
        const int2 corner = (own_corner);                                                     \
        const int border = CLKIT_BORDER_CLAMP;                                                \
        const Site site = site_of(stage, round, (int2)(LANES, RUN), false);                   \
        const bool is_needed = (is_last) ? is_in_image(site, stage, corner) : site.is_active; \
        Run run;                                                                              \
        if (is_needed) {                                                                      \
            FILTER;                                                                           \
        }                                                                                     \
        if (!(is_last)) {                                                                     \
            share_tile();                                                                     \
        }                                                                                     \
        if (is_needed && !(has_steps)) {                                                      \
            put_run(&run, cell_at(tile, stage.to, site.at), stage.to.y);                      \
        } else if (is_needed) {                                                               \
            Planes rows[RUN];                                                                 \
            FOR_ROWS(row, RUN) {                                                              \
                rows[row] = planes_of(run.values + row, RUN);                                 \
            }                                                                                 \
            STEPS DELIVER                                                                     \
        }                                                                                     \
    }                                                                                         \
    if (!(is_last)) {                                                                         \
        share_tile();                                                                         \
    }

/// A user's expression sees one pixel at a time: `colors.pixel[lane]`, at `coordinates`.
#define EVALUATE(EXPRESSION)                                              \
    PixelArray colors = interleaved(straight(pixels));                    \
    _Pragma("unroll 4") for (int lane = 0; lane < LANES; ++lane) {        \
        const int4 coordinates = coordinates_of(place, lane, stage.size); \
        colors.pixel[lane] = (EXPRESSION);                                \
    }                                                                     \
    pixels = premultiplied(deinterleaved(colors))

/// What an expression sees of one of its other images.
CLKIT_INLINE PixelArray colors_at(Frame layer, Place place) {
    return interleaved(straight(read_pixels(layer, place)));
}

CLKIT_INLINE Planes clkit_composite_over(Planes pixels, Place place, Frame layer, int2 corner,
                                         float opacity) {
    const Place in_layer = place_in_layer(place, corner, layer.rows.size);
    return composited(read_pixels(layer, in_layer), in_layer.is_blank == 0, opacity, pixels);
}

/// Writes the codes that the last stage has kept as NV12, whose chroma needs the neighbours of a pixel.
CLKIT_INLINE void write_video(TILE Cell* tile, Stage stage, int2 corner, Frame destination) {
    FOR_ROUNDS(round, stage) {
        const Site site = site_of(stage, round, (int2)(LANES, 2), false);
        if (is_in_image(site, stage, corner)) {
            Planes mean = make_planes(0.0f, 0.0f, 0.0f, 0.0f);
            FOR_ROWS(row, 2) {
                const int2 at = site.at + (int2)(0, row);
                const Planes codes = get_planes(cell_at(tile, stage.from, at));
                write_luma(codes, destination, corner + at);
                FOR_COLORS(c) {
#if LANES == 1
                    const Lanes beside =
                        get_planes(cell_at(tile, stage.from, (int2)(at.x ^ 1, at.y))).color[c];
#else
                    const Lanes beside = codes.color[c].s1032547698badcfe;
#endif
                    mean.color[c] += 0.25f * (codes.color[c] + beside);
                }
            }
            write_chroma(mean, destination, corner + site.at);
        }
    }
}

// On a CPU it stands apart from the kernel, whose own code PoCL 3 compiles three times.
#if LANES == 1
#define MAKE_TILE CLKIT_INLINE void make_tile(TILE Cell* tile, int2 tile_index, PASS_PARAMETERS)
#else
#define MAKE_TILE CLKIT_DETAIL_OUT_OF_LINE void make_tile(TILE Cell* tile, int2 tile_index, PASS_PARAMETERS)
#endif

MAKE_TILE;

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void apply_chain(PASS_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    TILE Cell tile[TILE_CELLS] __attribute__((aligned(64)));
    make_tile(tile, (int2)((int)get_group_id(0), (int)get_group_id(1)), PASS_ARGUMENTS);
}

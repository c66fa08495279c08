// The length of the Sobel gradient.
#include "image/common/alpha.cl"

typedef struct {
    float scale;
} Parameters;

typedef struct {
    Part slope;   // Weighed -1 0 1.
    Part smooth;  // Weighed 1 2 1.
    Part centre;
} Row;

typedef struct {
    Row above;
    Row middle;
} State;

CLKIT_INLINE Part advance(State* state, const Part* row, bool is_odd, const Parameters parameters) {
    const Row above = state->above;
    const Row middle = state->middle;
    const Row below = {row[2] - row[0], row[0] + 2.0f * row[1] + row[2], row[1]};
    state->above = middle;
    state->middle = below;

    const Part along_x = over_centre(above.slope + 2.0f * middle.slope + below.slope, middle.centre, 0.0f);
    const Part along_y = over_centre(below.smooth - above.smooth, middle.centre, 0.0f);
    return with_alpha_of(middle.centre, parameters.scale * sqrt(along_x * along_x + along_y * along_y));
}

#include "window.cl"

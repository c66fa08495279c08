// A small convolution. Each row is added to every sum that it is part of.
#include "finish.cl"

#define TAPS_X (2 * RADIUS_X + 1)
#define TAPS_Y (2 * RADIUS_Y + 1)

typedef struct {
    float weights[TAPS_Y * TAPS_X];  // rusticl miscounts the bytes of an array of arrays.
    float finish[2];
} Parameters;

typedef struct {
    Part pending[TAPS_Y];
    Part centres[RADIUS_Y + 1];  // The newest first.
} State;

CLKIT_INLINE void exchange(Part* a, Part* b) {
    const Part former = *a;
    *a = *b;
    *b = former;
}

// No index here may be out of range even where it is unused, or NVIDIA's compiler keeps the state in memory.
CLKIT_INLINE Part advance(State* state, const Part* row, bool is_odd, const Parameters parameters) {
    Part sum = 0.0f;
#pragma unroll
    for (int y = 0; y < TAPS_Y; ++y) {
#pragma unroll
        for (int x = 0; x < TAPS_X; ++x) {
            sum = parameters.weights[y * TAPS_X + x] * row[x] + sum;
        }
        exchange(&sum, &state->pending[y]);
    }
    Part centre = row[RADIUS_X];
#pragma unroll
    for (int age = 0; age <= RADIUS_Y; ++age) {
        exchange(&centre, &state->centres[age]);
    }
    return finished(FINISH, state->pending[TAPS_Y - 1], state->centres[RADIUS_Y],
                    (float2)(parameters.finish[0], parameters.finish[1]));
}

#include "window.cl"

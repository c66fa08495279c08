// The Sobel filter by itself.
#include "sobel.cl"

typedef struct {
    float unused;
} Parameters;

typedef Sobel State;
#define advance(state, row, is_odd, parameters) advance_sobel(state, row)

#include "window.cl"

// A median filter by itself.
#include "median.cl"

typedef struct {
    float unused;
} Parameters;

#if RADIUS_X == 1
typedef Median3 State;
#define advance(state, row, is_odd, parameters) advance_median3(state, row, is_odd)
#else
typedef Median5 State;
#define advance(state, row, is_odd, parameters) advance_median5(state, row, is_odd)
#endif

#include "window.cl"

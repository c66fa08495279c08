// What the peers put a colour step together from. They leave alpha as it is.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define BENCH_HOST_DEVICE __host__ __device__
#else
#define BENCH_HOST_DEVICE
#endif

namespace bench {

struct ColorStep {
    enum Kind { matrix, power, reinhard, threshold } kind;
    float rows[3][4]{};  ///< Of a matrix: the weights of red, green and blue, and an offset.
    float value = 0;     ///< The exponent or the level.
    float gain = 1;

    static ColorStep scale(float factor, float offset = 0) {
        return {matrix, {{factor, 0, 0, offset}, {0, factor, 0, offset}, {0, 0, factor, offset}}};
    }

    BENCH_HOST_DEVICE void apply(float& r, float& g, float& b) const {
        const auto each = [&](const auto& map) {
            r = map(r);
            g = map(g);
            b = map(b);
        };
        if (kind == matrix) {
            const auto mix = [r, g, b](const float* row) {
                return row[0] * r + row[1] * g + row[2] * b + row[3];
            };
            r = mix(rows[0]);
            g = mix(rows[1]);
            b = mix(rows[2]);
        } else if (kind == power) {
            each([this](float c) { return gain * powf(c, value); });
        } else if (kind == reinhard) {
            each([](float c) { return c / (1 + c); });
        } else {
            each([this](float c) { return c > value ? 1.0F : 0.0F; });
        }
    }
};

}  // namespace bench

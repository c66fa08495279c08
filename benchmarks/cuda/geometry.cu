#include "cuda/geometry.hpp"
#include "cuda/kernel.cuh"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bench::cuda::by_hand {
namespace {

using clkit::Interpolation;

constexpr dim3 block{32, 8};
constexpr int lobes = 3;

dim3 grid_for(const Image& image) {
    return {blocks_for(image.width, block.x), blocks_for(image.height, block.y)};
}

__host__ __device__ float lanczos(float distance) {
    const float angle = std::numbers::pi_v<float> * distance;
    return fabsf(distance) < 1e-3F ? 1 : lobes * sinf(angle) * sinf(angle / lobes) / (angle * angle);
}

/// `distance` is in source pixels, and the curve is widened by `stretch`.
float weight_at(Interpolation method, float distance, float stretch) {
    const float t = std::abs(distance) / stretch;
    switch (method) {
        case Interpolation::bilinear: return std::max(1 - t, 0.0F);
        case Interpolation::bicubic:
            return t < 1 ? (1.5F * t - 2.5F) * t * t + 1 : t < 2 ? ((2.5F - 0.5F * t) * t - 4) * t + 2 : 0;
        case Interpolation::lanczos: return t < lobes ? lanczos(t) : 0;
        default: return std::clamp((stretch + 1) / 2 - std::abs(distance), 0.0F, 1.0F);
    }
}

float reach_of(Interpolation method, float stretch) {
    switch (method) {
        case Interpolation::bilinear: return stretch;
        case Interpolation::bicubic: return 2 * stretch;
        case Interpolation::lanczos: return lobes * stretch;
        default: return (stretch + 1) / 2;
    }
}

struct Taps {
    Array<int> firsts;
    Array<float> weights;  ///< All pixels' first weights, then their second ones, and so on.
    int count;
};

Taps taps_for(int from, int to, Interpolation method) {
    const float ratio = static_cast<float>(from) / to;
    const float stretch = std::max(ratio, 1.0F);
    const float reach = reach_of(method, stretch);
    const int count = static_cast<int>(std::ceil(2 * reach));
    std::vector<int> firsts(to);
    std::vector<float> weights(count * to);
    for (int index = 0; index < to; ++index) {
        const float centre = (index + 0.5F) * ratio - 0.5F;
        firsts[index] = static_cast<int>(std::floor(centre - reach)) + 1;
        float total = 0;
        for (int tap = 0; tap < count; ++tap) {
            total += weights[tap * to + index] = weight_at(method, firsts[index] + tap - centre, stretch);
        }
        for (int tap = 0; tap < count; ++tap) {
            weights[tap * to + index] /= total;
        }
    }
    return {Array<int>{firsts}, Array<float>{weights}, count};
}

template <bool is_vertical>
__global__ void resize_axis(Source source, const int* __restrict__ firsts, const float* __restrict__ weights,
                            int taps, float4* result, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        const int index = is_vertical ? y : x;
        const int first = firsts[index];
        float4 sum{};
#pragma unroll 4
        for (int tap = 0; tap < taps; ++tap) {
            sum = sum + weights[tap * (is_vertical ? height : width) + index] *
                            (is_vertical ? source(x, first + tap) : source(first + tap, y));
        }
        result[y * width + x] = sum;
    }
}

template <bool is_vertical>
void resize_pass(const Image& source, const Taps& taps, const Image& result) {
    resize_axis<is_vertical><<<grid_for(result), block>>>(source_of(source), taps.firsts.data(),
                                                          taps.weights.data(), taps.count, vectors(result),
                                                          result.width, result.height);
}

__global__ void warp(Source source, float3 to_x, float3 to_y, float4* result, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) {
        return;
    }
    const float u = to_x.x * x + to_x.y * y + to_x.z;
    const float v = to_y.x * x + to_y.y * y + to_y.z;
    const int left = static_cast<int>(floorf(u)) - lobes + 1;
    const int top = static_cast<int>(floorf(v)) - lobes + 1;
    float across[2 * lobes];
    float total_across = 0;
#pragma unroll
    for (int column = 0; column < 2 * lobes; ++column) {
        total_across += across[column] = lanczos(left + column - u);
    }
    float4 sum{};
    float total_down = 0;
#pragma unroll
    for (int row = 0; row < 2 * lobes; ++row) {
        float4 line{};
#pragma unroll
        for (int column = 0; column < 2 * lobes; ++column) {
            line = line + across[column] * source(left + column, top + row);
        }
        const float down = lanczos(top + row - v);
        sum = sum + down * line;
        total_down += down;
    }
    result[y * width + x] = 1 / (total_across * total_down) * sum;
}

}  // namespace

std::function<void(const Image&, const Image&)> plan_resize(int source_width, int source_height, int width,
                                                            int height, Interpolation method) {
    // The vertical pass reads whole rows, so it takes the larger image.
    const bool shrinks = width < source_width;
    const int between_width = std::max(width, source_width);
    const int between_height = std::min(height, source_height);
    const Image between{Array<clkit::Pixel>{static_cast<std::size_t>(between_width) * between_height},
                        between_width, between_height};
    return [shrinks, between, across = taps_for(source_width, width, method),
            down = taps_for(source_height, height, method)](const Image& source, const Image& result) {
        if (shrinks) {
            resize_pass<true>(source, down, between);
            resize_pass<false>(between, across, result);
        } else {
            resize_pass<false>(source, across, between);
            resize_pass<true>(between, down, result);
        }
    };
}

void warp_lanczos(const Image& source, const Image& result, const clkit::Affine& back) {
    warp<<<grid_for(result), block>>>(source_of(source), make_float3(back.xx, back.xy, back.dx),
                                      make_float3(back.yx, back.yy, back.dy), vectors(result), result.width,
                                      result.height);
}

}  // namespace bench::cuda::by_hand

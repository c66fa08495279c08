#include "cuda/kernel.cuh"
#include "cuda/pixels.hpp"

#include <algorithm>

namespace bench::cuda::by_hand {
namespace {

constexpr unsigned block_size = 256;
constexpr int max_steps = 5;

template <class Map>
__global__ void map_pixels(const __grid_constant__ Map map, float4* result, unsigned count) {
    const unsigned index = blockIdx.x * block_size + threadIdx.x;
    if (index < count) {
        result[index] = map(index);
    }
}

template <class Map>
void write_pixels(const Image& result, const Map& map) {
    const std::size_t count = result.pixels.size();
    map_pixels<<<blocks_for(count, block_size), block_size>>>(map, vectors(result), count);
}

struct Steps {
    const float4* source;
    int count;
    ColorStep steps[max_steps];

    __device__ float4 operator()(unsigned index) const {
        float4 pixel = source[index];
#pragma unroll
        for (int step = 0; step < max_steps; ++step) {
            if (step < count) {
                steps[step].apply(pixel.x, pixel.y, pixel.z);
            }
        }
        return pixel;
    }
};

struct Over {
    const float4* foreground;
    const float4* background;

    __device__ float4 operator()(unsigned index) const {
        const float4 front = foreground[index];
        return front + (1 - front.w) * background[index];
    }
};

struct Sharpen {
    const float4* source;
    const float4* blurred;

    __device__ float4 operator()(unsigned index) const { return sharpened(blurred[index], source[index]); }
};

}  // namespace

void apply_steps(const Image& source, const Image& result, std::span<const ColorStep> steps) {
    if (steps.size() > max_steps) {
        throw std::invalid_argument{"too many steps for the CUDA kernel"};
    }
    Steps all{vectors(source), static_cast<int>(steps.size())};
    std::copy(steps.begin(), steps.end(), all.steps);
    write_pixels(result, all);
}

void composite_over(const Image& foreground, const Image& background, const Image& result) {
    write_pixels(result, Over{vectors(foreground), vectors(background)});
}

void sharpen(const Image& source, const Image& blurred) {
    write_pixels(blurred, Sharpen{vectors(source), vectors(blurred)});
}

}  // namespace bench::cuda::by_hand

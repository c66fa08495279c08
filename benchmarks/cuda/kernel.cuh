// What the hand-written kernels share.
#pragma once

#include "cuda/check.cuh"
#include "cuda/image.hpp"

namespace bench::cuda {

inline unsigned blocks_for(std::size_t items, unsigned per_block) {
    return static_cast<unsigned>((items + per_block - 1) / per_block);
}

/// As many blocks as the device runs at once, for a kernel that strides over its input.
template <auto kernel, int block_size>
unsigned resident_blocks() {
    static const unsigned blocks = [] {
        int multiprocessors = 0;
        int each = 0;
        check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block_size, 0));
        return multiprocessors * each;
    }();
    return blocks;
}

inline float4* vectors(const Image& image) {
    return reinterpret_cast<float4*>(image.pixels.data());
}

/// Reads an image with its edge replicated.
struct Source {
    const float4* pixels;
    int width;
    int height;

    __device__ float4 operator()(int x, int y) const {
        return __ldg(pixels + (min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)));
    }
};

inline Source source_of(const Image& image) {
    return {vectors(image), image.width, image.height};
}

__device__ inline float4 operator+(float4 a, float4 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

__device__ inline float4 operator-(float4 a, float4 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

__device__ inline float4 operator*(float a, float4 b) {
    return {a * b.x, a * b.y, a * b.z, a * b.w};
}

__device__ inline float4 lesser(float4 a, float4 b) {
    return {fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z), fminf(a.w, b.w)};
}

__device__ inline float4 greater(float4 a, float4 b) {
    return {fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z), fmaxf(a.w, b.w)};
}

/// A weighted sum whose weights add up to 0, as clkit takes it when it keeps alpha.
__device__ inline float4 over_centre(float4 sum, float4 centre) {
    return centre.w * sum - sum.w * centre;
}

/// The last step of an unsharp mask with an amount of 1.
__device__ inline float4 sharpened(float4 blurred, float4 centre) {
    return greater({}, centre - over_centre(blurred, centre));
}

}  // namespace bench::cuda

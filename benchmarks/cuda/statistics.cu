#include "cuda/kernel.cuh"
#include "cuda/statistics.hpp"

#include <cub/block/block_reduce.cuh>

namespace bench::cuda {
namespace {

constexpr int block_size = 512;
constexpr int channels = 4;
constexpr int max_bins = 1024;

/// A Summary in CUDA's vectors.
struct Moments {
    float4 least, greatest, sum, sum_of_squares;
};
static_assert(sizeof(Moments) == sizeof(Summary));

struct Join {
    __device__ Moments operator()(const Moments& a, const Moments& b) const {
        return {lesser(a.least, b.least), greater(a.greatest, b.greatest), a.sum + b.sum,
                a.sum_of_squares + b.sum_of_squares};
    }
};

__device__ Moments moments_of(float4 p) {
    return {p, p, p, {p.x * p.x, p.y * p.y, p.z * p.z, p.w * p.w}};
}

__device__ Moments moments_of(const Moments& moments) {
    return moments;
}

template <class Input>
__global__ void summarize(const Input* __restrict__ input, unsigned count, Moments* of_blocks) {
    constexpr float4 infinite{INFINITY, INFINITY, INFINITY, INFINITY};
    Moments own{infinite, -1 * infinite};
#pragma unroll 4
    for (unsigned index = blockIdx.x * block_size + threadIdx.x; index < count;
         index += gridDim.x * block_size) {
        own = Join{}(own, moments_of(input[index]));
    }
    using Reduce = cub::BlockReduce<Moments, block_size>;
    __shared__ typename Reduce::TempStorage storage;
    own = Reduce{storage}.Reduce(own, Join{});
    if (threadIdx.x == 0) {
        of_blocks[blockIdx.x] = own;
    }
}

__global__ void count_pixels(const float4* __restrict__ pixels, unsigned count, float low, float scale,
                             int bins, unsigned* counts) {
    __shared__ unsigned own[channels * max_bins];
    for (int bin = threadIdx.x; bin < channels * bins; bin += block_size) {
        own[bin] = 0;
    }
    __syncthreads();
#pragma unroll 4
    for (unsigned index = blockIdx.x * block_size + threadIdx.x; index < count;
         index += gridDim.x * block_size) {
        const float4 pixel = pixels[index];
        const float values[]{pixel.x, pixel.y, pixel.z, pixel.w};
        for (int channel = 0; channel < channels; ++channel) {
            const int bin = min(max(static_cast<int>((values[channel] - low) * scale), 0), bins - 1);
            atomicAdd(own + channel * bins + bin, 1);
        }
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < channels * bins; bin += block_size) {
        atomicAdd(counts + bin, own[bin]);
    }
}

}  // namespace

Meter::Meter(Image image, int bins)
    : image_{std::move(image)},
      partial_summaries_{resident_blocks<summarize<float4>, block_size>()},
      counts_{static_cast<std::size_t>(channels * bins)} {}

Summary Meter::summary() const {
    auto* const partial = reinterpret_cast<Moments*>(partial_summaries_.data());
    const unsigned blocks = partial_summaries_.size();
    summarize<<<blocks, block_size>>>(vectors(image_), image_.pixels.size(), partial);
    summarize<<<1, block_size>>>(partial, blocks, reinterpret_cast<Moments*>(summary_.data()));
    return summary_.read().front();
}

std::vector<std::uint32_t> Meter::histogram(float low, float high) const {
    const int bins = static_cast<int>(counts_.size()) / channels;
    const unsigned blocks = resident_blocks<count_pixels, block_size>();
    check(cudaMemsetAsync(counts_.data(), 0, counts_.size() * sizeof(std::uint32_t)));
    count_pixels<<<blocks, block_size>>>(vectors(image_), image_.pixels.size(), low, bins / (high - low),
                                         bins, counts_.data());
    return counts_.read();
}

}  // namespace bench::cuda

#include "cuda/histogram.hpp"
#include "cuda/kernel.cuh"
#include "cuda/temporary_memory.cuh"

#include <cub/device/device_histogram.cuh>

namespace bench::cuda {
namespace {

constexpr unsigned block_size = 1024;
constexpr unsigned shared_cells = 8192;

/// Few bins get many copies, so that the threads of a warp seldom add to the same cell.
__global__ void sum_privately(const uint4* __restrict__ indices, const float4* __restrict__ weights,
                              unsigned quads, float* bins, unsigned bin_count) {
    __shared__ float cells[shared_cells];
    const unsigned copies = min(shared_cells / bin_count, block_size);
    for (unsigned cell = threadIdx.x; cell < bin_count * copies; cell += block_size) {
        cells[cell] = 0;
    }
    __syncthreads();
    const auto add = [&, copy = threadIdx.x % copies](unsigned bin, float weight) {
        if (bin < bin_count) {
            atomicAdd(cells + bin * copies + copy, weight);
        }
    };
    for (unsigned quad = blockIdx.x * block_size + threadIdx.x; quad < quads;
         quad += gridDim.x * block_size) {
        const uint4 index = indices[quad];
        const float4 weight = weights[quad];
        add(index.x, weight.x);
        add(index.y, weight.y);
        add(index.z, weight.z);
        add(index.w, weight.w);
    }
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < bin_count; bin += block_size) {
        float sum = 0;
        for (unsigned copy = 0; copy < copies; ++copy) {
            sum += cells[bin * copies + copy];
        }
        atomicAdd(bins + bin, sum);
    }
}

}  // namespace

void weighted_histogram(const Array<std::uint32_t>& indices, const Array<float>& weights,
                        const Array<float>& bins) {
    const unsigned blocks = resident_blocks<sum_privately, block_size>();
    check(cudaMemsetAsync(bins.data(), 0, bins.size() * sizeof(float)));
    sum_privately<<<blocks, block_size>>>(reinterpret_cast<const uint4*>(indices.data()),
                                          reinterpret_cast<const float4*>(weights.data()), indices.size() / 4,
                                          bins.data(), bins.size());
}

std::function<void()> cub_histogram(const Image& image, float high, const Array<std::uint32_t>& counts) {
    return with_temporary_memory([image, high, counts](void* memory, std::size_t& bytes) {
        constexpr int channels = 4;
        const int bins = static_cast<int>(counts.size()) / channels;
        ::cuda::std::array<std::uint32_t*, channels> histograms{};
        ::cuda::std::array<int, channels> edges{};
        ::cuda::std::array<float, channels> lows{};
        ::cuda::std::array<float, channels> highs{};
        for (int channel = 0; channel < channels; ++channel) {
            histograms[channel] = counts.data() + channel * bins;
            edges[channel] = bins + 1;
            highs[channel] = high;
        }
        return cub::DeviceHistogram::MultiHistogramEven<channels, channels>(
            memory, bytes, reinterpret_cast<const float*>(image.pixels.data()), histograms, edges, lows,
            highs, static_cast<int>(image.pixels.size()));
    });
}

}  // namespace bench::cuda

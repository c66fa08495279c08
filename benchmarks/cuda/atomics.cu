#include "cuda/atomics.hpp"

namespace bench::cuda {
namespace {

constexpr unsigned block_size = 256;
constexpr unsigned all_lanes = 0xffffffff;

__global__ void add(const unsigned* indices, const float* values, float* cells) {
    const size_t item = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    atomicAdd(cells + indices[item], values[item]);
}

/// `atomicAdd` on halves fetches the old value even where nothing uses it, and this instruction does not.
__global__ void add_halves(const unsigned* indices, const unsigned* values, unsigned* cells) {
    const size_t item = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    asm volatile(
        "red.global.add.noftz.f16x2 [%0], %1;" ::"l"(__cvta_generic_to_global(cells + indices[item])),
        "r"(values[item])
        : "memory");
}

__global__ void mix(const unsigned* input, unsigned* output, int rounds) {
    const size_t item = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    unsigned value = input[item];
    for (int round = 0; round < rounds; ++round) {
        value += __shfl_sync(all_lanes, value, 5, 32);
        value ^= __shfl_up_sync(all_lanes, value, 1, 16) >> 1;
        value += __shfl_down_sync(all_lanes, value, 3, 8);
        value ^= __shfl_xor_sync(all_lanes, value, 9, 32) >> 1;
    }
    output[item] = value;
}

}  // namespace

void scatter_add(const Array<std::uint32_t>& indices, const Array<float>& values, const Array<float>& cells) {
    add<<<indices.size() / block_size, block_size>>>(indices.data(), values.data(), cells.data());
}

void scatter_add(const Array<std::uint32_t>& indices, const Array<std::uint32_t>& values,
                 const Array<std::uint32_t>& cells) {
    add_halves<<<indices.size() / block_size, block_size>>>(indices.data(), values.data(), cells.data());
}

void mix_by_shuffles(const Array<std::uint32_t>& input, const Array<std::uint32_t>& output, int rounds) {
    mix<<<input.size() / block_size, block_size>>>(input.data(), output.data(), rounds);
}

}  // namespace bench::cuda

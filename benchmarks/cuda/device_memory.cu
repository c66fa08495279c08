#include "cuda/check.cuh"
#include "cuda/device_memory.hpp"
#include "cuda/kernel.cuh"

namespace bench::cuda {
namespace {

__global__ void copy_quads(const uint4* source, uint4* destination, std::size_t count) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) {
        destination[i] = source[i];
    }
}

}  // namespace

void finish() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

std::shared_ptr<void> allocate(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    return {memory, cudaFree};
}

void copy_bytes(void* destination, const void* source, std::size_t bytes) {
    check(cudaMemcpy(destination, source, bytes, cudaMemcpyDefault));
    finish();
}

void copy_by_kernel(const Array<std::uint32_t>& source, const Array<std::uint32_t>& destination) {
    constexpr unsigned threads = 256;
    const std::size_t quads = source.size() / 4;
    copy_quads<<<blocks_for(quads, threads), threads>>>(reinterpret_cast<const uint4*>(source.data()),
                                                        reinterpret_cast<uint4*>(destination.data()), quads);
    finish();
}

}  // namespace bench::cuda

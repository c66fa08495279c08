// What every call to NPP needs.
#pragma once

#include "cuda/check.cuh"
#include "cuda/image.hpp"

#include <nppdefs.h>

namespace bench::cuda {

inline void check(NppStatus status) {
    if (status < NPP_SUCCESS) {
        throw std::runtime_error{"NPP: status " + std::to_string(status)};
    }
}

inline const NppStreamContext& default_stream() {
    static const NppStreamContext stream = [] {
        cudaDeviceProp device{};
        check(cudaGetDeviceProperties(&device, 0));
        NppStreamContext described{};
        described.nMultiProcessorCount = device.multiProcessorCount;
        described.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
        described.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
        described.nSharedMemPerBlock = device.sharedMemPerBlock;
        described.nCudaDevAttrComputeCapabilityMajor = device.major;
        described.nCudaDevAttrComputeCapabilityMinor = device.minor;
        return described;
    }();
    return stream;
}

inline Npp32f* floats(const Image& image) {
    return reinterpret_cast<Npp32f*>(image.pixels.data());
}

inline int pitch(const Image& image) {
    return image.width * static_cast<int>(sizeof(clkit::Pixel));
}

inline NppiSize size(const Image& image) {
    return {image.width, image.height};
}

}  // namespace bench::cuda

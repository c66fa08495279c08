// The kernels of core/atomics.cpp and core/warp.cpp in CUDA. None of them waits.
#pragma once

#include "cuda/device_memory.hpp"

#include <cstdint>

namespace bench::cuda {

/// `cells[indices[i]] += values[i]`, by atomics on global memory. A word holds two halves.
void scatter_add(const Array<std::uint32_t>& indices, const Array<float>& values, const Array<float>& cells);
void scatter_add(const Array<std::uint32_t>& indices, const Array<std::uint32_t>& values,
                 const Array<std::uint32_t>& cells);

void mix_by_shuffles(const Array<std::uint32_t>& input, const Array<std::uint32_t>& output, int rounds);

}  // namespace bench::cuda

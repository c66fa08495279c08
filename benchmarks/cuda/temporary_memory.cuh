// CUB's two-step calls.
#pragma once

#include "cuda/check.cuh"
#include "cuda/device_memory.hpp"

#include <functional>

namespace bench::cuda {

/// `call` takes CUB's temporary memory and its size, and only sets the size when the memory is null.
template <class Call>
std::function<void()> with_temporary_memory(Call call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    return [call, bytes, memory = allocate(bytes)]() mutable { check(call(memory.get(), bytes)); };
}

}  // namespace bench::cuda

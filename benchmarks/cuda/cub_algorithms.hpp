// CUB's sort, scan and sum. Each function allocates what CUB needs, and returns a call that enqueues it.
#pragma once

#include "cuda/device_memory.hpp"

#include <cstdint>
#include <functional>

namespace bench::cuda {

using Words = Array<std::uint32_t>;

/// Between two buffers, as clkit::sort works; the arrays must outlive the call, and name the result after it.
/// `values` is null for keys alone.
template <class Key, class Value>
std::function<void()> cub_sort(Array<Key>& keys, Array<Value>* values, int end_bit);

std::function<void()> cub_exclusive_scan(const Words& input, const Words& output);
std::function<void()> cub_sum(const Words& input, const Words& result);

}  // namespace bench::cuda

// Boost.Compute's algorithms, on clkit's buffers and queue. Each takes whole buffers.
#pragma once

#include <clkit/core/buffer.hpp>

#include "algorithm/algorithm_name.hpp"

#include <cstdint>
#include <functional>
#include <vector>

namespace bench::boost_compute {

using Words = clkit::Buffer<std::uint32_t>;

void sort(const Words& keys);
void exclusive_scan(const Words& input, const Words& output);
void sum(const Words& input, const Words& result);

using Arrays = std::vector<Words>;

/// Empty where it has no such algorithm.
std::function<void(const Arrays& in, const Arrays& out)> job(Algorithm algorithm);

}  // namespace bench::boost_compute

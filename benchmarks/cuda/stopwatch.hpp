// The Stopwatch for CUDA's default stream.
#pragma once

#include "support/stopwatch.hpp"

namespace bench::cuda {

Stopwatch stopwatch();

}  // namespace bench::cuda

// CUB's ways to do a Job.
#pragma once

#include "algorithm/algorithm_name.hpp"
#include "cuda/device_memory.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench::cuda {

using Arrays = std::vector<Array<std::uint32_t>>;

struct CubJob {
    std::string name;
    /// Allocates what CUB needs, and returns a call that enqueues the work.
    std::function<std::function<void()>(const Arrays& in, const Arrays& out)> prepare;
};

std::vector<CubJob> cub_jobs(Algorithm algorithm);

}  // namespace bench::cuda

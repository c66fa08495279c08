// An algorithm that is timed beside the standard library, Boost.Compute and CUB. Its arrays all hold words,
// which a contender may read as bytes or floats.
#pragma once

#include <clkit/core/buffer.hpp>

#include "algorithm/algorithm_name.hpp"
#include "support/comparison.hpp"

#include <cstdint>
#include <functional>
#include <vector>

namespace bench {

using HostArrays = std::vector<std::vector<std::uint32_t>>;
using DeviceArrays = std::vector<clkit::Buffer<std::uint32_t>>;

struct Job {
    Algorithm algorithm;
    HostArrays inputs;
    /// The outputs start as zeros.
    std::vector<std::size_t> output_sizes;
    /// The standard library's way, whose result is the reference.
    void (*on_host)(const HostArrays& in, HostArrays& out);
    void (*enqueue)(const DeviceArrays& in, const DeviceArrays& out);
    /// In place of the reference, where that would take minutes for a GPU's size.
    bool (*is_right)(const HostArrays& in, const HostArrays& out) = nullptr;
    /// Puts a peer's result in clkit's order, where the peer promises less.
    void (*put_in_order)(const HostArrays& in, HostArrays& out) = nullptr;
    /// clkit works in the outputs, which get a copy of the inputs before each call.
    bool is_in_place = false;
    /// For a GPU. A copy kernel writes the first input before each call, so the cache holds what that kernel
    /// left, and nothing from the call before.
    bool is_fresh = false;
};

/// 2^26 on a GPU, and 2^24 on a CPU.
std::size_t job_size();

void add_job(const std::string& name, const std::function<Job()>& make);

}  // namespace bench

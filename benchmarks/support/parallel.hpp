// Host loops on all cores.
#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace bench {

/// Calls `work(begin, end)` for equal parts of [0, size), each on a thread, and returns the finished calls.
template <class Work>
auto in_parts(std::size_t size, const Work& work,
              std::size_t parts = std::max(std::thread::hardware_concurrency(), 1U)) {
    std::vector<std::future<decltype(work(size, size))>> results;
    results.reserve(parts);
    for (std::size_t part = 0; part < parts; ++part) {
        results.push_back(
            std::async(std::launch::async, work, size * part / parts, size * (part + 1) / parts));
    }
    for (const auto& result : results) {
        result.wait();
    }
    return results;
}

}  // namespace bench

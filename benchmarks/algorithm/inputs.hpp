// The sizes and data that sorts and scans are timed on.
#pragma once

#include "support/comparison.hpp"

#include <cstdint>
#include <vector>

namespace bench {

/// As powers of two.
inline std::vector<int> log_sizes() {
    return on_cpu() ? std::vector{16, 20, 24} : std::vector{16, 20, 24, 28};
}

/// Whether launching and waiting are so much of a call that its device time is reported too.
inline bool needs_device_time(std::size_t size) {
    return on_nvidia() && size <= std::size_t{1} << 20;
}

/// SplitMix64: 64 random bits for each number, so that any element of an input can be made again.
constexpr std::uint64_t scrambled(std::uint64_t number) {
    number = (number + 1) * 0x9E3779B97F4A7C15;
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9;
    number = (number ^ number >> 27) * 0x94D049BB133111EB;
    return number ^ number >> 31;
}

/// On the same device as context(), for the path that other GPUs take.
inline const clkit::Context& portable_context() {
    static const clkit::Context shared{context().device(), {.portable = true}};
    return shared;
}

}  // namespace bench

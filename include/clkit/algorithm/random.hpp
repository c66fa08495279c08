/// @file
/// Filling memory with random numbers from Philox4x32-10. They are not for cryptography.
#pragma once

#include <clkit/detail/elements.hpp>

#include <cstdint>

namespace clkit {

/// Chooses a sequence of random numbers, and a place in it.
struct RandomOptions {
    std::uint64_t seed = 0;
    /// The position in the sequence of the number that the first element gets.
    std::uint64_t first = 0;
};

namespace detail {

enum class Distribution { uniform, normal };

void fill_random(Distribution distribution, const Elements& destination, const RandomOptions& options);

}  // namespace detail

/// Integers get any of their values, and floats a value in [0, 1). The bits are the same on every device.
/// Does not wait.
template <detail::Arithmetic T>
requires detail::Mutable<T>
void fill_uniform(const BufferView<T>& destination, const RandomOptions& options = {}) {
    detail::fill_random(detail::Distribution::uniform, destination, options);
}

/// With a mean of 0 and a standard deviation of 1. The last bits depend on the device. Does not wait.
inline void fill_normal(const BufferView<float>& destination, const RandomOptions& options = {}) {
    detail::fill_random(detail::Distribution::normal, destination, options);
}

}  // namespace clkit

// Random input, and slices that show when something around them was overwritten.
#pragma once

#include <clkit/core/buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <span>
#include <vector>

namespace test {

/// Every bit is random, so floats include NaNs.
template <class T>
std::vector<T> random_elements(std::size_t count, std::uint64_t seed) {
    std::vector<T> elements(count);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span{elements});
    std::mt19937_64 random{seed};
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
        const std::uint64_t word = random();
        std::memcpy(&bytes[at], &word, std::min(sizeof word, bytes.size() - at));
    }
    return elements;
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

/// Elements on the device, between two random margins.
template <class T>
class Guarded {
public:
    Guarded(const clkit::Context& context, const std::vector<T>& elements, std::size_t margin = 5)
        : margin_{random_elements<T>(margin, margin)}, buffer_{context, surrounded(elements)} {}

    [[nodiscard]] clkit::BufferView<T> view() const {
        return buffer_.slice(margin_.size(), buffer_.size() - 2 * margin_.size());
    }

    /// Bit for bit, and with the margins as they were.
    [[nodiscard]] bool holds(const std::vector<T>& expected) const {
        return same_bits(buffer_.read(), surrounded(expected));
    }

private:
    [[nodiscard]] std::vector<T> surrounded(const std::vector<T>& elements) const {
        std::vector<T> all(elements.size() + 2 * margin_.size());
        auto next = std::copy(margin_.begin(), margin_.end(), all.begin());
        next = std::copy(elements.begin(), elements.end(), next);
        std::copy(margin_.begin(), margin_.end(), next);
        return all;
    }

    std::vector<T> margin_;
    clkit::Buffer<T> buffer_;
};

}  // namespace test

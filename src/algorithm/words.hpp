// The words in which kernels move bytes of any type.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace clkit::detail {

/// The size of a float4, the widest access that GPUs make.
constexpr std::size_t widest_word = 16;

/// The part of a run of bytes that aligned words cover, and the bytes on either side.
struct WordSplit {
    std::size_t head;
    std::size_t words;
    std::size_t tail;
};

constexpr WordSplit split_into_words(std::size_t offset, std::size_t bytes, std::size_t word) {
    const std::size_t head = std::min(bytes, (word - offset % word) % word);
    return {head, (bytes - head) / word, (bytes - head) % word};
}

/// The widest word that divides `bytes`.
constexpr std::size_t widest_word_in(std::size_t bytes) {
    return std::size_t{1} << std::countr_zero(bytes | widest_word);
}

/// The OpenCL C type of a word of 1, 2, 4, 8 or 16 bytes.
constexpr const char* word_type(std::size_t word) {
    switch (word) {
        case 1: return "uchar";
        case 2: return "ushort";
        case 4: return "float";
        case 8: return "float2";
        default: return "float4";
    }
}

/// An element of any size, as unsigned integers.
struct Words {
    explicit constexpr Words(std::size_t element_size)
        : size{std::min(widest_word_in(element_size), sizeof(std::uint64_t))}, count{element_size / size} {}

    std::size_t size;  ///< Of one word: 1, 2, 4 or 8 bytes.
    std::size_t count;

    /// The type in OpenCL C.
    [[nodiscard]] constexpr const char* type() const noexcept {
        switch (size) {
            case sizeof(std::uint8_t): return "uchar";
            case sizeof(std::uint16_t): return "ushort";
            case sizeof(std::uint32_t): return "uint";
            default: return "ulong";
        }
    }
};

}  // namespace clkit::detail

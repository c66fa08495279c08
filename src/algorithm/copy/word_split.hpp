// Cutting a run of bytes into the part that aligned words cover and the bytes on either side.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

namespace clkit::detail {

/// The size of a float4, the widest access that GPUs make.
constexpr std::size_t widest_word = 16;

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

}  // namespace clkit::detail

// A JPEG frame of the kind that kernels decode and encode: gray or YCbCr, with 8 bits and one sequential scan
// of Huffman codes. libjpeg reads and writes its headers, and device_jpeg/ does the rest.
#pragma once

#include <clkit/core/buffer_view.hpp>

#include "image/codec/host_image.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

inline constexpr std::size_t jpeg_block_area = 64;
inline constexpr std::size_t max_huffman_code_bits = 16;
inline constexpr std::size_t huffman_symbols = 256;

/// As a file has it.
struct HuffmanTable {
    /// Of the codes of each length, from 1 bit on.
    std::array<std::uint8_t, max_huffman_code_bits> counts{};
    /// In the order of their codes.
    std::array<std::uint8_t, huffman_symbols> symbols{};

    bool operator==(const HuffmanTable&) const = default;
};

struct BaselineComponent {
    /// In natural order. None is 0.
    std::array<std::uint16_t, jpeg_block_area> quantization{};
    HuffmanTable dc;
    HuffmanTable ac;
};

struct BaselineFrame {
    ImageSize size;
    /// Each is 1 or 2, and 1 for gray.
    ChromaSampling chroma;
    /// One or three.
    std::vector<BaselineComponent> components;
    /// The minimum coded units between restart markers, or 0 if there are none.
    std::size_t restart_interval = 0;
    /// For encoding: whether the Huffman tables give way to the best ones for the image.
    bool optimizes_tables = false;
};

struct DecodedScan {
    /// Rows of gray or RGB without padding, in scratch memory.
    BufferView<const std::byte> samples;
    /// What follows the marker that ends the image.
    std::string_view rest;
};

/// Gives libjpeg-turbo's samples, and waits. `coded` is the file from the end of the scan's header, and
/// libjpeg must have accepted the tables. There is no result if anything about the scan is irregular or
/// damaged, which leaves it to libjpeg.
std::optional<DecodedScan> decode_baseline_scan(const Context& context, const BaselineFrame& frame,
                                                std::string_view coded);

struct EncodedScan {
    /// With the tables that were used.
    BaselineFrame frame;
    /// Padded to a whole byte, but not yet stuffed.
    std::string bits;
};

/// Gives libjpeg-turbo's bits, and waits. The frame has no restart interval, and the same Huffman tables for
/// both chromas.
EncodedScan encode_baseline_scan(const BufferView<const std::byte>& samples, BaselineFrame frame);

}  // namespace clkit::detail

// Huffman tables, from the form that a file has to those that the kernels take.
#pragma once

#include "image/codec/baseline_jpeg.hpp"

#include <span>

namespace clkit::detail {

/// Mirrors Code in image/codec/device_jpeg/huffman_encode.cl.
struct JpegCode {
    cl_ushort bits = 0;
    cl_ushort length = 0;
};

/// By symbol. One that the table lacks has no length.
std::array<JpegCode, huffman_symbols> codes_of(const HuffmanTable& table);

/// The table that annex K.2 of ITU-T T.81 makes for symbols that occur so often, with libjpeg's choice among
/// equals. At least one must occur.
HuffmanTable optimal_table(std::span<const cl_uint, huffman_symbols> tallies);

/// How image/codec/device_jpeg/huffman_decode.cl gets what it needs to know about a symbol in 16 bits.
namespace symbol_fields {
inline constexpr unsigned advance_shift = 5;
inline constexpr unsigned value_bits_shift = 12;
inline constexpr unsigned invalid_advance = 127;
}  // namespace symbol_fields

/// Codes of up to so many bits are looked up in local memory.
inline constexpr std::size_t huffman_lookup_bits = 10;

struct HuffmanLookup {
    /// By the next huffman_lookup_bits of the stream. It is 0 where those start no such code.
    std::array<cl_ushort, std::size_t{1} << huffman_lookup_bits> short_codes{};
    /// By the next 16 bits, from first_long_code on. The last stands for all that are no code.
    std::vector<cl_ushort> long_codes;
    std::size_t first_long_code = 0;
};

enum class CoefficientKind { dc, ac };

HuffmanLookup lookup_for(const HuffmanTable& table, CoefficientKind kind);

}  // namespace clkit::detail

#include "image/codec/device_jpeg/huffman.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// Calls `visit` with each symbol and its code, in the order of the codes.
template <class Visit>
void for_each_code(const HuffmanTable& table, const Visit& visit) {
    std::size_t index = 0;
    unsigned bits = 0;
    for (cl_ushort length = 1; length <= max_huffman_code_bits; ++length, bits *= 2) {
        for (unsigned left = table.counts[length - 1]; left > 0; --left) {
            visit(table.symbols.at(index++), JpegCode{static_cast<cl_ushort>(bits++), length});
        }
    }
}

constexpr cl_ushort packed_symbol(unsigned code_bits, unsigned advance, unsigned value_bits) {
    return static_cast<cl_ushort>((code_bits + value_bits) | advance << symbol_fields::advance_shift |
                                  value_bits << symbol_fields::value_bits_shift);
}

cl_ushort decoded_symbol(std::uint8_t symbol, unsigned code_bits, CoefficientKind kind) {
    constexpr unsigned longest_run = 15;
    const unsigned zeros = kind == CoefficientKind::ac ? symbol / 16 : 0;
    const unsigned value_bits = symbol % 16;
    const bool ends_block = kind == CoefficientKind::ac && value_bits == 0 && zeros != longest_run;
    return packed_symbol(code_bits, ends_block ? jpeg_block_area : zeros + 1, value_bits);
}

/// One more symbol takes the code of all ones, which JPEG reserves.
using CodeLengths = std::array<std::size_t, huffman_symbols + 1>;

/// Huffman's algorithm, which joins the two rarest trees until one is left.
CodeLengths unlimited_code_lengths(std::span<const cl_uint, huffman_symbols> tallies) {
    struct Tree {
        std::uint64_t tally;
        /// Of two that are as rare, the one with the higher first symbol counts as rarer.
        std::vector<std::size_t> symbols;
    };
    std::vector<Tree> trees{{1, {huffman_symbols}}};
    for (std::size_t symbol = 0; symbol < huffman_symbols; ++symbol) {
        if (tallies[symbol] != 0) {
            trees.push_back({tallies[symbol], {symbol}});
        }
    }
    const auto take_rarest = [&] {
        const auto rarest = std::ranges::min_element(trees, [](const Tree& a, const Tree& b) {
            return a.tally != b.tally ? a.tally < b.tally : a.symbols.front() > b.symbols.front();
        });
        Tree tree = std::move(*rarest);
        trees.erase(rarest);
        return tree;
    };
    CodeLengths lengths{};
    while (trees.size() > 1) {
        Tree joined = take_rarest();
        const Tree other = take_rarest();
        joined.tally += other.tally;
        joined.symbols.insert(joined.symbols.end(), other.symbols.begin(), other.symbols.end());
        for (const std::size_t symbol : joined.symbols) {
            ++lengths[symbol];
        }
        trees.push_back(std::move(joined));
    }
    return lengths;
}

/// Of two longest codes, one moves up to their parent's place, and the other pairs with a shorter code.
void limit_code_lengths(CodeLengths& counts) {
    for (std::size_t length = counts.size() - 1; length > max_huffman_code_bits; --length) {
        while (counts[length] > 0) {
            std::size_t shorter = length - 2;
            while (counts[shorter] == 0) {
                --shorter;
            }
            counts[length] -= 2;
            counts[length - 1] += 1;
            counts[shorter] -= 1;
            counts[shorter + 1] += 2;
        }
    }
}

}  // namespace

std::array<JpegCode, huffman_symbols> codes_of(const HuffmanTable& table) {
    std::array<JpegCode, huffman_symbols> codes{};
    for_each_code(table, [&](std::uint8_t symbol, JpegCode code) { codes[symbol] = code; });
    return codes;
}

HuffmanTable optimal_table(std::span<const cl_uint, huffman_symbols> tallies) {
    const CodeLengths lengths = unlimited_code_lengths(tallies);
    CodeLengths counts{};
    for (const std::size_t length : lengths) {
        counts[length] += length != 0 ? 1 : 0;
    }
    limit_code_lengths(counts);
    std::size_t longest = max_huffman_code_bits;
    while (counts[longest] == 0) {
        --longest;
    }
    --counts[longest];  // The reserved code.

    HuffmanTable table;
    for (std::size_t length = 1; length <= max_huffman_code_bits; ++length) {
        table.counts[length - 1] = static_cast<std::uint8_t>(counts[length]);
    }
    auto next = table.symbols.begin();
    for (std::size_t symbol = 0; symbol < huffman_symbols; ++symbol) {
        if (lengths[symbol] != 0) {
            *next++ = static_cast<std::uint8_t>(symbol);
        }
    }
    std::ranges::stable_sort(table.symbols.begin(), next, {},
                             [&](std::uint8_t symbol) { return lengths[symbol]; });
    return table;
}

HuffmanLookup lookup_for(const HuffmanTable& table, CoefficientKind kind) {
    // Codes count upwards without gaps, so each one's entries follow those of the one before.
    HuffmanLookup lookup;
    std::size_t short_entries = 0;
    for_each_code(table, [&](std::uint8_t symbol, JpegCode code) {
        const cl_ushort decoded = decoded_symbol(symbol, code.length, kind);
        if (code.length > huffman_lookup_bits) {
            lookup.long_codes.insert(lookup.long_codes.end(),
                                     std::size_t{1} << (max_huffman_code_bits - code.length), decoded);
            return;
        }
        for (std::size_t left = std::size_t{1} << (huffman_lookup_bits - code.length); left > 0; --left) {
            lookup.short_codes.at(short_entries++) = decoded;
        }
    });
    lookup.first_long_code = short_entries << (max_huffman_code_bits - huffman_lookup_bits);
    lookup.long_codes.push_back(packed_symbol(max_huffman_code_bits, symbol_fields::invalid_advance, 0));
    return lookup;
}

}  // namespace clkit::detail

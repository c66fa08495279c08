/// @file
/// What measuring an image gives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

namespace clkit {

/// All are 0 for a channel with no values.
struct Statistics {
    float min = 0;
    float max = 0;
    float mean = 0;
    float standard_deviation = 0;  ///< Of the population.

    friend bool operator==(const Statistics&, const Statistics&) = default;
};

struct ChannelStatistics {
    Statistics r, g, b, a;

    friend bool operator==(const ChannelStatistics&, const ChannelStatistics&) = default;
};

/// Bins of equal width from `low` to `high`.
struct HistogramOptions {
    static constexpr std::size_t max_bins = 65536;

    std::size_t bins = 256;
    float low = 0;
    float high = 1;
};

/// The number of pixels in each bin.
struct Histogram {
    std::vector<std::uint64_t> r, g, b, a;

    friend bool operator==(const Histogram&, const Histogram&) = default;
};

/// The result of a measuring step in a PixelChain.
using Measurement = std::variant<ChannelStatistics, Histogram>;

}  // namespace clkit

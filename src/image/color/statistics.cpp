#include <clkit/image/statistics.hpp>

#include <clkit/algorithm/copy.hpp>
#include <clkit/image/color.hpp>

#include "algorithm/histogram/bin_scale.hpp"
#include "core/builtin/tuning.hpp"
#include "image/color/statistics.hpp"
#include "image/common/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace clkit {
namespace {

using namespace detail;

constexpr std::size_t channels = 4;
constexpr std::size_t colors = 3;

/// find_levels() is as exact as a bin, and this many fit the local memory of most devices.
constexpr std::size_t levels_bins = 2048;

/// One lane of the struct in kernels/image/color/moments.cl.
struct Moments {
    float low;
    float high;
    float weight;
    float mean;
    float squares;
};

struct Interval {
    float low = 0;
    float high = 1;

    [[nodiscard]] double length() const { return double{high} - low; }
    [[nodiscard]] float bins_per_unit(std::size_t bins) const {
        return static_cast<float>(static_cast<double>(bins) / length());
    }
    /// False if it is empty, or too short for a float to tell its bins apart.
    [[nodiscard]] bool has_room_for(std::size_t bins) const {
        return std::isfinite(length()) && low < high && std::isfinite(bins_per_unit(bins));
    }
};

enum class Wanted { range, everything };

using Intervals = std::array<Interval, channels>;

Statistics combine(std::span<const Moments> parts) {
    float low = std::numeric_limits<float>::infinity();
    float high = -low;
    double weight = 0;
    double sum = 0;
    for (const Moments& part : parts) {
        low = std::min(low, part.low);
        high = std::max(high, part.high);
        weight += part.weight;
        sum += double{part.weight} * part.mean;
    }
    if (weight == 0) {
        return {};
    }
    const double mean = sum / weight;
    double squares = 0;
    for (const Moments& part : parts) {
        const double distance = part.mean - mean;
        squares += part.squares + part.weight * distance * distance;
    }
    return {low, high, static_cast<float>(mean), static_cast<float>(std::sqrt(squares / weight))};
}

std::array<Statistics, channels> measure(std::string_view function, const ImageBuffer& image, Wanted wanted) {
    const Context& context = image.context();
    const BufferView<const Pixel> pixels = image.pixels();
    OperandChecks{function, context}.readable(image_operand("image", image));
    if (image.empty()) {
        return {};
    }
    PixelRunShape shape = defaults(context).color.moments;
    const Kernel kernel = fitted_kernel(shape, [&](const PixelRunShape& tried) {
        return builtin_kernel(context, "image/color/moments.cl", "measure",
                              tried.options().define("RANGE_ONLY", wanted == Wanted::range));
    });
    const std::size_t lanes = channels * shape.pixels_per_vector;
    const std::size_t floats_per_group = lanes * sizeof(Moments) / sizeof(float);
    const BufferView<float> results = scratch<float>(context, shape.groups(pixels.size()) * floats_per_group);
    kernel(shape.covering(pixels.size()), pixels, pixels.size(), results);

    const std::vector<float> floats = results.read();
    std::array<std::vector<Moments>, channels> parts;
    for (std::size_t group = 0; group < floats.size(); group += floats_per_group) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const auto field = [&](std::size_t index) { return floats[group + index * lanes + lane]; };
            parts[lane % channels].push_back({field(0), field(1), field(2), field(3), field(4)});
        }
    }
    return {combine(parts[0]), combine(parts[1]), combine(parts[2]), combine(parts[3])};
}

/// One channel's bins after another's. The scales differ only in their ranges.
std::vector<cl_uint> count_bins(std::string_view function, const ImageBuffer& image,
                                const std::array<BinScale, channels>& scales, std::size_t bins) {
    const Context& context = image.context();
    const BufferView<const Pixel> pixels = image.pixels();
    OperandChecks{function, context}.readable(image_operand("image", image));
    if (constexpr cl_uint limit = std::numeric_limits<cl_uint>::max(); pixels.size() > limit) {
        throw ArgumentError{
            fmt::format("{}: {} pixels exceed the limit of {}", function, pixels.size(), limit)};
    }
    cl_float4 low{};
    cl_float4 high{};
    cl_float4 least_per_unit{};
    cl_float4 most_per_unit{};
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const BinScale& scale = scales[channel];
        low.s[channel] = static_cast<float>(scale.low);
        high.s[channel] = static_cast<float>(scale.high);
        least_per_unit.s[channel] = static_cast<float>(scale.least_per_unit);
        most_per_unit.s[channel] = static_cast<float>(scale.most_per_unit);
    }
    const BufferView<cl_uint> counts = scratch<cl_uint>(context, channels * bins);
    fill(counts, 0);
    // Some drivers keep a little of the local memory for themselves.
    const bool fits_locally =
        counts.size() * sizeof(cl_uint) < context.device().limits().local_memory_bytes * 7 / 8;
    PixelRunShape shape = tuned(context, defaults(context).color.histogram);
    const Kernel kernel = fitted_kernel(shape, [&](const PixelRunShape& tried) {
        return builtin_kernel(context, "image/color/histogram.cl", "count_bins",
                              bin_options(scales[0].method, /*in_doubles=*/false, tried.options())
                                  .define("LOCAL_COUNTS", fits_locally)
                                  .define("REFINES_QUOTIENTS", context.device().type() != DeviceType::cpu));
    });
    kernel(shape.covering(pixels.size()), pixels, pixels.size(), low, high, least_per_unit, most_per_unit,
           scales[0].slack, bins, counts, Local<cl_uint>{fits_locally ? counts.size() : 1});
    return counts.read();
}

/// `range` without the whole bins at each end that hold at most a share of `clip`.
Interval without_tails(const Interval& range, std::span<const cl_uint> counts, double clip) {
    const double allowed = clip * std::accumulate(counts.begin(), counts.end(), 0.0);
    const auto tail_length = [&](auto bin, const auto& end) {
        double bins = 0;
        for (double sum = 0; bin != end && (sum += *bin) <= allowed; ++bin) {
            ++bins;
        }
        return range.length() * bins / static_cast<double>(counts.size());
    };
    return {static_cast<float>(range.low + tail_length(counts.begin(), counts.end())),
            static_cast<float>(range.high - tail_length(counts.rbegin(), counts.rend()))};
}

/// A few very bright pixels can crowd all others into one bin, so this looks closer while a range shrinks
/// much.
void clip_tails(const ImageBuffer& image, double clip, Intervals& ranges) {
    constexpr double much = 4;
    for (bool looks_closer = true; looks_closer;) {
        Intervals counted;
        std::ranges::transform(ranges, counted.begin(), [](const Interval& range) {
            return range.has_room_for(levels_bins) ? range : Interval{};
        });
        std::array<BinScale, channels> scales;
        std::ranges::transform(counted, scales.begin(), [](const Interval& range) {
            return approximate_bin_scale(range.low, range.high, levels_bins);
        });
        const std::vector<cl_uint> counts = count_bins("find_levels", image, scales, levels_bins);
        looks_closer = false;
        for (std::size_t color = 0; color < colors; ++color) {
            if (Interval& range = ranges[color]; range.has_room_for(levels_bins)) {
                range =
                    without_tails(range, std::span{counts}.subspan(color * levels_bins, levels_bins), clip);
                looks_closer = looks_closer || range.length() * much < counted[color].length();
            }
        }
    }
}

/// Whether the values differ by no more than the rounding in premultiplied pixels. That is large where a
/// filter's negative weights leave little alpha.
bool is_flat(const Interval& range) {
    constexpr double rounding = 512 * std::numeric_limits<float>::epsilon();
    return !range.has_room_for(levels_bins) || range.length() <= rounding * std::abs(range.high);
}

}  // namespace

void detail::check_options(const HistogramOptions& options) {
    if (options.bins == 0 || options.bins > HistogramOptions::max_bins) {
        throw ArgumentError{fmt::format("histogram: 'bins' must be from 1 to {}, but is {}",
                                        HistogramOptions::max_bins, options.bins)};
    }
    const Interval range{options.low, options.high};
    if (!range.has_room_for(options.bins)) {
        throw ArgumentError{
            fmt::format("histogram: 'low' must be below 'high' and both finite, but they are {} and {}",
                        options.low, options.high)};
    }
}

void detail::check_options(const AutoLevelsOptions& options) {
    if (!(options.clip >= 0 && options.clip < 0.5F)) {
        throw ArgumentError{
            fmt::format("find_levels: 'clip' must be 0 or more and below 0.5, but is {}", options.clip)};
    }
}

ChannelStatistics channel_statistics(const ImageBuffer& image) {
    const auto [r, g, b, a] = measure("channel_statistics", image, Wanted::everything);
    return {r, g, b, a};
}

Histogram histogram(const ImageBuffer& image, const HistogramOptions& options) {
    check_options(options);
    const Interval range{options.low, options.high};
    const BinScale scale = bin_scale(image.context().device(), range.low, range.high, options.bins);
    const std::vector<cl_uint> counts =
        count_bins("histogram", image, {scale, scale, scale, scale}, options.bins);
    const auto channel = [&](std::size_t index) {
        const auto bins = std::span{counts}.subspan(index * options.bins, options.bins);
        return std::vector<std::uint64_t>{bins.begin(), bins.end()};
    };
    return {channel(0), channel(1), channel(2), channel(3)};
}

Levels find_levels(const ImageBuffer& image, const AutoLevelsOptions& options) {
    check_options(options);
    Intervals ranges;
    std::ranges::transform(measure("find_levels", image, Wanted::range), ranges.begin(),
                           [](const Statistics& channel) {
                               // Negative light is a filter's overshoot, and lifting it to 0 would turn black
                               // into gray.
                               return Interval{std::max(channel.min, 0.0F), std::max(channel.max, 0.0F)};
                           });
    if (options.clip > 0) {
        clip_tails(image, options.clip, ranges);
    }
    const Interval common{std::min({ranges[0].low, ranges[1].low, ranges[2].low}),
                          std::max({ranges[0].high, ranges[1].high, ranges[2].high})};
    const bool is_one_color = std::ranges::all_of(std::span{ranges}.first(colors), is_flat);
    Levels found;
    for (std::size_t color = 0; color < colors; ++color) {
        if (const Interval& range = options.per_channel ? ranges[color] : common;
            !is_one_color && !is_flat(range)) {
            found.black[color] = range.low;
            found.white[color] = range.high;
        }
    }
    return found;
}

ImageBuffer auto_levels(const ImageBuffer& source, const AutoLevelsOptions& options) {
    return levels(source, find_levels(source, options));
}

void auto_levels(const ImageBuffer& source, ImageBuffer& destination, const AutoLevelsOptions& options) {
    OperandChecks{"auto_levels", destination.context()}.same_size(image_operand("source", source),
                                                                  image_operand("destination", destination));
    levels(source, destination, find_levels(source, options));
}

}  // namespace clkit

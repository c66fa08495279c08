#include "image/profile/host_conversion.hpp"

#include "core/support/arithmetic.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <future>
#include <thread>

namespace clkit::detail {
namespace {

constexpr std::size_t light_colors = 3;
constexpr std::size_t ink_count = 4;

/// The floats of this many pixels stay in a core's cache.
constexpr std::size_t pixels_per_run = 2048;

/// Calls `convert` with the first pixel and the length of each run.
void for_each_run(std::size_t pixels, const std::function<void(std::size_t, std::size_t)>& convert) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t first = 0; (first = next.fetch_add(pixels_per_run)) < pixels;) {
            convert(first, std::min(pixels_per_run, pixels - first));
        }
    };
    const std::size_t threads = std::min<std::size_t>(std::thread::hardware_concurrency(),
                                                      divide_rounding_up(pixels, pixels_per_run));
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < threads) {
        helpers.push_back(std::async(work));
    }
    work();
    for (std::future<void>& helper : helpers) {
        helper.get();
    }
}

template <class T>
T sample_at(std::span<const std::byte> samples, std::size_t index) {
    T sample{};
    std::memcpy(&sample, &samples[index * sizeof(T)], sizeof(T));
    return sample;
}

float value_at(std::span<const std::byte> samples, const SampleFormat& format, std::size_t index) {
    const auto white = static_cast<float>(format.max_code());
    switch (format.type) {
        case SampleType::uint8: return static_cast<float>(sample_at<std::uint8_t>(samples, index)) / white;
        case SampleType::uint16: return static_cast<float>(sample_at<std::uint16_t>(samples, index)) / white;
        case SampleType::float16: return cl_half_to_float(sample_at<cl_half>(samples, index));
        default: return sample_at<float>(samples, index);
    }
}

/// NaN gives 0.
void store_code(float value, const SampleFormat& format, std::span<std::byte> samples, std::size_t index) {
    const auto code = static_cast<std::uint16_t>(
        value > 0 ? std::lround(std::min(value, 1.0F) * static_cast<float>(format.max_code())) : 0);
    if (format.type == SampleType::uint8) {
        samples[index] = static_cast<std::byte>(code);
    } else {
        std::memcpy(&samples[index * sizeof code], &code, sizeof code);
    }
}

/// Where a pixel has the colour that a transform takes as its `index`.
std::size_t channel_of(const SampleFormat& format, std::size_t index) {
    const bool blue_first = format.order == ChannelOrder::bgr || format.order == ChannelOrder::bgra;
    return format.is_gray() ? 0 : blue_first ? light_colors - 1 - index : index;
}

}  // namespace

SampleFormat light_format(const SampleFormat& samples) {
    return {.type = SampleType::float32,
            .order = samples.has_alpha() ? ChannelOrder::rgba : ChannelOrder::rgb,
            .orientation = samples.orientation};
}

ColorTransform transform_by_curves(const std::vector<Curve>& curves) {
    return [curves](const float* input, float* output, std::size_t count) {
        for (std::size_t index = 0; index < count * light_colors; ++index) {
            const double light = curves[index % curves.size()](std::abs(input[index]));
            output[index] = std::copysign(static_cast<float>(light), input[index]);
        }
    };
}

void samples_to_light(std::span<const std::byte> samples, const SampleFormat& format,
                      const ColorTransform& to_light, std::span<float> light) {
    const std::size_t channels = format.channels();
    const std::size_t colors = format.cmyk ? ink_count : light_colors;
    const std::size_t light_channels = light_format(format).channels();
    const auto alpha_of = [&](std::size_t pixel) {
        const bool opaque = !format.has_alpha() || format.alpha == AlphaMode::opaque;
        return opaque ? 1 : value_at(samples, format, (pixel + 1) * channels - 1);
    };
    for_each_run(light.size() / light_channels, [&](std::size_t first, std::size_t count) {
        std::vector<float> input(count * colors);
        std::vector<float> output(count * light_colors);
        for (std::size_t at = 0; at < count; ++at) {
            const float divisor = format.alpha == AlphaMode::premultiplied ? alpha_of(first + at) : 1;
            for (std::size_t color = 0; color < colors; ++color) {
                const float value =
                    value_at(samples, format, (first + at) * channels + channel_of(format, color));
                input[at * colors + color] = divisor > 0 ? value / divisor : 0;
            }
        }
        to_light(input.data(), output.data(), count);
        for (std::size_t at = 0; at < count; ++at) {
            const std::span pixel = light.subspan((first + at) * light_channels, light_channels);
            pixel.back() = alpha_of(first + at);
            std::copy_n(&output[at * light_colors], light_colors, pixel.begin());
        }
    });
}

void light_to_samples(std::span<const float> light, const ColorTransform& from_light,
                      const SampleFormat& format, std::span<std::byte> samples) {
    const std::size_t channels = format.channels();
    for_each_run(light.size() / channels, [&](std::size_t first, std::size_t count) {
        std::vector<float> input(count * light_colors);
        std::vector<float> output(input.size());
        for (std::size_t at = 0; at < count; ++at) {
            std::copy_n(&light[(first + at) * channels], light_colors, &input[at * light_colors]);
        }
        from_light(input.data(), output.data(), count);
        for (std::size_t at = 0; at < count; ++at) {
            const std::size_t pixel = (first + at) * channels;
            for (std::size_t color = 0; color < light_colors; ++color) {
                store_code(output[at * light_colors + color], format, samples,
                           pixel + channel_of(format, color));
            }
            if (format.has_alpha()) {
                store_code(light[pixel + light_colors], format, samples, pixel + light_colors);
            }
        }
    });
}

}  // namespace clkit::detail

#include "image/common/conversion.hpp"

#include <clkit/algorithm/copy.hpp>

#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"
#include "core/runtime/upload.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace clkit::detail {
namespace {

constexpr std::size_t preferred_group_size = 128;

/// Over the square root of light, sRGB's slope stays below 1.5. So with this many guesses, each is at most
/// one code too low, with room to spare for a device's inexact sqrt().
constexpr unsigned guesses_per_code = 2;
constexpr double sqrt_allowance = 0.125;

/// Mirrors the struct of this name in image/samples.cl.
struct Packing {
    cl_long first_pixel, column_step, row_step;
    cl_uint width, groups_per_row, channels, red, green, blue, has_alpha, alpha_mode, srgb, max_code;
};

struct Launch {
    Kernel kernel;
    Range range;
    Packing packing;
};

double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

/// The value of every code.
std::vector<float> code_values(unsigned max_code, bool srgb) {
    std::vector<float> values(max_code + 1);
    for (unsigned code = 0; code <= max_code; ++code) {
        const double fraction = static_cast<double>(code) / max_code;
        values[code] = static_cast<float>(srgb ? srgb_to_linear(fraction) : fraction);
    }
    return values;
}

/// For every sRGB code, the least light that rounds to a higher one.
std::vector<float> code_limits(unsigned max_code) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    std::vector<float> limits(max_code + 1, infinity);
    for (unsigned code = 0; code < max_code; ++code) {
        const double exact = srgb_to_linear((code + 0.5) / max_code);
        const auto rounded = static_cast<float>(exact);
        limits[code] = rounded < exact ? std::nextafter(rounded, infinity) : rounded;
    }
    return limits;
}

/// The lowest code in each of equal steps of the square root of light.
std::vector<cl_ushort> code_guesses(const std::vector<float>& limits) {
    const std::size_t steps = guesses_per_code * (limits.size() - 1);
    std::vector<cl_ushort> guesses(steps + 1);
    cl_ushort code = 0;
    for (std::size_t step = 1; step <= steps; ++step) {
        const double root = (static_cast<double>(step) - sqrt_allowance) / static_cast<double>(steps);
        while (root * root >= limits[code]) {
            ++code;
        }
        guesses[step] = code;
    }
    return guesses;
}

void set_steps(Packing& packing, const ImageBuffer& image, Orientation orientation) {
    using enum Orientation;
    const auto width = static_cast<cl_long>(image.width());
    const auto height = static_cast<cl_long>(image.height());
    const bool from_right = orientation == top_right || orientation == bottom_right ||
                            orientation == right_top || orientation == right_bottom;
    const bool from_bottom = orientation == bottom_right || orientation == bottom_left ||
                             orientation == right_bottom || orientation == left_bottom;
    packing.first_pixel = (from_right ? width - 1 : 0) + (from_bottom ? (height - 1) * width : 0);
    packing.column_step = from_right ? -1 : 1;
    packing.row_step = from_bottom ? -width : width;
    if (swaps_axes(orientation)) {
        std::swap(packing.column_step, packing.row_step);
    }
}

void set_channels(Packing& packing, const SampleFormat& format) {
    packing.channels = static_cast<cl_uint>(format.channels());
    if (format.channels() >= 3) {
        const bool blue_first = format.order == ChannelOrder::bgra || format.order == ChannelOrder::bgr;
        packing.red = blue_first ? 2 : 0;
        packing.green = 1;
        packing.blue = blue_first ? 0 : 2;
    }
    packing.has_alpha = format.has_alpha() ? 1 : 0;
    packing.alpha_mode = static_cast<cl_uint>(format.has_alpha() ? format.alpha : AlphaMode::opaque);
    packing.srgb = format.is_srgb() ? 1 : 0;
    packing.max_code = format.max_code();
}

/// Such samples are only copied, as a kernel's compiler may change the bits of NaNs and subnormals.
bool is_images_own(const SampleFormat& format) {
    return format.type == SampleType::float32 && format.order == ChannelOrder::rgba &&
           format.alpha == AlphaMode::premultiplied && !format.is_srgb() &&
           format.orientation == Orientation::top_left;
}

Launch prepare(std::string_view kernel_name, const ImageBuffer& image, const SampleFormat& format) {
    const Context& context = image.context();
    const std::size_t group_size = row_group_size(context.device(), preferred_group_size);
    const bool swapped = swaps_axes(format.orientation);
    const std::size_t width = swapped ? image.height() : image.width();
    const std::size_t rows = swapped ? image.width() : image.height();

    Packing packing{};
    packing.width = static_cast<cl_uint>(width);
    packing.groups_per_row = static_cast<cl_uint>(divide_rounding_up(width, group_size));
    set_steps(packing, image, format.orientation);
    set_channels(packing, format);

    const bool floats = format.type == SampleType::float32;
    const char* const sample = floats ? "float" : format.type == SampleType::uint8 ? "uchar" : "ushort";
    const BuildOptions options = BuildOptions{}
                                     .define("SAMPLE", sample)
                                     .define("FLOAT_SAMPLES", floats)
                                     .define("GUESSES_PER_CODE", guesses_per_code)
                                     .define("STRAIGHT", static_cast<int>(AlphaMode::straight))
                                     .define("PREMULTIPLIED", static_cast<int>(AlphaMode::premultiplied))
                                     .define("OPAQUE", static_cast<int>(AlphaMode::opaque));
    return {builtin_kernel(context, "image/common/samples.cl", kernel_name, options),
            Range::groups(packing.groups_per_row * rows).local(group_size), packing};
}

}  // namespace

void unpack_samples(const BufferView<const std::byte>& samples, const SampleFormat& format,
                    ImageBuffer& image) {
    if (is_images_own(format)) {
        copy(samples.as<Pixel>(), image.pixels());
        return;
    }
    const auto [kernel, range, packing] = prepare("unpack", image, format);
    if (format.type == SampleType::float32) {
        kernel(range, samples.as<float>(), image, packing);
        return;
    }
    const Context& context = image.context();
    const auto fraction = upload<float>(context, code_values(format.max_code(), false));
    const auto light =
        format.is_srgb() ? upload<float>(context, code_values(format.max_code(), true)) : fraction;
    if (format.type == SampleType::uint8) {
        kernel(range, samples.as<cl_uchar>(), image, packing, fraction, light);
    } else {
        kernel(range, samples.as<cl_ushort>(), image, packing, fraction, light);
    }
}

BufferView<const std::byte> pack_samples(const ImageBuffer& image, const SampleFormat& format) {
    if (is_images_own(format)) {
        return image.pixels().as<std::byte>();
    }
    const Context& context = image.context();
    const auto [kernel, range, packing] = prepare("pack", image, format);
    const auto samples = scratch<std::byte>(context, image.pixels().size() * format.pixel_bytes());
    if (format.type == SampleType::float32) {
        kernel(range, image, samples.as<float>(), packing);
        return samples;
    }
    const std::vector<float> limits = code_limits(format.max_code());
    const auto guess = upload<cl_ushort>(context, code_guesses(limits));
    const auto limit = upload<float>(context, limits);
    if (format.type == SampleType::uint8) {
        kernel(range, image, samples.as<cl_uchar>(), packing, guess, limit);
    } else {
        kernel(range, image, samples.as<cl_ushort>(), packing, guess, limit);
    }
    return samples;
}

}  // namespace clkit::detail

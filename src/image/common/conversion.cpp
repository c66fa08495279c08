#include "image/common/conversion.hpp"

#include <clkit/algorithm/copy.hpp>

#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"
#include "core/runtime/upload.hpp"
#include "image/common/code_tables.hpp"

#include <bit>
#include <utility>
#include <vector>

namespace clkit::detail {
namespace {

constexpr std::size_t preferred_group_size = 128;

/// Mirrors the struct of this name in image/common/samples.cl.
struct Packing {
    cl_long first_pixel, column_step, row_step;
    cl_uint width, groups_per_row, channels, red, green, blue, has_alpha, alpha_mode, has_inks, is_raw;
    cl_uint has_curve, has_three_curves, max_code, search_step, has_matrix;
    cl_float system_gamma;
    std::array<std::array<cl_float, 3>, 3> matrix;
    Background background;
};

void set_steps(Packing& packing, const ImageBuffer& image, Orientation orientation) {
    const auto width = static_cast<cl_long>(image.width());
    const auto height = static_cast<cl_long>(image.height());
    const bool from_right = starts_at_right(orientation);
    const bool from_bottom = starts_at_bottom(orientation);
    packing.first_pixel = (from_right ? width - 1 : 0) + (from_bottom ? (height - 1) * width : 0);
    packing.column_step = from_right ? -1 : 1;
    packing.row_step = from_bottom ? -width : width;
    if (swaps_axes(orientation)) {
        std::swap(packing.column_step, packing.row_step);
    }
}

void set_channels(Packing& packing, const SampleFormat& format) {
    packing.channels = static_cast<cl_uint>(format.channels());
    if (!format.is_gray()) {
        const bool blue_first = format.order == ChannelOrder::bgra || format.order == ChannelOrder::bgr;
        packing.red = blue_first ? 2 : 0;
        packing.green = 1;
        packing.blue = blue_first ? 0 : 2;
    }
    packing.has_alpha = format.has_alpha() ? 1 : 0;
    packing.alpha_mode = static_cast<cl_uint>(format.has_alpha() ? format.alpha : AlphaMode::opaque);
    packing.has_inks = format.cmyk ? 1 : 0;
}

bool needs_matrix(const ColorEncoding& encoding) {
    return encoding.matrix || encoding.gain != 1;
}

Matrix3 matrix_with_gain(const ColorEncoding& encoding) {
    return product(diagonal({encoding.gain, encoding.gain, encoding.gain}),
                   encoding.matrix.value_or(identity_matrix));
}

/// The kernel takes each row's sum in place of its middle entry.
void set_matrix(Packing& packing, const Matrix3& matrix) {
    packing.has_matrix = 1;
    for (std::size_t row = 0; row < matrix.size(); ++row) {
        const auto [red, green, blue] = matrix[row];
        packing.matrix[row] = {static_cast<float>(red), static_cast<float>(red + green + blue),
                               static_cast<float>(blue)};
    }
}

/// Such samples are only copied, as a kernel's compiler may change the bits of NaNs and subnormals.
bool is_images_own(const SampleFormat& format, const ColorEncoding& encoding) {
    return format.type == SampleType::float32 && format.order == ChannelOrder::rgba &&
           format.alpha == AlphaMode::premultiplied && !format.is_srgb() &&
           format.orientation == Orientation::top_left && !needs_matrix(encoding);
}

std::vector<Curve> curves_of(const SampleFormat& format, const ColorEncoding& encoding) {
    if (!encoding.curves.empty()) {
        return encoding.curves;
    }
    return {format.is_srgb() ? Curve{srgb_to_linear} : Curve{std::identity{}}};
}

/// All that does not depend on the image's size.
Packing packing_for(const SampleFormat& format, const ColorEncoding& encoding) {
    Packing packing{};
    set_channels(packing, format);
    packing.has_curve = format.is_srgb() || !encoding.curves.empty() ? 1 : 0;
    packing.has_three_curves = encoding.curves.size() > 1 ? 1 : 0;
    packing.is_raw = format.is_raw ? 1 : 0;
    packing.max_code = format.max_code();
    packing.system_gamma = static_cast<float>(encoding.system_gamma);
    return packing;
}

/// Whichever of `image` and `samples` is const is read, and the other is written.
template <class Image, class Byte, class... Tables>
void launch_conversion(std::string_view name, Image& image, const BufferView<Byte>& samples,
                       const SampleFormat& format, Packing packing, const Tables&... tables) {
    const Context& context = image.context();
    packing.width = static_cast<cl_uint>(swaps_axes(format.orientation) ? image.height() : image.width());
    set_steps(packing, image, format.orientation);
    const char* const sample = format.sample_bytes() == 1   ? "uchar"
                               : format.sample_bytes() == 2 ? "ushort"
                                                            : "float";
    const BuildOptions options = BuildOptions{}
                                     .define("SAMPLE", sample)
                                     .define("FLOAT_SAMPLES", format.is_float())
                                     .define("HALF_SAMPLES", format.type == SampleType::float16)
                                     .define("SEARCHES", packing.search_step > 1)
                                     .define("SYSTEM_GAMMA", packing.system_gamma != 1)
                                     .define("GUESSES_PER_CODE", guesses_per_code)
                                     .define("STRAIGHT", static_cast<int>(AlphaMode::straight))
                                     .define("PREMULTIPLIED", static_cast<int>(AlphaMode::premultiplied))
                                     .define("OPAQUE", static_cast<int>(AlphaMode::opaque));
    const Kernel kernel = builtin_kernel(context, "image/common/samples.cl", name, options);
    const std::size_t group_size =
        fitting_group(kernel, row_group_size(context.device(), preferred_group_size));
    packing.groups_per_row = static_cast<cl_uint>(divide_rounding_up(std::size_t{packing.width}, group_size));
    const std::size_t rows = image.pixels().size() / packing.width;
    const Range range = Range::groups(packing.groups_per_row * rows).local(group_size);
    switch (format.sample_bytes()) {
        case 1: kernel(range, image, samples.template as<cl_uchar>(), packing, tables...); break;
        case 2: kernel(range, image, samples.template as<cl_ushort>(), packing, tables...); break;
        default: kernel(range, image, samples.template as<float>(), packing, tables...);
    }
}

}  // namespace

Unpacker make_unpacker(const Context& context, const SampleFormat& format, const ColorEncoding& encoding) {
    using Samples = BufferView<const std::byte>;
    if (is_images_own(format, encoding)) {
        return [](const Samples& samples, ImageBuffer& image) { copy(samples.as<Pixel>(), image.pixels()); };
    }
    Packing packing = packing_for(format, encoding);
    if (needs_matrix(encoding)) {
        set_matrix(packing, matrix_with_gain(encoding));
    }
    const auto with_tables = [&](const auto&... tables) -> Unpacker {
        return [=](const Samples& samples, ImageBuffer& image) {
            launch_conversion("unpack", image, samples, format, packing, tables...);
        };
    };
    if (format.is_float()) {
        return with_tables();
    }
    const auto table = [&](const std::vector<Curve>& curves) {
        return upload<float>(context, code_values(curves, format.max_code()));
    };
    const auto fraction = table({std::identity{}});
    return with_tables(fraction, packing.has_curve != 0 ? table(curves_of(format, encoding)) : fraction);
}

Packer make_packer(const Context& context, const SampleFormat& format, const ColorEncoding& encoding,
                   const Background& background) {
    using Samples = BufferView<std::byte>;
    if (is_images_own(format, encoding)) {
        return [](const ImageBuffer& image, const Samples& samples) {
            copy(image.pixels(), samples.as<Pixel>());
        };
    }
    Packing packing = packing_for(format, encoding);
    packing.background = background;
    if (needs_matrix(encoding)) {
        set_matrix(packing, inverse(matrix_with_gain(encoding)));
    }
    const auto with_tables = [&](const auto&... tables) -> Packer {
        return [=](const ImageBuffer& image, const Samples& samples) {
            launch_conversion("pack", image, samples, format, packing, tables...);
        };
    };
    if (format.is_float()) {
        return with_tables();
    }
    const CodeSearch search = code_search(curves_of(format, encoding), format.max_code());
    packing.search_step = packing.has_curve != 0 ? std::bit_floor(search.shortfall) : 0;
    return with_tables(upload<cl_ushort>(context, search.guesses), upload<float>(context, search.limits));
}

BufferView<const std::byte> pack_samples(const ImageBuffer& image, const SampleFormat& format,
                                         const ColorEncoding& encoding, const Background& background) {
    if (is_images_own(format, encoding)) {
        return image.pixels().as<std::byte>();
    }
    const auto samples = scratch<std::byte>(image.context(), image.pixels().size() * format.pixel_bytes());
    make_packer(image.context(), format, encoding, background)(image, samples);
    return samples;
}

}  // namespace clkit::detail

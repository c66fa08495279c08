// From the strips or tiles of a TIFF page to the samples of a host image.
#include "core/support/arithmetic.hpp"
#include "image/codec/tiff/tiff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace clkit::detail {
namespace {

template <class Value>
Value load_unaligned(const std::uint8_t* row, std::size_t index) {
    Value value;
    std::memcpy(&value, row + index * sizeof(Value), sizeof(Value));
    return value;
}

/// libtiff gives samples of whole bytes in the host's order. Others are packed from the highest bit down.
std::uint32_t tiff_code(const std::uint8_t* row, std::size_t index, unsigned bits) {
    switch (bits) {
        case 8: return row[index];
        case 16: return load_unaligned<std::uint16_t>(row, index);
        case 32: return load_unaligned<std::uint32_t>(row, index);
        default: break;
    }
    const std::size_t first = index * bits / 8;
    const std::size_t end = divide_rounding_up((index + 1) * bits, 8);
    const bool is_reversed = bits == 24 && std::endian::native == std::endian::little;
    std::uint64_t window = 0;
    for (std::size_t at = first; at < end; ++at) {
        window = window << 8 | row[is_reversed ? first + end - 1 - at : at];
    }
    return static_cast<std::uint32_t>(window >> (8 * end - (index + 1) * bits)) & ((1U << bits) - 1);
}

/// A sign, 7 bits of exponent and 16 of fraction.
float from_float24(std::uint32_t code) {
    constexpr int bias = 63 + 16;
    const int exponent = static_cast<int>(code >> 16 & 0x7F);
    const std::uint32_t fraction = code & 0xFFFF;
    const float magnitude = exponent == 0x7F ? std::bit_cast<float>(0x7F800000 | fraction << 7)
                            : exponent == 0
                                ? std::ldexp(static_cast<float>(fraction), 1 - bias)
                                : std::ldexp(static_cast<float>(fraction | 0x10000), exponent - bias);
    return (code & 0x800000) != 0 ? -magnitude : magnitude;
}

bool is_lab(const TiffLayout& layout) {
    return layout.photometric == PHOTOMETRIC_CIELAB || layout.photometric == PHOTOMETRIC_ICCLAB;
}

SampleFormat tiff_sample_format(const TiffLayout& layout) {
    const unsigned bits = layout.bits;
    SampleFormat format{.order = channel_order(layout.colors == 1, layout.alpha_sample.has_value()),
                        .alpha = layout.is_premultiplied ? AlphaMode::premultiplied : AlphaMode::straight,
                        .cmyk = layout.colors == 4};
    const bool is_float = layout.number_format == SAMPLEFORMAT_IEEEFP;
    const bool needs_codes = format.cmyk || is_lab(layout) || layout.photometric == PHOTOMETRIC_PALETTE;
    const bool is_supported =
        is_float ? !needs_codes && (bits == 16 || bits == 24 || bits == 32 || bits == 64)
                 : layout.number_format <= SAMPLEFORMAT_VOID && bits >= 1 && bits <= (needs_codes ? 16 : 32);
    if (!is_supported) {
        throw Error{fmt::format(
            "TIFF with {}-bit samples of format {} and photometric interpretation {} is not supported", bits,
            layout.number_format, layout.photometric)};
    }
    if (is_float) {
        format.type = bits == 16 ? SampleType::float16 : SampleType::float32;
    } else if (bits > 16) {
        format.type = SampleType::float32;
        format.curve = TransferCurve::srgb;
    } else {
        format.type = bits > 8 ? SampleType::uint16 : SampleType::uint8;
        format.white = bits % 8 == 0 ? 0 : static_cast<std::uint16_t>((1U << bits) - 1);
    }
    return format;
}

/// One channel of one row of a block.
struct TiffRun {
    const std::uint8_t* row;
    std::size_t first, step, count;  ///< In the row's samples.
    std::size_t target;              ///< In the image's samples.
    std::uint32_t flipped_bits;
};

template <class Sample, class SampleAt>
void copy_run(const TiffRun& run, const HostImage& image, const SampleAt& sample_at) {
    Sample* target = &image.samples<Sample>()[run.target];
    const std::size_t channels = image.format.channels();
    for (std::size_t x = 0; x < run.count; ++x) {
        target[x * channels] = static_cast<Sample>(sample_at(run.first + x * run.step));
    }
}

void convert_run(const TiffRun& run, const TiffLayout& layout, const HostImage& image) {
    const auto code = [&](std::size_t at) { return tiff_code(run.row, at, layout.bits) ^ run.flipped_bits; };
    if (image.format.sample_bytes() == 1) {
        copy_run<std::uint8_t>(run, image, code);
    } else if (image.format.sample_bytes() == 2) {
        copy_run<std::uint16_t>(run, image, code);
    } else if (layout.number_format != SAMPLEFORMAT_IEEEFP) {
        const double white = std::ldexp(1.0, layout.bits) - 1;
        copy_run<float>(run, image, [&](std::size_t at) { return code(at) / white; });
    } else if (layout.bits == 64) {
        copy_run<float>(run, image, [&](std::size_t at) { return load_unaligned<double>(run.row, at); });
    } else {
        copy_run<float>(run, image, [&](std::size_t at) {
            return layout.bits == 24 ? from_float24(code(at)) : std::bit_cast<float>(code(at));
        });
    }
}

/// What turns a channel's integers into unsigned ones that grow with light.
std::uint32_t flipped_bits_of(const TiffLayout& layout, std::size_t channel) {
    if (layout.number_format == SAMPLEFORMAT_IEEEFP) {
        return 0;
    }
    const std::uint32_t sign = 1U << (layout.bits - 1);
    const bool is_color = channel < layout.colors;
    const bool is_signed = layout.photometric == PHOTOMETRIC_CIELAB
                               ? is_color && channel > 0
                               : layout.number_format == SAMPLEFORMAT_INT;
    const bool is_inverted = is_color && layout.photometric == PHOTOMETRIC_MINISWHITE;
    return (is_signed ? sign : 0) ^ (is_inverted ? sign | (sign - 1) : 0);
}

void read_tiff_block(const TiffFile& file, const TiffLayout& layout, std::size_t left, std::size_t top,
                     std::size_t plane, std::span<std::uint8_t> target) {
    const auto x = static_cast<std::uint32_t>(left);
    const auto y = static_cast<std::uint32_t>(top);
    const auto sample = static_cast<std::uint16_t>(plane);
    const auto size = static_cast<tmsize_t>(target.size());
    TIFF* tiff = file.get();
    file.require(size ==
                 (layout.is_tiled
                      ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, sample), target.data(), size)
                      : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, sample), target.data(), size)));
}

void read_tiff_blocks(const TiffFile& file, const TiffLayout& layout, const HostImage& image) {
    const auto [width, height] = layout.size;
    const std::size_t channels = image.format.channels();
    const std::size_t step = layout.is_planar ? 1 : layout.samples;
    const std::size_t pitch = divide_rounding_up(layout.block.width * step * layout.bits, 8);
    const bool needs_no_conversion = !layout.is_tiled && step == channels && layout.samples == channels &&
                                     layout.bits == 8 * image.format.sample_bytes() &&
                                     image.format.curve == TransferCurve::automatic &&
                                     flipped_bits_of(layout, 0) == 0 && !is_lab(layout);
    if (needs_no_conversion) {
        for (std::size_t top = 0; top < height; top += layout.block.height) {
            const std::size_t rows = std::min(layout.block.height, height - top);
            read_tiff_block(file, layout, 0, top, 0,
                            image.samples<std::uint8_t>().subspan(top * pitch, rows * pitch));
        }
        return;
    }
    const HostImage block = HostImage::allocate({pitch, layout.block.height}, {.order = ChannelOrder::gray});
    const std::span bytes = block.samples<std::uint8_t>();
    for (std::size_t top = 0; top < height; top += layout.block.height) {
        const std::size_t rows = std::min(layout.block.height, height - top);
        for (std::size_t left = 0; left < width; left += layout.block.width) {
            for (std::size_t channel = 0; channel < channels; ++channel) {
                const std::size_t sample = channel < layout.colors ? channel : layout.alpha_sample.value();
                if (layout.is_planar || channel == 0) {
                    read_tiff_block(file, layout, left, top, sample,
                                    layout.is_tiled ? bytes : bytes.first(rows * pitch));
                }
                for (std::size_t y = 0; y < rows; ++y) {
                    convert_run({.row = &bytes[y * pitch],
                                 .first = layout.is_planar ? 0 : sample,
                                 .step = step,
                                 .count = std::min(layout.block.width, width - left),
                                 .target = ((top + y) * width + left) * channels + channel,
                                 .flipped_bits = flipped_bits_of(layout, channel)},
                                layout, image);
                }
            }
        }
    }
}

std::uint32_t integer_sample(const HostImage& image, std::size_t index) {
    return tiff_code(image.samples<std::uint8_t>().data(), index,
                     image.format.type == SampleType::uint8 ? 8 : 16);
}

/// An RGB image of `Sample`, in which `color_at` turns the index of a source pixel's first sample into a
/// colour.
template <class Sample, class ColorAt>
HostImage recolored(const HostImage& source, SampleType type, const ColorAt& color_at) {
    const bool has_alpha = source.format.has_alpha();
    HostImage image =
        HostImage::allocate(source.size, {type, channel_order(false, has_alpha), source.format.alpha});
    const std::size_t channels = source.format.channels();
    const double alpha_scale =
        (image.format.is_float() ? 1.0 : image.format.max_code()) / source.format.max_code();
    const double rounding = image.format.is_float() ? 0 : 0.5;
    Sample* target = image.samples<Sample>().data();
    for (std::size_t at = 0; at < source.pixel_count() * channels; at += channels) {
        for (const auto value : color_at(at)) {
            *target++ = static_cast<Sample>(value);
        }
        if (has_alpha) {
            *target++ =
                static_cast<Sample>(integer_sample(source, at + channels - 1) * alpha_scale + rounding);
        }
    }
    return image;
}

HostImage apply_palette(const TiffFile& file, const TiffLayout& layout, const HostImage& indices) {
    std::array<const std::uint16_t*, 3> maps{};
    if (TIFFGetField(file.get(), TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) == 0) {
        throw Error{"its palette is missing"};
    }
    const auto all_entries = [&](const auto& holds) {
        return std::ranges::all_of(maps, [&](const std::uint16_t* map) {
            return std::all_of(map, map + (std::size_t{1} << layout.bits), holds);
        });
    };
    // Writers store a byte in the low half of an entry, in the high half, or in both.
    const bool has_low_bytes = all_entries([](unsigned entry) { return entry < 256; });
    const bool has_high_bytes =
        all_entries([](unsigned entry) { return entry % 256 == 0 || entry % 257 == 0; });
    const int shift = has_high_bytes && !has_low_bytes ? 8 : 0;
    const auto color_at = [&](std::size_t at) {
        const std::uint32_t index = integer_sample(indices, at);
        return std::array{maps[0][index] >> shift, maps[1][index] >> shift, maps[2][index] >> shift};
    };
    return has_low_bytes || has_high_bytes ? recolored<std::uint8_t>(indices, SampleType::uint8, color_at)
                                           : recolored<std::uint16_t>(indices, SampleType::uint16, color_at);
}

/// To linear sRGB, with white as white. The a* and b* samples have their zero in the middle.
HostImage convert_lab(const HostImage& lab) {
    // From XYZ over D50's, with Bradford's adaptation.
    constexpr double to_srgb[3][3]{
        {3.021727, -1.616867, -0.404860}, {-0.943748, 1.916142, 0.027606}, {0.069371, -0.228991, 1.159620}};
    const double white = lab.format.max_code();
    const auto expand = [](double root) {
        constexpr double knee = 6.0 / 29;
        return root > knee ? root * root * root : 3 * knee * knee * (root - 4.0 / 29);
    };
    return recolored<float>(lab, SampleType::float32, [&](std::size_t at) {
        const auto opponent = [&](std::size_t index) {
            return integer_sample(lab, index) * 256 / (white + 1) - 128;
        };
        const double root = (100 * integer_sample(lab, at) / white + 16) / 116;
        const std::array xyz{expand(root + opponent(at + 1) / 500), expand(root),
                             expand(root - opponent(at + 2) / 200)};
        const auto times = [&](const double* row) {
            return row[0] * xyz[0] + row[1] * xyz[1] + row[2] * xyz[2];
        };
        return std::array{times(to_srgb[0]), times(to_srgb[1]), times(to_srgb[2])};
    });
}

}  // namespace

HostImage read_tiff_samples(const TiffFile& file, const TiffLayout& layout) {
    HostImage image = HostImage::allocate(layout.size, tiff_sample_format(layout));
    read_tiff_blocks(file, layout, image);
    if (layout.photometric == PHOTOMETRIC_PALETTE) {
        return apply_palette(file, layout, image);
    }
    return is_lab(layout) ? convert_lab(image) : std::move(image);
}

}  // namespace clkit::detail

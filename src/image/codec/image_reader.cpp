#include "image/codec/image_reader.hpp"

#include "core/support/arithmetic.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/device_choice.hpp"
#include "image/codec/failure.hpp"
#include "image/profile/host_conversion.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace clkit::detail {
namespace {

/// What one call of prepare() decodes, so that its caller can soon give up.
constexpr std::size_t preparation_bytes = std::size_t{1} << 20;

/// The stored rows that a block of so many columns crosses stay in the cache.
constexpr std::size_t turned_block_columns = 64;

/// `pixel_bytes` may be a constant, which spares each pixel a call.
template <class Size>
void gather_upright(const HostImage& image, std::size_t top, std::span<std::byte> rows, Size pixel_bytes) {
    const std::size_t width = upright(image.size, image.format.orientation).width;
    const PixelWalk walk = upright_walk(image.size, image.format.orientation);
    const auto bytes = static_cast<std::ptrdiff_t>(pixel_bytes);
    const std::byte* const first = image.samples<std::byte>().data() + walk.first * bytes;
    const std::size_t row_bytes = width * pixel_bytes;
    for (std::size_t left = 0; left < width; left += turned_block_columns) {
        const auto columns = static_cast<std::ptrdiff_t>(std::min(turned_block_columns, width - left));
        for (std::size_t row = 0; row * row_bytes < rows.size(); ++row) {
            const std::byte* const from = first + (static_cast<std::ptrdiff_t>(top + row) * walk.down +
                                                   static_cast<std::ptrdiff_t>(left) * walk.across) *
                                                      bytes;
            std::byte* const to = &rows[row * row_bytes + left * pixel_bytes];
            for (std::ptrdiff_t column = 0; column < columns; ++column) {
                std::memcpy(to + column * bytes, from + column * walk.across * bytes, pixel_bytes);
            }
        }
    }
}

}  // namespace

ImageReader::ImageReader(const std::filesystem::path& file, const LoadOptions& options)
    : summary_{load_summary(file)},
      opened_{open_file(file, {options.max_pixels, UINT64_MAX}, options.exr_layer, contents_)},
      recipe_{std::exchange(opened_.image.metadata, {}), opened_.image.format, options} {
    if (!opened_.decoder) {
        std::string{}.swap(contents_);
    }
}

SampleFormat ImageReader::format() const noexcept {
    SampleFormat turned = recipe_.format;
    turned.orientation = Orientation::top_left;
    return turned;
}

bool ImageReader::prepare() {
    HostImage& image = opened_.image;
    if (!opened_.decoder || orientation() == Orientation::top_left || prepared_rows_ == image.size.height) {
        return false;
    }
    or_image_error(summary_, [&] {
        if (!image.memory) {
            image.memory = HostImage::allocate(image.size, image.format).memory;
        }
        const std::size_t row_bytes = image.size.width * image.format.pixel_bytes();
        const std::size_t rows =
            std::min(divide_rounding_up(preparation_bytes, row_bytes), image.size.height - prepared_rows_);
        opened_.decoder->read(
            image.samples<std::byte>().subspan(prepared_rows_ * row_bytes, rows * row_bytes));
        prepared_rows_ += rows;
    });
    return true;
}

void ImageReader::read(std::span<std::byte> rows) {
    or_image_error(summary_, [&] {
        if (!recipe_.to_light) {
            return read_samples(rows);
        }
        const SampleFormat& stored = opened_.image.format;
        unconverted_.resize(rows.size() / recipe_.format.pixel_bytes() * stored.pixel_bytes());
        read_samples(unconverted_);
        samples_to_light(unconverted_, stored, recipe_.to_light,
                         {reinterpret_cast<float*>(rows.data()), rows.size() / sizeof(float)});
    });
}

void ImageReader::read_samples(std::span<std::byte> rows) {
    using RgbBytes = std::integral_constant<std::size_t, 3>;
    const HostImage& image = opened_.image;
    const std::size_t pixel_bytes = image.format.pixel_bytes();
    const std::size_t row_bytes = size().width * pixel_bytes;
    if (!image.memory) {
        opened_.decoder->read(rows);
    } else if (orientation() == Orientation::top_left) {
        std::memcpy(rows.data(), &image.samples<std::byte>()[next_row_ * row_bytes], rows.size());
    } else if (pixel_bytes == RgbBytes::value) {
        gather_upright(image, next_row_, rows, RgbBytes{});
    } else {
        gather_upright(image, next_row_, rows, pixel_bytes);
    }
    next_row_ += rows.size() / row_bytes;
}

bool ImageReader::suits(const Context& context) const {
    return opened_.frame && !recipe_.to_light && codes_on_device(context, stored_size());
}

std::optional<BufferView<const std::byte>> ImageReader::decode_on(const Context& context) const {
    try {
        const std::optional<DecodedScan> decoded =
            opened_.frame ? decode_baseline_scan(context, *opened_.frame, opened_.scan) : std::nullopt;
        return decoded ? std::optional{decoded->samples} : std::nullopt;
    } catch (const Error& error) {
        // The host's strips need far less of the device.
        if (error.code() != CL_MEM_OBJECT_ALLOCATION_FAILURE) {
            throw;
        }
        return std::nullopt;
    }
}

}  // namespace clkit::detail

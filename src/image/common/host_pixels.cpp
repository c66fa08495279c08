#include <clkit/image/host_pixels.hpp>

#include "core/support/text.hpp"
#include "image/common/conversion.hpp"
#include "image/common/filter.hpp"

#include <fmt/format.h>

#include <cstring>

namespace clkit {
namespace detail {
namespace {

struct Rows {
    std::size_t count;
    std::size_t bytes;
    std::size_t pitch;

    [[nodiscard]] bool padded() const { return pitch != bytes; }
};

SampleFormat format_of(SampleType type, const HostLayout& layout) {
    return {type, layout.order, layout.alpha, layout.curve,
            layout.bottom_up ? Orientation::bottom_left : Orientation::top_left};
}

Rows checked_rows(std::string_view function, const ImageBuffer& image, const SampleFormat& format,
                  std::size_t pitch, std::size_t memory_bytes) {
    const std::size_t row_bytes = image.width() * format.pixel_bytes();
    const std::size_t rows = image.empty() ? 0 : image.height();
    const auto refusal = [&](std::string_view cause) {
        return ArgumentError{fmt::format("{}: an image of {}x{} at {} bytes a pixel {}", function,
                                         image.width(), image.height(), format.pixel_bytes(), cause)};
    };
    if (pitch == 0) {
        if (memory_bytes != rows * row_bytes) {
            throw refusal(
                fmt::format("takes {} bytes, but the memory has {}. For rows with padding, give the pitch",
                            rows * row_bytes, memory_bytes));
        }
        return {rows, row_bytes, row_bytes};
    }
    if (pitch < row_bytes) {
        throw refusal(fmt::format("has rows of {} bytes, but the pitch is {}. The pitch counts bytes",
                                  row_bytes, pitch));
    }
    if (rows != 0 && (memory_bytes < row_bytes || (memory_bytes - row_bytes) / pitch < rows - 1)) {
        throw refusal(
            fmt::format("and a pitch of {} does not fit the memory's {} bytes", pitch, memory_bytes));
    }
    return {rows, row_bytes, pitch};
}

void read_samples(const ImageBuffer& image, std::span<std::byte> destination, SampleType type,
                  const HostLayout& layout) {
    const SampleFormat format = format_of(type, layout);
    const Rows rows = checked_rows("read_pixels", image, format, layout.pitch, destination.size());
    if (image.empty()) {
        return;
    }
    OperandChecks{"read_pixels", image.context()}.readable(image_operand("image", image));
    const BufferView<const std::byte> samples = pack_samples(image, format);
    if (!rows.padded()) {
        return samples.read(destination.first(samples.size()));
    }
    const Mapping<const std::byte> packed = samples.map();
    for (std::size_t row = 0; row < rows.count; ++row) {
        std::memcpy(&destination[row * rows.pitch], &packed[row * rows.bytes], rows.bytes);
    }
}

void write_samples(ImageBuffer& image, std::span<const std::byte> source, SampleType type,
                   const HostLayout& layout) {
    const SampleFormat format = format_of(type, layout);
    const Rows rows = checked_rows("write_pixels", image, format, layout.pitch, source.size());
    if (image.empty()) {
        return;
    }
    OperandChecks{"write_pixels", image.context()}.writable(image_operand("image", image));
    const BufferView<std::byte> samples = scratch<std::byte>(image.context(), rows.count * rows.bytes);
    if (rows.padded()) {
        const Mapping<std::byte> packed = samples.map_for_overwrite();
        for (std::size_t row = 0; row < rows.count; ++row) {
            std::memcpy(&packed[row * rows.bytes], &source[row * rows.pitch], rows.bytes);
        }
    } else {
        samples.write(source.first(samples.size()));
    }
    unpack_samples(samples, format, image);
}

}  // namespace
}  // namespace detail

using detail::SampleType;

void read_pixels(const ImageBuffer& image, std::span<std::uint8_t> destination, const HostLayout& layout) {
    detail::read_samples(image, std::as_writable_bytes(destination), SampleType::uint8, layout);
}

void read_pixels(const ImageBuffer& image, std::span<std::byte> destination, const HostLayout& layout) {
    detail::read_samples(image, destination, SampleType::uint8, layout);
}

void read_pixels(const ImageBuffer& image, std::span<std::uint16_t> destination, const HostLayout& layout) {
    detail::read_samples(image, std::as_writable_bytes(destination), SampleType::uint16, layout);
}

void read_pixels(const ImageBuffer& image, std::span<float> destination, const HostLayout& layout) {
    detail::read_samples(image, std::as_writable_bytes(destination), SampleType::float32, layout);
}

void write_pixels(ImageBuffer& image, std::span<const std::uint8_t> source, const HostLayout& layout) {
    detail::write_samples(image, std::as_bytes(source), SampleType::uint8, layout);
}

void write_pixels(ImageBuffer& image, std::span<const std::byte> source, const HostLayout& layout) {
    detail::write_samples(image, source, SampleType::uint8, layout);
}

void write_pixels(ImageBuffer& image, std::span<const std::uint16_t> source, const HostLayout& layout) {
    detail::write_samples(image, std::as_bytes(source), SampleType::uint16, layout);
}

void write_pixels(ImageBuffer& image, std::span<const float> source, const HostLayout& layout) {
    detail::write_samples(image, std::as_bytes(source), SampleType::float32, layout);
}

}  // namespace clkit

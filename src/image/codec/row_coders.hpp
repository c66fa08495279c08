// Decoding and encoding a few rows at a time. Errors are as in formats.hpp, and end the coder's use.
#pragma once

#include "image/codec/baseline_jpeg.hpp"
#include "image/codec/host_image.hpp"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace clkit::detail {

class RowDecoder {
public:
    virtual ~RowDecoder() = default;

    /// Fills `rows` with the next stored ones.
    virtual void read(std::span<std::byte> rows) = 0;
};

/// It points into the file's contents.
struct OpenedImage {
    /// With all its metadata, and with memory only if there is no decoder.
    HostImage image;
    std::unique_ptr<RowDecoder> decoder{};
    /// The arguments for decode_baseline_scan(), if that can stand in for the decoder.
    std::optional<BaselineFrame> frame{};
    std::string_view scan{};
};

/// `Decoder::open()` gives all but the decoder itself.
template <class Decoder>
std::optional<OpenedImage> open_with(std::string_view file) {
    auto decoder = std::make_unique<Decoder>(file);
    std::optional<OpenedImage> opened = decoder->open();
    if (opened) {
        opened->decoder = std::move(decoder);
    }
    return opened;
}

// These give nothing if the file's rows are not stored in order, or if its end is irregular.
std::optional<OpenedImage> open_jpeg(std::string_view file);
std::optional<OpenedImage> open_png(std::string_view file);

class RowEncoder {
public:
    virtual ~RowEncoder() = default;

    virtual void write(std::span<const std::byte> rows) = 0;
    /// After the last row, the file that the format's encode_* function would make.
    virtual std::string finish() = 0;
};

// `header` needs no memory. The result is null if the way to store it depends on all its samples.
std::unique_ptr<RowEncoder> start_jpeg(const HostImage& header, const Storage& storage);
std::unique_ptr<RowEncoder> start_png(const HostImage& header, const Storage& storage);

}  // namespace clkit::detail

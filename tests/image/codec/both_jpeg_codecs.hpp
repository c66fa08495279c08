// The same JPEG work by libjpeg and by the kernels, whatever its size. The tests and a fuzzer share this.
#pragma once

#include <clkit/core/buffer.hpp>
#include <clkit/core/error.hpp>

#include "image/codec/baseline_jpeg.hpp"
#include "image/codec/decode.hpp"

#include <algorithm>

namespace test {

/// What came of decoding a file.
struct JpegOutcome {
    std::vector<std::byte> samples;
    std::vector<std::string> unwritable;
    std::string error;
    bool by_kernels = false;

    [[nodiscard]] bool is_like(const JpegOutcome& other) const {
        return samples == other.samples && unwritable == other.unwritable && error == other.error;
    }
};

/// By libjpeg alone if there is no `context`.
inline JpegOutcome decode_jpeg_with(const clkit::Context* context, std::string_view file,
                                    std::uint64_t max_pixels = std::uint64_t{1} << 24) {
    using namespace clkit::detail;
    JpegOutcome outcome;
    const auto offer = [&](const BaselineFrame& frame,
                           std::string_view coded) -> std::optional<std::string_view> {
        const std::optional<DecodedScan> scan = decode_baseline_scan(*context, frame, coded);
        if (!scan) {
            return std::nullopt;
        }
        outcome.samples = scan->samples.read();
        outcome.by_kernels = true;
        return scan->rest;
    };
    try {
        const HostImage image =
            decode_memory(file, {max_pixels, UINT64_MAX}, {}, context != nullptr ? offer : ScanOffer{});
        if (!outcome.by_kernels) {
            outcome.samples.assign(image.samples<std::byte>().begin(), image.samples<std::byte>().end());
        }
        outcome.unwritable = image.metadata.unwritable;
    } catch (const clkit::ImageError& error) {
        outcome.error = error.what();
    }
    return outcome;
}

/// What encode_jpeg() gives if the kernels encode the scan, and nothing if they cannot.
inline std::string encode_jpeg_with(const clkit::Context& context, const clkit::detail::HostImage& image,
                                    const clkit::detail::Storage& storage) {
    using namespace clkit::detail;
    const std::optional<BaselineFrame> frame = baseline_frame_to_encode(image, storage);
    if (!frame) {
        return {};
    }
    const clkit::Buffer<std::byte> samples{context, image.samples<std::byte>().size()};
    samples.write(image.samples<std::byte>());
    const auto scan = std::make_shared<const EncodedScan>(encode_baseline_scan(samples, *frame));
    return encode_jpeg(
        {.size = image.size, .format = image.format, .metadata = image.metadata, .jpeg_scan = scan}, storage);
}

}  // namespace test

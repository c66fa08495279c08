#include "image/codec/encode.hpp"

#include "core/support/replace_file.hpp"
#include "core/support/text.hpp"
#include "image/codec/failure.hpp"
#include "image/codec/format_table.hpp"
#include "image/codec/formats.hpp"
#include "image/common/provenance.hpp"
#include "image/profile/file_space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace clkit::detail {
namespace {

/// stb counts bytes in `int`, at up to four a pixel.
constexpr std::uint64_t stb_max_pixels = 500'000'000;

/// The longest side that stb_image reads back.
constexpr std::size_t stb_max_side = std::size_t{1} << 24;

struct Encoder {
    ImageFormat format;
    std::array<std::string_view, 3> extensions;
    /// For a new file, before `bits` chooses their type. In place, the samples are like the decoder's.
    SampleFormat samples;
    std::string (*encode)(const HostImage& image, const Storage& storage);
    std::size_t max_side;
    std::uint64_t max_pixels = UINT64_MAX;
    int SaveOptions::*bits = nullptr;
    /// 100 means lossless, except in JPEG.
    int SaveOptions::*quality = nullptr;
    std::unique_ptr<RowEncoder> (*start)(const HostImage& header, const Storage& storage) = nullptr;
};

constexpr Encoder encoders[]{
    {.format = ImageFormat::png,
     .extensions = {".png"},
     .encode = encode_png,
     .max_side = INT32_MAX,
     .bits = &SaveOptions::png_bits,
     .start = start_png},
    {.format = ImageFormat::jpeg,
     .extensions = {".jpg", ".jpeg"},
     .samples = {.order = ChannelOrder::rgb},
     .encode = encode_jpeg,
     .max_side = libjpeg_max_side,
     .quality = &SaveOptions::jpeg_quality,
     .start = start_jpeg},
    {.format = ImageFormat::bmp,
     .extensions = {".bmp"},
     .encode = encode_bmp,
     .max_side = stb_max_side,
     .max_pixels = stb_max_pixels},
    {.format = ImageFormat::tga,
     .extensions = {".tga"},
     .encode = encode_tga,
     .max_side = UINT16_MAX,
     .max_pixels = stb_max_pixels},
    {.format = ImageFormat::hdr,
     .extensions = {".hdr"},
     .samples = {SampleType::float32, ChannelOrder::rgb},
     .encode = encode_hdr,
     .max_side = stb_max_side,
     .max_pixels = stb_max_pixels},
    {.format = ImageFormat::exr,
     .extensions = {".exr"},
     .samples = SampleFormat{SampleType::float32}.raw(),
     .encode = encode_exr,
     .max_side = exr_max_side,
     .bits = &SaveOptions::exr_bits},
    {.format = ImageFormat::tiff,
     .extensions = {".tif", ".tiff"},
     .encode = encode_tiff,
     .max_side = UINT32_MAX,
     .bits = &SaveOptions::tiff_bits},
    {.format = ImageFormat::webp,
     .extensions = {".webp"},
     .encode = encode_webp,
     .max_side = webp_max_side,
     .quality = &SaveOptions::webp_quality},
};

const Encoder* find_encoder(ImageFormat format) {
    const auto* const found = std::ranges::find(encoders, format, &Encoder::format);
    return found != std::end(encoders) ? found : nullptr;
}

const Encoder& encoder_in_place(const Metadata& original) {
    constexpr std::string_view advice = "Save the result as a new file";
    const Encoder* const encoder = find_encoder(original.storage.format);
    if (encoder == nullptr) {
        throw Error{fmt::format("it is in the {} format, which clkit cannot write. {}",
                                name_of(original.storage.format), advice)};
    }
    if (!original.unwritable.empty()) {
        throw Error{fmt::format("it holds {}, which clkit cannot write back. {}",
                                fmt::join(original.unwritable, " and "), advice)};
    }
    return *encoder;
}

const Encoder& encoder_for(ImageFormat format, const SaveOptions& options) {
    if (options.original) {
        return encoder_in_place(*options.original->metadata);
    }
    const Encoder* const encoder = find_encoder(format);
    if (encoder == nullptr) {
        throw Error{fmt::format("clkit cannot write the {} format", name_of(format))};
    }
    require_built(format);
    return *encoder;
}

const Encoder& encoder_for(const std::filesystem::path& file, const SaveOptions& options) {
    if (options.original) {
        return encoder_in_place(*options.original->metadata);
    }
    const std::string extension = lower_case(to_text(file.extension()));
    std::vector<std::string_view> known;
    for (const Encoder& encoder : encoders) {
        std::ranges::remove_copy(encoder.extensions, std::back_inserter(known), "");
        if (std::ranges::find(known, extension) != known.end()) {
            require_built(encoder.format);
            return encoder;
        }
    }
    throw Error{fmt::format(
        "{}. Use {} or {}",
        extension.empty() ? "it has no extension" : "the extension " + extension + " is not supported",
        fmt::join(known.begin(), known.end() - 1, ", "), known.back())};
}

/// In place, whether an option is still as options_to_rewrite() set it.
bool follows_original(const SaveOptions& options, int SaveOptions::*option) {
    return options.original &&
           (option == nullptr || options.*option == options_to_rewrite(*options.original).*option);
}

Storage storage_for(const Encoder& encoder, const SaveOptions& options) {
    Storage storage =
        options.original ? options.original->metadata->storage : Storage{.format = encoder.format};
    if (encoder.bits != nullptr && !follows_original(options, encoder.bits)) {
        storage.bits = options.*encoder.bits;
    }
    if (encoder.quality != nullptr && !follows_original(options, encoder.quality)) {
        const bool is_lossy = options.*encoder.quality < 100 || encoder.format == ImageFormat::jpeg;
        storage.quality = is_lossy ? std::optional{options.*encoder.quality} : std::nullopt;
    }
    return storage;
}

/// 10 and 12 bits are given as 16, of full range.
SampleFormat with_bits(SampleFormat samples, int bits) {
    if (bits == 32) {
        samples.type = SampleType::float32;
    } else if (bits > 8) {
        samples.type = samples.is_float() ? SampleType::float16 : SampleType::uint16;
    }
    return samples;
}

void require_bits(std::string_view option, int bits, std::initializer_list<int> allowed) {
    if (std::ranges::find(allowed, bits) == allowed.end()) {
        throw ArgumentError{fmt::format("save_image: '{}' is {}, but must be {} or {}", option, bits,
                                        fmt::join(allowed.begin(), allowed.end() - 1, ", "),
                                        allowed.end()[-1])};
    }
}

void require_quality(std::string_view option, int quality) {
    if (quality < 1 || quality > 100) {
        throw ArgumentError{
            fmt::format("save_image: '{}' is {}, but must be from 1 to 100", option, quality)};
    }
}

void require_valid(const SaveOptions& options) {
    if (!std::ranges::all_of(options.background, [](float light) { return std::isfinite(light); })) {
        throw ArgumentError{
            fmt::format("save_image: 'background' is {}, but must be finite", options.background)};
    }
    require_bits("png_bits", options.png_bits, {8, 16});
    require_bits("tiff_bits", options.tiff_bits, {8, 16, 32});
    require_bits("exr_bits", options.exr_bits, {16, 32});
    require_quality("jpeg_quality", options.jpeg_quality);
    require_quality("webp_quality", options.webp_quality);
}

void require_fit(const Encoder& encoder, ImageSize size) {
    if (size.width == 0 || size.height == 0) {
        throw Error{"the image is empty"};
    }
    const bool too_long = std::max(size.width, size.height) > encoder.max_side;
    if (too_long || size.width > encoder.max_pixels / size.height) {
        throw Error{fmt::format("the size of {}x{} exceeds the limit for {} of {}{}", size.width, size.height,
                                name_of(encoder.format), too_long ? encoder.max_side : encoder.max_pixels,
                                too_long ? " pixels on a side" : " pixels")};
    }
}

SampleFormat samples_for(const Encoder& encoder, ImageSize size, const SaveOptions& options) {
    require_fit(encoder, size);
    SampleFormat samples = encoder.samples;
    if (follows_original(options, encoder.bits)) {
        const SampleFormat& original = options.original->space->samples;
        samples.type = original.type;
        if (original.alpha == AlphaMode::premultiplied) {
            samples.alpha = original.alpha;
        }
    } else if (encoder.bits != nullptr) {
        samples = with_bits(samples, options.*encoder.bits);
    }
    return options.raw ? samples.raw() : samples;
}

class CollectingEncoder : public RowEncoder {
public:
    CollectingEncoder(const Encoder& encoder, HostImage header, Storage storage)
        : encoder_{encoder}, image_{std::move(header)}, storage_{std::move(storage)} {
        image_.memory = HostImage::allocate(image_.size, image_.format).memory;
    }

    void write(std::span<const std::byte> rows) override {
        std::ranges::copy(rows, image_.samples<std::byte>().subspan(filled_).begin());
        filled_ += rows.size();
    }

    std::string finish() override { return encoder_.encode(image_, storage_); }

private:
    const Encoder& encoder_;
    HostImage image_;
    Storage storage_;
    std::size_t filled_ = 0;
};

constexpr const char* memory_summary = "Cannot save an image to memory";

}  // namespace

SampleFormat format_for_file(const std::filesystem::path& file, ImageSize size, const SaveOptions& options) {
    require_valid(options);
    return or_image_error(save_summary(file, options),
                          [&] { return samples_for(encoder_for(file, options), size, options); });
}

SampleFormat format_for_memory(ImageFormat format, ImageSize size, const SaveOptions& options) {
    require_valid(options);
    if (options.original && options.original->metadata->storage.format != format) {
        throw ArgumentError{
            fmt::format("save_image_to_memory: 'format' is {}, but the options are those of a {} file",
                        name_of(format), name_of(options.original->metadata->storage.format))};
    }
    return or_image_error(memory_summary,
                          [&] { return samples_for(encoder_for(format, options), size, options); });
}

ImageFormat format_named_by(const std::filesystem::path& file, const SaveOptions& options) {
    return encoder_for(file, options).format;
}

Storage storage_for(ImageFormat format, const SaveOptions& options) {
    return storage_for(encoder_for(format, options), options);
}

SaveOptions options_to_rewrite(const Provenance& original) {
    const Storage& storage = original.metadata->storage;
    const SampleFormat& samples = original.space->samples;
    SaveOptions options{.raw = original.raw,
                        .allow_gray = samples.is_gray(),
                        .keep_metadata = true,
                        .original = std::make_shared<const Provenance>(original)};
    const Encoder* const encoder = find_encoder(storage.format);
    if (encoder != nullptr && encoder->bits != nullptr) {
        options.*encoder->bits = 8 * static_cast<int>(samples.sample_bytes());
    }
    if (encoder != nullptr && encoder->quality != nullptr) {
        options.*encoder->quality = storage.quality.value_or(100);
    }
    return options;
}

std::string save_summary(const std::filesystem::path& file, const SaveOptions& options) {
    return fmt::format("Cannot save '{}'{}", to_text(file), options.original ? " in place" : "");
}

std::string encode_for_file(const HostImage& image, const std::filesystem::path& file,
                            const SaveOptions& options) {
    return or_image_error(save_summary(file, options), [&] {
        const Encoder& encoder = encoder_for(file, options);
        return encoder.encode(image, storage_for(encoder, options));
    });
}

void encode_file(const HostImage& image, const std::filesystem::path& file, const SaveOptions& options) {
    const std::string contents = encode_for_file(image, file, options);
    or_image_error(save_summary(file, options), [&] { replace_file(file, contents); });
}

std::string encode_memory(const HostImage& image, ImageFormat format, const SaveOptions& options) {
    return or_image_error(memory_summary, [&] {
        const Encoder& encoder = encoder_for(format, options);
        return encoder.encode(image, storage_for(encoder, options));
    });
}

std::unique_ptr<RowEncoder> start_encoding(HostImage header, ImageFormat format, const SaveOptions& options) {
    const Encoder& encoder = encoder_for(format, options);
    Storage storage = storage_for(encoder, options);
    std::unique_ptr<RowEncoder> started = encoder.start != nullptr ? encoder.start(header, storage) : nullptr;
    return started ? std::move(started)
                   : std::make_unique<CollectingEncoder>(encoder, std::move(header), std::move(storage));
}

}  // namespace clkit::detail

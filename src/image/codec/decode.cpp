#include "image/codec/decode.hpp"

#include <clkit/image/image_info.hpp>

#include "core/support/read_file.hpp"
#include "core/support/text.hpp"
#include "image/codec/exif.hpp"
#include "image/codec/failure.hpp"
#include "image/codec/format_table.hpp"
#include "image/profile/primaries.hpp"

#include <fmt/format.h>

#include <fstream>
#include <optional>

namespace clkit {
namespace detail {
namespace {

/// The rest of a larger file is read only if this much of it does not settle the matter.
constexpr std::size_t preview_bytes = std::size_t{1} << 20;

struct Preview {
    const FileFormat& format;
    std::uintmax_t file_bytes;
    std::optional<ImageSize> size;  ///< None if the header is longer than the preview.
    bool is_upright = false;
};

ImageSize upright_size_in(std::string_view contents, const FileFormat& format) {
    const ImageSize size = format.size(contents);
    return format.orientation != nullptr ? upright(size, format.orientation(contents)) : size;
}

/// None if the file is small, or if reading all of it will tell what is wrong.
std::optional<Preview> preview_of(const std::filesystem::path& file) {
    std::error_code failure;
    const std::uintmax_t bytes = std::filesystem::file_size(file, failure);
    if (bytes <= preview_bytes || failure) {
        return std::nullopt;
    }
    std::string start(preview_bytes, '\0');
    if (!std::ifstream{file, std::ios::binary}.read(start.data(), preview_bytes)) {
        return std::nullopt;
    }
    const FileFormat& format = recognize_format(start);
    if (format.size_on_disk != nullptr) {
        return Preview{format, bytes, format.size_on_disk(file), true};
    }
    try {
        return format.orientation_may_trail ? Preview{format, bytes, format.size(start)}
                                            : Preview{format, bytes, upright_size_in(start, format), true};
    } catch (const Error&) {
        if (format.size_comes_first) {
            throw;
        }
        return Preview{format, bytes};
    }
}

void refuse_early(const Preview& preview, const DecodeLimits& limits) {
    if (preview.file_bytes > preview.format.max_file_bytes) {
        throw Error{fmt::format("its {} bytes exceed the limit for its format of {}", preview.file_bytes,
                                preview.format.max_file_bytes)};
    }
    if (preview.size) {
        require_within(limits, *preview.size);
    }
}

/// EXIF stands in for what the file's own fields do not say.
void complete_from_exif(HostImage& image) {
    Metadata& metadata = image.metadata;
    if (!metadata.density) {
        metadata.density = exif_density(metadata.exif);
    }
    const auto& [cicp, profile, primaries, gamma] = metadata.color;
    const bool is_untagged = !cicp && profile.empty() && !primaries && !gamma;
    if (is_untagged && !image.format.is_float() && exif_declares_adobe_rgb(metadata.exif)) {
        metadata.color = {.primaries = adobe_rgb_primaries, .gamma = adobe_rgb_gamma};
    }
}

OpenedImage open_or_decode(std::string_view contents, const DecodeRequest& request, bool defers_rows) {
    const FileFormat& format = recognize_format(contents);
    require_within(request.limits, format.size(contents));
    std::optional<OpenedImage> deferred =
        defers_rows && format.open != nullptr ? format.open(contents) : std::nullopt;
    OpenedImage opened = deferred ? std::move(*deferred) : OpenedImage{format.decode(contents, request)};
    opened.image.metadata.storage.format = format.format;
    complete_from_exif(opened.image);
    return opened;
}

HostImage decode(std::string_view contents, const DecodeRequest& request) {
    return open_or_decode(contents, request, false).image;
}

std::string read_unless_refused(const std::filesystem::path& file, const DecodeLimits& limits) {
    if (const std::optional<Preview> preview = preview_of(file)) {
        refuse_early(*preview, limits);
    }
    return read_file(file, std::string{}.max_size());
}

ImageInfo info_of(std::string_view contents) {
    const FileFormat& format = recognize_format(contents);
    const auto [width, height] = upright_size_in(contents, format);
    return {format.format, width, height};
}

}  // namespace

HostImage decode_file(const std::filesystem::path& file, const DecodeLimits& limits,
                      std::string_view exr_layer, const ScanOffer& offer) {
    return or_image_error(load_summary(file), [&] {
        return decode(read_unless_refused(file, limits), {limits, exr_layer, offer});
    });
}

OpenedImage open_file(const std::filesystem::path& file, const DecodeLimits& limits,
                      std::string_view exr_layer, std::string& contents) {
    return or_image_error(load_summary(file), [&] {
        contents = read_unless_refused(file, limits);
        return open_or_decode(contents, {limits, exr_layer}, true);
    });
}

std::string load_summary(const std::filesystem::path& file) {
    return fmt::format("Cannot load '{}'", to_text(file));
}

HostImage decode_memory(std::string_view contents, const DecodeLimits& limits, std::string_view exr_layer,
                        const ScanOffer& offer) {
    return or_image_error("Cannot load an image from memory", [&] {
        return decode(contents, {limits, exr_layer, offer});
    });
}

}  // namespace detail

ImageInfo read_image_info(const std::filesystem::path& file) {
    return detail::or_image_error(fmt::format("Cannot read '{}'", detail::to_text(file)), [&] {
        const std::optional<detail::Preview> preview = detail::preview_of(file);
        if (preview && preview->size && preview->is_upright) {
            return ImageInfo{preview->format.format, preview->size->width, preview->size->height};
        }
        return detail::info_of(detail::read_file(file, std::string{}.max_size()));
    });
}

ImageInfo read_image_info_from_memory(std::span<const std::byte> contents) {
    return detail::or_image_error("Cannot read an image from memory", [&] {
        return detail::info_of({reinterpret_cast<const char*>(contents.data()), contents.size()});
    });
}

}  // namespace clkit

// HEIC, through libheif, which also crops, rotates and mirrors.
#include "image/codec/heif_common.hpp"
#include "image/codec/optional_formats.hpp"
#include "image/codec/reader.hpp"

#include <fmt/format.h>
#include <libheif/heif.h>

#include <cstring>
#include <utility>
#include <vector>

namespace clkit::detail {
namespace {

void require_heif(const heif_error& error) {
    if (error.code != heif_error_Ok) {
        throw Error{fmt::format("its HEIC data is cut short, damaged or not supported ({})", error.message)};
    }
}

/// A file's primary image.
struct HeifFile {
    explicit HeifFile(std::string_view file) {
        if (!context) {
            throw std::bad_alloc{};
        }
        require_heif(
            heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr));
        heif_image_handle* primary = nullptr;
        require_heif(heif_context_get_primary_image_handle(context.get(), &primary));
        handle.reset(primary);
    }

    [[nodiscard]] ImageSize size() const {
        return {static_cast<unsigned>(heif_image_handle_get_width(handle.get())),
                static_cast<unsigned>(heif_image_handle_get_height(handle.get()))};
    }

    std::unique_ptr<heif_context, decltype(&heif_context_free)> context{heif_context_alloc(),
                                                                        heif_context_free};
    std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handle{
        nullptr, heif_image_handle_release};
};

heif_chroma heif_layout_for(const SampleFormat& format) {
    if (format.type == SampleType::uint8) {
        return format.has_alpha() ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
    }
    // Not every version converts to little-endian samples.
    return format.has_alpha() ? heif_chroma_interleaved_RRGGBBAA_BE : heif_chroma_interleaved_RRGGBB_BE;
}

/// Widens big-endian samples of `bits` to the full range of the host's.
void widen_heif_samples(const HostImage& image, int bits) {
    const std::uint32_t white = (1U << std::clamp(bits, 1, 16)) - 1;
    for (std::uint16_t& sample : image.samples<std::uint16_t>()) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(&sample);
        const std::uint32_t code = std::min<std::uint32_t>(bytes[0] << 8 | bytes[1], white);
        sample = static_cast<std::uint16_t>((code * UINT16_MAX + white / 2) / white);
    }
}

Metadata heif_metadata(const heif_image_handle* handle, const heif_image* decoded) {
    Metadata metadata;
    std::string& profile = metadata.color.icc_profile;
    profile.resize(heif_image_handle_get_raw_color_profile_size(handle));
    heif_color_profile_nclx* tags = nullptr;
    if (!profile.empty()) {
        require_heif(heif_image_handle_get_raw_color_profile(handle, profile.data()));
    } else if (heif_image_handle_get_nclx_color_profile(handle, &tags).code == heif_error_Ok ||
               heif_image_get_nclx_color_profile(decoded, &tags).code == heif_error_Ok) {
        metadata.color.cicp = cicp_or_srgb(tags->color_primaries, tags->transfer_characteristics);
        heif_nclx_color_profile_free(tags);
    }
    std::vector<heif_item_id> items(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, items.data(),
                                                     static_cast<int>(items.size()));
    for (const heif_item_id item : items) {
        std::string data(heif_image_handle_get_metadata_size(handle, item), '\0');
        require_heif(heif_image_handle_get_metadata(handle, item, data.data()));
        if (std::string_view{heif_image_handle_get_metadata_type(handle, item)} == "Exif") {
            metadata.exif = exif_in_box(data);
        } else if (std::string_view{heif_image_handle_get_metadata_content_type(handle, item)} ==
                   "application/rdf+xml") {
            metadata.xmp = data;
        }
    }
    return metadata;
}

}  // namespace

ImageSize heic_size(std::string_view file) {
    return HeifFile{file}.size();
}

HostImage decode_heic(std::string_view file, const DecodeRequest& request) {
    const HeifFile source{file};
    const heif_image_handle* handle = source.handle.get();
    const int coded_width = heif_image_handle_get_ispe_width(handle);
    const int coded_height = heif_image_handle_get_ispe_height(handle);
    require_within({request.limits.max_pixels, UINT64_MAX},
                   {static_cast<unsigned>(coded_width), static_cast<unsigned>(coded_height)}, "coded size");
    // A grid and its tiles have sizes of their own.
    constexpr int largest_usual_tile = 2048;
    heif_context_set_maximum_image_size_limit(source.context.get(),
                                              std::max({coded_width, coded_height, largest_usual_tile}) + 1);

    const int bits = heif_image_handle_get_luma_bits_per_pixel(handle);
    const SampleFormat format{.type = bits > 8 ? SampleType::uint16 : SampleType::uint8,
                              .order = channel_order(false, heif_image_handle_has_alpha_channel(handle) != 0),
                              .alpha = heif_image_handle_is_premultiplied_alpha(handle) != 0
                                           ? AlphaMode::premultiplied
                                           : AlphaMode::straight};
    HostImage image = HostImage::allocate(source.size(), format);
    heif_image* decoded = nullptr;
    require_heif(heif_decode_image(handle, &decoded, heif_colorspace_RGB, heif_layout_for(format), nullptr));
    const std::unique_ptr<heif_image, decltype(&heif_image_release)> owner{decoded, heif_image_release};
    int pitch = 0;
    const std::uint8_t* rows = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &pitch);
    if (rows == nullptr ||
        std::cmp_less(heif_image_get_width(decoded, heif_channel_interleaved), image.size.width) ||
        std::cmp_less(heif_image_get_height(decoded, heif_channel_interleaved), image.size.height)) {
        throw Error{"it has fewer pixels than its header says"};
    }
    const std::size_t row_bytes = image.size.width * format.pixel_bytes();
    for (std::size_t y = 0; y < image.size.height; ++y) {
        std::memcpy(&image.samples<char>()[y * row_bytes], rows + y * pitch, row_bytes);
    }
    if (bits > 8) {
        widen_heif_samples(image, heif_image_get_bits_per_pixel_range(decoded, heif_channel_interleaved));
    }
    image.metadata = heif_metadata(handle, decoded);
    image.metadata.storage.bits = bits;
    // libheif gives gray as RGB, which a gray profile would not fit.
    constexpr std::size_t profile_space = 16;
    if (image.metadata.color.icc_profile.find("GRAY") == profile_space) {
        keep_one_color(image);
    }
    return image;
}

}  // namespace clkit::detail

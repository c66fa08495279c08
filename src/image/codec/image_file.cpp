#include <clkit/image/image_file.hpp>

#include "core/builtin/builtin.hpp"
#include "core/runtime/upload.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/transfer.hpp"
#include "image/common/allocate.hpp"
#include "image/common/conversion.hpp"

namespace clkit {
namespace detail {

DecodeLimits decode_limits(const Context& context, const LoadOptions& options) {
    return {options.max_pixels, context.device().limits().max_allocation_bytes};
}

ImageBuffer upload_image(const Context& context, const HostImage& decoded, const LoadOptions& options) {
    const auto [width, height] = decoded.size;
    ImageBuffer image = swaps_axes(decoded.format.orientation) ? allocate_image(context, height, width)
                                                               : allocate_image(context, width, height);
    unpack_samples(upload<std::byte>(context, decoded.samples<std::byte>()),
                   options.raw ? decoded.format.raw() : decoded.format, image);
    return image;
}

HostImage download_image(const ImageBuffer& image, const SampleFormat& format) {
    require_readable(image.context(), {"save_image", "image", region_of(image.pixels())});
    HostImage downloaded = HostImage::allocate({image.width(), image.height()}, format);
    pack_samples(image, format).read(downloaded.samples<std::byte>());
    return downloaded;
}

}  // namespace detail

ImageBuffer load_image(const Context& context, const std::filesystem::path& file,
                       const LoadOptions& options) {
    return detail::upload_image(context, detail::decode_file(file, detail::decode_limits(context, options)),
                                options);
}

ImageBuffer load_image_from_memory(const Context& context, std::span<const std::byte> contents,
                                   const LoadOptions& options) {
    const std::string_view bytes{reinterpret_cast<const char*>(contents.data()), contents.size()};
    return detail::upload_image(
        context, detail::decode_memory(bytes, detail::decode_limits(context, options)), options);
}

void save_image(const ImageBuffer& image, const std::filesystem::path& file, const SaveOptions& options) {
    const detail::SampleFormat format =
        detail::format_for_file(file, {image.width(), image.height()}, options);
    detail::encode_file(detail::download_image(image, format), file, options);
}

}  // namespace clkit

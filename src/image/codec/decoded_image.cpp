// Loading: the host decodes, and the device converts.
#include <clkit/image/decoded_image.hpp>

#include "core/runtime/upload.hpp"
#include "image/codec/decode.hpp"
#include "image/common/allocate.hpp"
#include "image/common/conversion.hpp"
#include "image/common/provenance.hpp"

#include <climits>

namespace clkit {
namespace detail {

struct DecodedState {
    DecodedState(HostImage decoded, const LoadOptions& options)
        : image{std::move(decoded)},
          provenance{std::make_shared<const Metadata>(image.metadata), swaps_axes(image.format.orientation),
                     options.raw} {
        if (options.raw) {
            image.format = image.format.raw();
        }
    }

    HostImage image;
    Provenance provenance;
};

namespace {

DecodeLimits limits_for(const Device& device, const LoadOptions& options) {
    return {options.max_pixels, device.limits().max_allocation_bytes};
}

DecodeLimits limits_for(const LoadOptions& options) {
    return {options.max_pixels, UINT64_MAX};
}

std::string_view as_characters(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

ImageSize upright_size(const HostImage& image) {
    return swaps_axes(image.format.orientation) ? ImageSize{image.size.height, image.size.width} : image.size;
}

ImageBuffer upload_decoded(const Context& context, const DecodedState& decoded) {
    const auto [width, height] = upright_size(decoded.image);
    ImageBuffer image = allocate_image(context, width, height);
    unpack_samples(upload<std::byte>(context, decoded.image.samples<std::byte>()), decoded.image.format,
                   image);
    set_provenance(image, decoded.provenance);
    return image;
}

}  // namespace
}  // namespace detail

DecodedImage DecodedImage::from_file(const std::filesystem::path& file, const LoadOptions& options) {
    return DecodedImage{std::make_shared<const detail::DecodedState>(
        detail::decode_file(file, detail::limits_for(options)), options)};
}

DecodedImage DecodedImage::from_file(const Device& device, const std::filesystem::path& file,
                                     const LoadOptions& options) {
    return DecodedImage{std::make_shared<const detail::DecodedState>(
        detail::decode_file(file, detail::limits_for(device, options)), options)};
}

DecodedImage DecodedImage::from_memory(std::span<const std::byte> contents, const LoadOptions& options) {
    return DecodedImage{std::make_shared<const detail::DecodedState>(
        detail::decode_memory(detail::as_characters(contents), detail::limits_for(options)), options)};
}

std::size_t DecodedImage::width() const noexcept {
    return detail::upright_size(state_->image).width;
}

std::size_t DecodedImage::height() const noexcept {
    return detail::upright_size(state_->image).height;
}

std::size_t DecodedImage::channels() const noexcept {
    return state_->image.format.channels();
}

int DecodedImage::bits_per_sample() const noexcept {
    return static_cast<int>(state_->image.format.sample_bytes()) * CHAR_BIT;
}

ImageBuffer DecodedImage::upload(const Context& context) const {
    return detail::upload_decoded(context, *state_);
}

ImageBuffer load_image(const Context& context, const std::filesystem::path& file,
                       const LoadOptions& options) {
    return DecodedImage::from_file(context.device(), file, options).upload(context);
}

ImageBuffer load_image_from_memory(const Context& context, std::span<const std::byte> contents,
                                   const LoadOptions& options) {
    const detail::DecodeLimits limits = detail::limits_for(context.device(), options);
    return detail::upload_decoded(context,
                                  {detail::decode_memory(detail::as_characters(contents), limits), options});
}

}  // namespace clkit

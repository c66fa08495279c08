// Loading: the host or the device decodes, and the device converts.
#include <clkit/image/decoded_image.hpp>

#include "core/runtime/upload.hpp"
#include "image/codec/baseline_jpeg.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/device_choice.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/load_recipe.hpp"
#include "image/common/allocate.hpp"
#include "image/common/conversion.hpp"
#include "image/common/provenance.hpp"
#include "image/profile/host_conversion.hpp"

#include <utility>

namespace clkit {
namespace detail {

/// The host's share of converting is done here, since programs decode on threads that leave the device free.
struct DecodedState {
    DecodedState(HostImage decoded, const LoadOptions& options,
                 std::optional<BufferView<const std::byte>> decoded_on_device = {})
        : image{std::move(decoded)},
          device_samples{std::move(decoded_on_device)},
          recipe{std::exchange(image.metadata, {}), image.format, options} {
        if (recipe.to_light) {
            HostImage light = HostImage::allocate(image.size, recipe.format);
            with_host_samples([&](std::span<const std::byte> samples) {
                samples_to_light(samples, image.format, recipe.to_light, light.samples<float>());
            });
            image = std::move(light);
            device_samples.reset();
        }
    }

    template <class Use>
    std::invoke_result_t<Use, std::span<const std::byte>> with_host_samples(const Use& use) const {
        return device_samples ? use(device_samples->read()) : use(image.samples<std::byte>());
    }

    [[nodiscard]] BufferView<const std::byte> samples_on(const Context& context) const {
        if (device_samples && device_samples->context() == context) {
            return *device_samples;
        }
        return with_host_samples(
            [&](std::span<const std::byte> samples) { return upload(context, samples); });
    }

    HostImage image;
    /// In place of the image's memory, if a device has decoded it.
    std::optional<BufferView<const std::byte>> device_samples;
    LoadRecipe recipe;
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
    return upright(image.size, image.format.orientation);
}

/// `decode` takes the limits and a ScanOffer.
template <class Decode>
std::shared_ptr<const DecodedState> decode_with(const Context& context, const LoadOptions& options,
                                                const Decode& decode) {
    std::optional<BufferView<const std::byte>> samples;
    const auto take_scan = [&](const BaselineFrame& frame,
                               std::string_view coded) -> std::optional<std::string_view> {
        const std::optional<DecodedScan> scan =
            codes_on_device(context, frame.size) ? decode_baseline_scan(context, frame, coded) : std::nullopt;
        if (!scan) {
            return std::nullopt;
        }
        samples = scan->samples;
        return scan->rest;
    };
    HostImage image = decode(limits_for(context.device(), options), take_scan);
    return std::make_shared<const DecodedState>(std::move(image), options, std::move(samples));
}

ImageBuffer upload_decoded(const Context& context, const DecodedState& decoded) {
    const auto [width, height] = upright_size(decoded.image);
    ImageBuffer image = allocate_image(context, width, height);
    unpack_samples(decoded.samples_on(context), decoded.recipe.format, image, decoded.recipe.encoding);
    set_provenance(image, decoded.recipe.provenance);
    return image;
}

}  // namespace
}  // namespace detail

DecodedImage DecodedImage::from_file(const std::filesystem::path& file, const LoadOptions& options) {
    return DecodedImage{std::make_shared<const detail::DecodedState>(
        detail::decode_file(file, detail::limits_for(options), options.exr_layer), options)};
}

DecodedImage DecodedImage::from_file(const Device& device, const std::filesystem::path& file,
                                     const LoadOptions& options) {
    return DecodedImage{std::make_shared<const detail::DecodedState>(
        detail::decode_file(file, detail::limits_for(device, options), options.exr_layer), options)};
}

DecodedImage DecodedImage::from_memory(std::span<const std::byte> contents, const LoadOptions& options) {
    return DecodedImage{std::make_shared<const detail::DecodedState>(
        detail::decode_memory(detail::as_characters(contents), detail::limits_for(options),
                              options.exr_layer),
        options)};
}

DecodedImage DecodedImage::from_file(const Context& context, const std::filesystem::path& file,
                                     const LoadOptions& options) {
    return DecodedImage{detail::decode_with(context, options, [&](const auto& limits, const auto& offer) {
        return detail::decode_file(file, limits, options.exr_layer, offer);
    })};
}

DecodedImage DecodedImage::from_memory(const Context& context, std::span<const std::byte> contents,
                                       const LoadOptions& options) {
    return DecodedImage{detail::decode_with(context, options, [&](const auto& limits, const auto& offer) {
        return detail::decode_memory(detail::as_characters(contents), limits, options.exr_layer, offer);
    })};
}

std::size_t DecodedImage::width() const noexcept {
    return detail::upright_size(state_->image).width;
}

std::size_t DecodedImage::height() const noexcept {
    return detail::upright_size(state_->image).height;
}

std::size_t DecodedImage::channels() const noexcept {
    return state_->recipe.channels();
}

int DecodedImage::bits_per_sample() const noexcept {
    return state_->recipe.bits_per_sample();
}

SaveOptions DecodedImage::in_place_options() const {
    return detail::options_to_rewrite(state_->recipe.provenance);
}

ImageBuffer DecodedImage::upload(const Context& context) const {
    return detail::upload_decoded(context, *state_);
}

ImageBuffer load_image(const Context& context, const std::filesystem::path& file,
                       const LoadOptions& options) {
    return DecodedImage::from_file(context, file, options).upload(context);
}

ImageBuffer load_image_from_memory(const Context& context, std::span<const std::byte> contents,
                                   const LoadOptions& options) {
    return DecodedImage::from_memory(context, contents, options).upload(context);
}

}  // namespace clkit

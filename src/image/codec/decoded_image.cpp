// Loading: the host or the device decodes, and the device converts.
#include <clkit/image/decoded_image.hpp>

#include "core/runtime/upload.hpp"
#include "image/codec/baseline_jpeg.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/device_choice.hpp"
#include "image/codec/encode.hpp"
#include "image/common/allocate.hpp"
#include "image/common/conversion.hpp"
#include "image/common/provenance.hpp"
#include "image/profile/file_space.hpp"
#include "image/profile/host_conversion.hpp"

#include <climits>
#include <utility>

namespace clkit {
namespace detail {

/// The host's share of converting is done here, since programs decode on threads that leave the device free.
struct DecodedState {
    DecodedState(HostImage decoded, const LoadOptions& options,
                 std::optional<BufferView<const std::byte>> decoded_on_device = {})
        : image{std::move(decoded)}, device_samples{std::move(decoded_on_device)} {
        const auto space =
            std::make_shared<const FileSpace>(declared_space(image.metadata.color, image.format));
        provenance = {std::make_shared<const Metadata>(std::exchange(image.metadata, {})), space,
                      swaps_axes(image.format.orientation), options.raw};
        if (options.raw) {
            image.format = image.format.raw();
            return;
        }
        encoding = space->encoding;
        if (space->to_light) {
            convert_on_host(space->to_light);
        } else if (image.format.is_float()) {
            if (!space->is_linear()) {
                convert_on_host(transform_by_curves(encoding.curves));
            }
            image.format.curve = TransferCurve::linear;
            encoding.curves.clear();
        }
    }

    void convert_on_host(const ColorTransform& to_light) {
        HostImage light = HostImage::allocate(image.size, light_format(image.format));
        with_host_samples([&](std::span<const std::byte> samples) {
            samples_to_light(samples, image.format, to_light, light.samples<float>());
        });
        image = std::move(light);
        device_samples.reset();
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

    [[nodiscard]] const SampleFormat& file_samples() const { return provenance.space->samples; }

    HostImage image;
    /// In place of the image's memory, if a device has decoded it.
    std::optional<BufferView<const std::byte>> device_samples;
    /// What is left for the device.
    ColorEncoding encoding;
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
    unpack_samples(decoded.samples_on(context), decoded.image.format, image, decoded.encoding);
    set_provenance(image, decoded.provenance);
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
    const detail::SampleFormat& samples = state_->file_samples();
    return samples.channels() - (samples.cmyk ? 1 : 0);
}

int DecodedImage::bits_per_sample() const noexcept {
    return static_cast<int>(state_->file_samples().sample_bytes()) * CHAR_BIT;
}

SaveOptions DecodedImage::in_place_options() const {
    return detail::options_to_rewrite(state_->provenance);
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

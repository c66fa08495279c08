// Saving: the device converts, and the host or the device encodes.
#include <clkit/image/pending_save.hpp>

#include <clkit/image/decoded_image.hpp>

#include "image/codec/encode.hpp"
#include "image/codec/packed_image.hpp"
#include "image/common/filter.hpp"

#include <mutex>

namespace clkit {
namespace detail {

struct PendingSaveState {
    std::filesystem::path file;
    SaveOptions options;
    std::unique_ptr<PackedImage> image;
    std::once_flag finished;
};

}  // namespace detail

PendingSave::PendingSave(const ImageBuffer& image, const std::filesystem::path& file,
                         const SaveOptions& options)
    : state_{std::make_shared<detail::PendingSaveState>()} {
    const detail::ImageSize size{image.width(), image.height()};
    const detail::SampleFormat format = detail::format_for_file(file, size, options);
    detail::OperandChecks{"save_image", image.context()}.readable(detail::image_operand("image", image));
    state_->file = file;
    state_->options = options;
    state_->image =
        std::make_unique<detail::PackedImage>(image, detail::format_named_by(file, options), format, options);
}

void PendingSave::write() const {
    // This reads every pixel, so it belongs to the half that leaves the device free.
    std::call_once(state_->finished, [&] { state_->image->finish(); });
    detail::encode_file(state_->image->host_image(), state_->file, state_->options);
}

void save_image(const ImageBuffer& image, const std::filesystem::path& file, const SaveOptions& options) {
    PendingSave{image, file, options}.write();
}

std::vector<std::byte> save_image_to_memory(const ImageBuffer& image, ImageFormat format,
                                            const SaveOptions& options) {
    const detail::SampleFormat samples =
        detail::format_for_memory(format, {image.width(), image.height()}, options);
    detail::OperandChecks{"save_image_to_memory", image.context()}.readable(
        detail::image_operand("image", image));
    detail::PackedImage packed{image, format, samples, options};
    packed.finish();
    const std::string contents = detail::encode_memory(packed.host_image(), format, options);
    const std::span bytes = std::as_bytes(std::span{contents});
    return {bytes.begin(), bytes.end()};
}

void save_image_in_place(const ImageBuffer& image, const std::filesystem::path& file,
                         const LoadOptions& options) {
    const SaveOptions like_file = DecodedImage::from_file(file, options).in_place_options();
    save_image(image, file, like_file);
}

void check_save_format(const std::filesystem::path& file, const SaveOptions& options) {
    detail::format_for_file(file, {1, 1}, options);
}

}  // namespace clkit

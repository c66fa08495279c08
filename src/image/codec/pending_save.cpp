// Saving: the device converts, and the host encodes.
#include <clkit/image/pending_save.hpp>

#include "core/builtin/builtin.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/packed_image.hpp"
#include "image/common/provenance.hpp"

#include <mutex>

namespace clkit {
namespace detail {

struct PendingSaveState {
    std::filesystem::path file;
    SaveOptions options;
    std::optional<PackedImage> image;
    std::once_flag finished;
};

namespace {

/// All that the source's file said, with the density along the image's own rows and columns.
Metadata remembered_metadata(const ImageBuffer& image) {
    const Provenance provenance = provenance_of(image);
    Metadata metadata = provenance.metadata ? *provenance.metadata : Metadata{};
    if (metadata.density && provenance.transposed) {
        std::swap(metadata.density->x, metadata.density->y);
    }
    return metadata;
}

}  // namespace
}  // namespace detail

PendingSave::PendingSave(const ImageBuffer& image, const std::filesystem::path& file,
                         const SaveOptions& options)
    : state_{std::make_shared<detail::PendingSaveState>()} {
    const detail::ImageSize size{image.width(), image.height()};
    const detail::SampleFormat format = detail::format_for_file(file, size, options);
    detail::OperandChecks{"save_image", image.context()}.readable({"image", image.pixels()});
    state_->file = file;
    state_->options = options;
    state_->image.emplace(image, detail::format_named_by(file), format,
                          detail::Metadata{.density = detail::remembered_metadata(image).density}, options);
}

void PendingSave::write() const {
    // This reads every pixel, so it belongs to the half that leaves the device free.
    std::call_once(state_->finished, [&] { state_->image->finish(); });
    detail::encode_file(state_->image->host_image(), state_->file, state_->options);
}

void save_image(const ImageBuffer& image, const std::filesystem::path& file, const SaveOptions& options) {
    PendingSave{image, file, options}.write();
}

void check_save_format(const std::filesystem::path& file, const SaveOptions& options) {
    detail::format_for_file(file, {1, 1}, options);
}

}  // namespace clkit

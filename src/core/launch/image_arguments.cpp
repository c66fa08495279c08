#include "core/launch/image_arguments.hpp"

#include "core/launch/argument_check.hpp"
#include "core/runtime/overlap.hpp"

namespace clkit::detail {

void check_image_argument(const Signature& signature, std::span<const Argument> arguments,
                          std::size_t index) {
    const Region& pixels = *arguments[index].region;
    if (pixels.bytes == 0) {
        Slot{signature, index}.refuse("was given an image without pixels");
    }
    // An image that is only read is a snapshot, which other parameters can neither disturb nor see.
    const auto is_snapshot = [&](std::size_t at) {
        return needs_image(signature.parameters[at], arguments[at]) && signature.parameters[at].read_only;
    };
    for (std::size_t other = 0; other < arguments.size() && !is_snapshot(index); ++other) {
        const Region* region = arguments[other].region;
        if (other != index && region != nullptr && overlap(pixels, *region) && !is_snapshot(other)) {
            Slot{signature, std::max(index, other)}.refuse(
                "overlaps parameter '{}', and one of them is an image that may be written. Clone one",
                signature.parameters[std::min(index, other)].name);
        }
    }
}

ImageArguments::ImageArguments(const Signature& signature, std::span<const Argument> arguments)
    : signature_{signature}, images_(arguments.size()) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (!needs_image(signature.parameters[index], arguments[index])) {
            continue;
        }
        const Region& pixels = *arguments[index].region;
        bool is_snapshot = false;
        for (std::size_t other = 0; other < arguments.size(); ++other) {
            const Region* region = arguments[other].region;
            is_snapshot |= other != index && region != nullptr && region->memory == pixels.memory &&
                           may_write(signature.parameters[other], arguments[other]);
        }
        images_[index].emplace(pixels, arguments[index].count, is_snapshot);
    }
}

cl_mem ImageArguments::handle(std::size_t index) const noexcept {
    const std::optional<BoundImage>& image = images_[index];
    return image ? image->handle() : nullptr;
}

void ImageArguments::keep_writes() const {
    for (std::size_t index = 0; index < images_.size(); ++index) {
        const std::optional<BoundImage>& image = images_[index];
        if (image && !signature_.parameters[index].read_only) {
            image->keep_writes();
        }
    }
}

}  // namespace clkit::detail

// The OpenCL images that stand in for ImageBuffers during one launch, where a kernel takes an `image2d_t`.
#pragma once

#include <clkit/core/argument.hpp>

#include "core/driver/signature.hpp"
#include "core/runtime/image_twin.hpp"

#include <optional>
#include <span>
#include <vector>

namespace clkit::detail {

[[nodiscard]] inline bool needs_image(const Parameter& parameter, const Argument& argument) noexcept {
    return parameter.kind == Parameter::Kind::image && argument.region != nullptr;
}

/// @throws ArgumentError if the argument at `index` has no pixels, or is written and also another argument.
void check_image_argument(const Signature& signature, std::span<const Argument> arguments, std::size_t index);

class ImageArguments {
public:
    /// Takes checked arguments, and enqueues the copies that the kernel will read.
    ImageArguments(const Signature& signature, std::span<const Argument> arguments);

    /// Null for an argument that needs no image.
    [[nodiscard]] cl_mem handle(std::size_t index) const noexcept;

    /// Comes after the launch.
    void keep_writes() const;

private:
    const Signature& signature_;
    std::vector<std::optional<BoundImage>> images_;
};

}  // namespace clkit::detail

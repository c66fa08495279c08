// The OpenCL images that stand in for an ImageBuffer during a launch with `image2d_t` parameters.
#pragma once

#include "core/driver/cl_api.hpp"

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace clkit::detail {

struct ShadowImage {
    cl::Image2D image;
    std::size_t width;
    std::size_t height;
};

class ShadowImages {
public:
    /// An RGBA float image that nobody else gets while the pointer lives.
    std::shared_ptr<const ShadowImage> borrow(const cl::Context& context, std::size_t width,
                                              std::size_t height);

    [[nodiscard]] std::size_t bytes() const;
    void clear();

private:
    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<const ShadowImage>> images_;
};

}  // namespace clkit::detail

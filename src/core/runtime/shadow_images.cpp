#include "core/runtime/shadow_images.hpp"

#include "core/driver/status.hpp"

namespace clkit::detail {

std::shared_ptr<const ShadowImage> ShadowImages::borrow(const cl::Context& context, std::size_t width,
                                                        std::size_t height) {
    const std::lock_guard lock{mutex_};
    const auto is_idle = [](const auto& shadow) { return shadow.use_count() == 1; };
    for (const auto& shadow : images_) {
        if (is_idle(shadow) && shadow->width == width && shadow->height == height) {
            return shadow;
        }
    }
    std::erase_if(images_, is_idle);
    cl_int status = CL_SUCCESS;
    const cl::Image2D image{context, CL_MEM_READ_WRITE, {CL_RGBA, CL_FLOAT}, width, height, 0, nullptr,
                            &status};
    check(status, "allocate an image2d_t of {}x{}", width, height);
    return images_.emplace_back(std::make_shared<const ShadowImage>(ShadowImage{image, width, height}));
}

std::size_t ShadowImages::bytes() const {
    const std::lock_guard lock{mutex_};
    std::size_t total = 0;
    for (const auto& shadow : images_) {
        total += shadow->width * shadow->height * sizeof(cl_float4);
    }
    return total;
}

void ShadowImages::clear() {
    const std::lock_guard lock{mutex_};
    images_.clear();
}

}  // namespace clkit::detail

// Copies between a buffer of RGBA floats and an image of them.
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/cl_api.hpp"

#include <cstddef>
#include <optional>

namespace clkit::detail {

class Memory;

struct PixelCopy {
    Memory& buffer;
    std::size_t offset_bytes;
    cl_mem image;
    std::size_t width;
    std::size_t height;
};

/// For one queue, whose command mutex the caller holds.
class PixelCopier {
public:
    enum class Into { image, buffer };

    void enqueue(const Context& context, Into into, const PixelCopy& copy);

private:
    struct Kernels {
        cl::Program program;
        cl::Kernel into_image;
        cl::Kernel into_buffer;
    };

    static Kernels build(const Context& context);

    std::optional<Kernels> kernels_;
};

}  // namespace clkit::detail

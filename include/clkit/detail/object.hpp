#pragma once

#include <clkit/core/buffer_options.hpp>
#include <clkit/core/context.hpp>

#include <memory>

namespace clkit::detail {

/// What a kernel's reads of a texture return: `read_imagef`, `read_imagei` or `read_imageui`.
enum class TexelKind { real, signed_integer, unsigned_integer };

/// A texture or a sampler, as a kernel sees it.
struct Object {
    Context context;
    std::shared_ptr<void> handle;
    unsigned dimensions = 0;  ///< 0 for a sampler.
    Access access = Access::read_write;
    TexelKind texels = TexelKind::real;
};

}  // namespace clkit::detail

// Which of `read_imagef`, `read_imagei`, `read_imageui` and their kin a kernel applies to an image.
#pragma once

#include "core/driver/signature.hpp"
#include "core/source/code_outline.hpp"

#include <cstddef>
#include <string_view>

namespace clkit::detail {

/// The kinds of texture that parameter `index` of `kernel` is sure to be misread or miswritten with. There
/// are none if the image goes where it cannot be followed, or if arguments may switch all its uses off.
TexelKinds unfit_texel_kinds(const CodeOutline& code, std::string_view kernel, std::size_t index);

}  // namespace clkit::detail

// Learning from a program's source which textures its image parameters cannot take.
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/signature.hpp"

#include <span>
#include <string>

namespace clkit::detail {

/// Fills in Parameter::unfit_texels. A program with images and conditionals takes a second, small build.
void resolve_texel_kinds(const Context& context, const std::string& source, const std::string& flags,
                         std::span<Signature> signatures);

}  // namespace clkit::detail

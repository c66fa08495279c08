// The steps that have a spelling in text. One table both parses and describes them.
#pragma once

#include <clkit/image/pixel_chain.hpp>

#include "image/chain/step_syntax.hpp"

#include <span>
#include <string_view>

namespace clkit::detail {

/// A step's values, and how to load the images that it names.
struct StepText : StepArguments {
    const LoadOptions& load;
};

struct SpelledStep {
    StepSyntax syntax;
    std::string_view summary;
    void (*add)(const StepText& text, PixelChain& chain);
};

std::span<const SpelledStep> spelled_steps();

}  // namespace clkit::detail

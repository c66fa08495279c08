// What a chain will make of an image, as far as that is known without its pixels.
#pragma once

#include "image/chain/pass.hpp"

namespace clkit::detail {

struct ChainOutcome {
    Dimensions size;
    Content content;
    bool transposes = false;
};

/// @throws ArgumentError if a step cannot be done at the size that it meets.
ChainOutcome outcome_of(const Context& context, ChainSteps steps, const Dimensions& size, Content content);

}  // namespace clkit::detail

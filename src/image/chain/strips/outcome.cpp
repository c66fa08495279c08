#include "image/chain/strips/outcome.hpp"

#include "image/chain/planner.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// Besides windows and resizes, only the operations that move whole pixels have stages.
bool surely_keeps_opaque(const Operation& operation) {
    return operation.keeps_opaque &&
           (operation.footprint ? operation.footprint->border != Border::zero : !operation.stages.empty());
}

}  // namespace

ChainOutcome outcome_of(const Context& context, ChainSteps steps, const Dimensions& size, Content content) {
    ChainOutcome outcome{size, content};
    for (const std::shared_ptr<const ChainStep>& step : steps) {
        if (const auto* color = std::get_if<ColorStep>(&step->action)) {
            outcome.content = std::max(outcome.content, content_after(*color));
        } else if (const auto* operations_for = std::get_if<ImageStep>(&step->action)) {
            for (const Operation& operation : (*operations_for)(context, outcome.size)) {
                outcome = {operation.size, surely_keeps_opaque(operation) ? outcome.content : Content::any,
                           outcome.transposes != operation.transposes};
            }
        }
    }
    return outcome;
}

}  // namespace clkit::detail

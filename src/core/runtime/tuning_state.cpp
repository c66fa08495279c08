#include "core/runtime/tuning_state.hpp"

#include "core/runtime/context_state.hpp"

namespace clkit::detail {

TuningFile read_tuning_file(const Context& context) {
    const ContextOptions& options = context.options();
    return options.tuning
               ? read_tuning_file(options.tuning_folder, context.device(), capabilities(context).path)
               : TuningFile{};
}

Tuning load_tuning(const Context& context) {
    const TuningFile file = read_tuning_file(context);
    Tuning tuning;
    for (const auto& [name, value] : file.text.settings) {
        if (const std::optional<Numbers> numbers = parse_numbers(value)) {
            tuning.values.emplace(name, *numbers);
        }
    }
    return tuning;
}

Tuning& tuning_of(const Context& context) noexcept {
    return state_of(context).tuning;
}

}  // namespace clkit::detail

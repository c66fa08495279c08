// The settings that a context has read from its tuning file.
#pragma once

#include <clkit/core/context.hpp>

#include "core/format/tuning_file.hpp"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clkit::detail {

/// One call of tuned().
struct Setting {
    std::string name;
    Numbers standard;
    /// The other candidates that the device can run.
    std::vector<Numbers> alternatives;
};

/// A context's stored values. Only the tuner changes them, while no other thread uses the context.
struct Tuning {
    std::map<std::string, Numbers, std::less<>> values;
    /// Hears every call of tuned(), which is how the tuner learns of the settings.
    std::function<void(const Setting&)> listener;
};

/// The file for the context's device and path, as it is on disk now.
TuningFile read_tuning_file(const Context& context);

Tuning load_tuning(const Context& context);
Tuning& tuning_of(const Context& context) noexcept;

}  // namespace clkit::detail

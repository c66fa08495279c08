// Choosing among a setting's candidates. Nothing here touches a device.
#pragma once

#include "core/builtin/tuning.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clkit::tool {

/// Both functions put the candidate into effect, and may throw Error.
struct Judge {
    std::function<bool(const detail::Numbers&)> is_right;
    std::function<double(const detail::Numbers&)> seconds;
};

struct Verdict {
    struct Winner {
        detail::Numbers value;
        double seconds;
    };
    struct Fault {
        detail::Numbers value;
        std::string cause;
    };

    double standard_seconds = 0;
    /// Only a candidate that is right, and clearly faster than the standard.
    std::optional<Winner> winner;
    std::vector<Fault> faults;
};

/// @throws Error if the standard value itself fails.
Verdict hold_contest(const detail::Setting& setting, const Judge& judge);

}  // namespace clkit::tool

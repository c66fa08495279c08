// `clkit tune`: finds and stores the fastest settings for a device.
#pragma once

#include "common/status.hpp"

#include <string>
#include <vector>

namespace clkit::tool {

struct TuneCommand {
    std::string device;
    std::vector<std::string> settings;  ///< None means all.
    std::string size;
    bool show = false;
    bool reset = false;

    [[nodiscard]] Status execute() const;
};

/// All that TuneCommand can measure, with commas.
std::string setting_names();

}  // namespace clkit::tool

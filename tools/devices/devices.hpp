// `clkit devices`: lists the devices, their limits and the paths that they take.
#pragma once

#include "common/status.hpp"

namespace clkit::tool {

struct DevicesCommand {
    bool json = false;

    [[nodiscard]] Status execute() const;
};

}  // namespace clkit::tool

// Working through a list of files on several threads of one device or more.
#pragma once

#include "filter/schedule.hpp"
#include "filter/station.hpp"

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace clkit::tool {

struct BatchOptions {
    /// For each station.
    std::size_t threads = 1;
    /// So many of them start before their station is open.
    std::size_t early_threads = 0;
    /// It shows only if the standard error is a terminal, too.
    bool progress = true;
    Patience patience{};
};

struct BatchOutcome {
    std::size_t failures = 0;
    /// The files that each station has done.
    std::vector<std::size_t> shares;
    /// Some threads are still in a driver. They will save nothing, but may never return.
    bool has_stragglers = false;
};

/// Reports each file once, on the standard output or the standard error, and each station that drops out.
/// @throws Error if the threads cannot start or no station opens. No file is reported then.
BatchOutcome run_batch(const std::vector<std::string>& files,
                       const std::vector<std::shared_ptr<Station>>& stations, const BatchOptions& options);

}  // namespace clkit::tool

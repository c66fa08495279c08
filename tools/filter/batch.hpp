// Working through a list of files on several threads.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace clkit::tool {

struct BatchOptions {
    std::size_t threads = 1;
    /// It shows only if the standard error is a terminal, too.
    bool progress = true;
};

/// Calls `work` for each index below `count`, and prints what it returns to the standard output. If it
/// throws, that goes to the standard error and the rest go on. Returns how many threw.
std::size_t run_batch(std::size_t count, const BatchOptions& options,
                      const std::function<std::string(std::size_t index)>& work);

}  // namespace clkit::tool

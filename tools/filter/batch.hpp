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

/// What it returns goes to the standard output. If it throws, that goes to the standard error and the other
/// files go on. `thread` counts from 0.
using Work = std::function<std::string(std::size_t thread, std::size_t index)>;

/// Calls `work` for each index below `count`, and returns how many threw. `prepare` runs once, while the
/// first calls do. If that throws, so does this, and no file is reported.
std::size_t run_batch(std::size_t count, const BatchOptions& options, const Work& work,
                      const std::function<void()>& prepare);

}  // namespace clkit::tool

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

/// One thread's way to work on a file. What it returns goes to the standard output. If it throws, that goes
/// to the standard error and the other files go on.
using Work = std::function<std::string(std::size_t index)>;

/// Works on each index below `count`, and returns how many threw. Each thread gets its work from `hire`.
/// The calling thread runs `prepare` while the others start. If that throws, so does this, and no file is
/// reported.
std::size_t run_batch(std::size_t count, const BatchOptions& options, const std::function<Work()>& hire,
                      const std::function<void()>& prepare);

}  // namespace clkit::tool

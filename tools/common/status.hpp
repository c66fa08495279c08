// How the tool ends.
#pragma once

#include <stdexcept>

namespace clkit::tool {

enum class Status {
    success = 0,
    failure = 1,  ///< A file, a kernel or the device failed.
    usage = 2,    ///< The command line was refused, and nothing was written.
};

/// Ends the tool with Status::usage.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace clkit::tool

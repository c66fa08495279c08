// `clkit run`: applies a user's kernel to an image.
#pragma once

#include "common/compile.hpp"
#include "common/options.hpp"
#include "common/status.hpp"

#include <string>
#include <vector>

namespace clkit::tool {

struct RunCommand {
    std::string device;
    std::string source;
    std::string kernel;
    std::string input;
    std::string output;
    std::string size;
    std::string local_size;
    bool round_up = false;
    bool is_unchecked = false;
    std::vector<std::string> parameters;
    CompilerOptions compiler;
    FileOptions files;

    [[nodiscard]] Status execute() const;
};

}  // namespace clkit::tool

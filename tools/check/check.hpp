// `clkit check`: compiles a user's files.
#pragma once

#include "common/compile.hpp"
#include "common/status.hpp"

#include <string>
#include <vector>

namespace clkit::tool {

struct CheckCommand {
    std::string device;
    std::vector<std::string> sources;
    CompilerOptions compiler;

    [[nodiscard]] Status execute() const;
};

}  // namespace clkit::tool

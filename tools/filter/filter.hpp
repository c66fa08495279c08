// `clkit filter`: applies a chain of steps to one image file or many.
#pragma once

#include "common/options.hpp"
#include "common/status.hpp"

#include <string>
#include <vector>

namespace clkit::tool {

struct FilterCommand {
    std::string device;
    std::vector<std::string> inputs;
    std::vector<std::string> steps;
    std::string output;
    std::string output_folder;
    std::string format;
    FileOptions files;
    unsigned jobs = 0;  ///< 0 follows the number of cores.
    bool quiet = false;

    [[nodiscard]] Status execute() const;
};

}  // namespace clkit::tool

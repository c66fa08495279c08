// Compares the kernels that the library holds with those that this program has launched.
#pragma once

#include <string>
#include <vector>

namespace test {

struct KernelCoverage {
    /// Each is a file in kernels/ and a name, such as "fill.cl: fill_words".
    std::vector<std::string> launched;
    std::vector<std::string> missed;
};

/// Leaves out the kernels that only NVIDIA's path has. It sees no program that came from the disk cache.
KernelCoverage kernel_coverage();

}  // namespace test

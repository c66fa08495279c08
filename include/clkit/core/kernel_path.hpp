/// @file
/// The families of built-in kernels.
#pragma once

#include <string_view>

namespace clkit {

/// Later releases may add paths.
enum class KernelPath {
    nvidia,    ///< Inline PTX, for NVIDIA's GPUs from Volta on.
    portable,  ///< For any other GPU, with its sub-groups if it has them.
    cpu,       ///< Few work-items, each with a long contiguous run.
};

/// The enumerator's name, such as "portable".
[[nodiscard]] std::string_view to_string(KernelPath path) noexcept;

}  // namespace clkit

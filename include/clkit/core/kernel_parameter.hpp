/// @file
/// What a kernel declares, for programs that learn it only at run time.
#pragma once

#include <cstddef>
#include <string>

namespace clkit {

/// How a parameter is passed. For a pointer, this is its address space.
enum class ParameterKind {
    // Stored programs hold these numbers.
    value = 0,        ///< A number, a vector or a struct.
    global = 1,       ///< A `global` pointer.
    constant = 2,     ///< A `constant` pointer.
    local = 3,        ///< A `local` pointer.
    image = 4,        ///< An `image1d_t`, `image2d_t` or `image3d_t`.
    sampler = 5,      ///< A `sampler_t`.
    unsupported = 6,  ///< A type that clkit cannot bind, such as a pipe.
    unknown = 7,      ///< The driver does not reveal the parameter, as may happen with SPIR-V.
};

/// One parameter of a Kernel. The type of a pointer is that of its elements. Later releases may add members.
struct KernelParameter {
    std::string name;
    ParameterKind kind = ParameterKind::value;
    /// As the driver spells it, without qualifiers and `*`.
    std::string type_name;
    /// The number, vector or image type behind any typedef, such as `float4`. It is empty for other types.
    std::string builtin_type;
    /// 1 for a number, more for a vector, and 0 for other types.
    std::size_t lanes = 0;
    /// The bytes of one value or element. It is 0 for `void`, images, samplers and incomplete types.
    std::size_t size = 0;
    /// Whether it is a `const` or `constant` pointer, or a `read_only` image.
    bool read_only = false;
    /// Such as `global const float* x`.
    std::string declaration;
};

}  // namespace clkit

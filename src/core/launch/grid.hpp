// Turning a Range into the sizes that the driver takes, within the kernel's and the device's limits.
#pragma once

#include <clkit/core/device.hpp>
#include <clkit/core/range.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace clkit::detail {

using Sizes = std::array<std::size_t, 3>;

struct Grid {
    unsigned dimensions = 0;
    Sizes global{};
    Sizes local{};  ///< Zeros when the driver decides.
    Sizes offset{};
    double taps = 0;  ///< See with_taps().

    [[nodiscard]] bool empty() const noexcept { return global[0] == 0 || global[1] == 0 || global[2] == 0; }
    [[nodiscard]] std::size_t group_size() const noexcept { return local[0] * local[1] * local[2]; }
};

/// `required_local` is the kernel's `reqd_work_group_size`, or zeros. @throws ArgumentError that names
/// `kernel`.
Grid resolve_grid(const Range& range, const std::string& kernel, const Sizes& required_local,
                  const Device& device);

}  // namespace clkit::detail

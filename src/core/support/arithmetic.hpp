// Counting whole pieces.
#pragma once

#include <cstddef>

namespace clkit::detail {

constexpr std::size_t divide_rounding_up(std::size_t count, std::size_t divisor) noexcept {
    return count / divisor + (count % divisor != 0 ? 1 : 0);
}

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) noexcept {
    return divide_rounding_up(count, multiple) * multiple;
}

}  // namespace clkit::detail

// Converting a host number to a kernel parameter's type.
#pragma once

#include <clkit/core/argument.hpp>

#include "core/support/text.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <string>

namespace clkit::detail {

/// A scalar of any type, in its first bytes.
struct ScalarBytes {
    alignas(double) std::array<std::byte, sizeof(double)> bytes{};
};

/// Nothing if the value would change by more than rounding to a floating-point type.
std::optional<ScalarBytes> convert(const Number& number, Scalar target) noexcept;

std::string to_text(const Number& number);

}  // namespace clkit::detail

// Checking one argument against one kernel parameter.
#pragma once

#include <clkit/core/argument.hpp>

#include "core/driver/signature.hpp"
#include "core/launch/number_conversion.hpp"

#include <fmt/format.h>

namespace clkit::detail {

/// One parameter of one kernel.
struct Slot {
    const Signature& signature;
    std::size_t index;

    [[nodiscard]] const Parameter& parameter() const noexcept { return signature.parameters[index]; }

    /// Throws an ArgumentError that names the kernel and the parameter.
    template <class... Values>
    [[noreturn]] void refuse(fmt::format_string<const Values&...> reason, const Values&... values) const {
        throw_refusal(fmt::format(reason, values...));
    }

private:
    [[noreturn]] void throw_refusal(const std::string& reason) const;
};

[[nodiscard]] inline bool may_write(const Parameter& parameter, const Argument& argument) noexcept {
    return !parameter.read_only && !argument.is_assumed_const;
}

/// Throws unless the parameter accepts the argument. For a number, returns it in the parameter's type.
ScalarBytes check_argument(const Context& context, const Slot& slot, const Argument& argument);

}  // namespace clkit::detail

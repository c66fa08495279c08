// Turning the driver's status codes into exceptions.
#pragma once

#include <clkit/core/error.hpp>

#include "core/driver/fork.hpp"

#include <fmt/format.h>

#include <string>

namespace clkit::detail {

/// Such as "CL_OUT_OF_RESOURCES (-5)".
std::string status_name(cl_int status);

/// "Cannot <action>: <status>", and its likely cause.
Error status_error(cl_int status, std::string_view action);

/// Whether the driver ran out of something, which says nothing about what it was asked.
constexpr bool is_exhaustion(cl_int status) noexcept {
    return status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES;
}

/// Throws the status_error(). The message is only built on failure.
template <class... Values>
void check(cl_int status, fmt::format_string<const Values&...> action, const Values&... values) {
    if (status != CL_SUCCESS) [[unlikely]] {
        throw status_error(status, fmt::format(action, values...));
    }
}

/// For a call that a driver may decline.
inline void check_not_exhausted(cl_int status, std::string_view action) {
    check(is_exhaustion(status) ? status : CL_SUCCESS, "{}", action);
}

/// One property of a handle from the C++ bindings.
template <cl_uint property, class Object>
auto query(const Object& object) {
    require_not_forked();
    cl_int status = CL_SUCCESS;
    auto value = object.template getInfo<property>(&status);
    check(status, "query OpenCL property {}", property);
    return value;
}

}  // namespace clkit::detail

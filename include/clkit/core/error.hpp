/// @file
/// The exceptions that clkit throws.
#pragma once

#include <clkit/core/diagnostic.hpp>
#include <clkit/detail/opencl.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clkit {

/// The base of every clkit exception. The objects involved stay usable after one is thrown.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message, cl_int code = CL_SUCCESS)
        : std::runtime_error{message}, code_{code} {}

    /// The driver's status code, or `CL_SUCCESS` when clkit itself found the fault.
    [[nodiscard]] cl_int code() const noexcept { return code_; }

private:
    cl_int code_;
};

/// A program could not be read or compiled. `what()` ends with the compiler's log.
class BuildError : public Error {
public:
    explicit BuildError(const std::string& summary, const std::string& log = {}, cl_int code = CL_SUCCESS)
        : Error{log.empty() ? summary : summary + ":\n" + log, code}, log_size_{log.size()} {}

    /// The compiler's log alone, valid for as long as this exception.
    [[nodiscard]] std::string_view log() const noexcept {
        const std::string_view message = what();
        return message.substr(message.size() - log_size_);
    }

    /// The messages in log(), in its order. It is empty if the log has none that names a severity.
    [[nodiscard]] std::vector<Diagnostic> diagnostics() const;

private:
    std::size_t log_size_;
};

/// A call was refused because of what was passed to it. Nothing was enqueued or changed.
class ArgumentError : public Error {
public:
    using Error::Error;
};

/// An image file could not be loaded or saved.
class ImageError : public Error {
public:
    using Error::Error;
};

}  // namespace clkit

/// @file
/// Building OpenCL C at run time.
#pragma once

#include <clkit/core/build_options.hpp>
#include <clkit/core/context.hpp>
#include <clkit/core/diagnostic.hpp>
#include <clkit/core/embedded_file.hpp>
#include <clkit/core/kernel.hpp>

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit {

namespace detail {
struct ProgramState;
}

/// OpenCL C, compiled for a context's device. It is cheap to copy, and threads may share it.
class Program {
public:
    /// @throws BuildError with the compiler's log, in which this text is named `<source>`.
    Program(const Context& context, std::string_view source, const BuildOptions& options = {});

    /// @throws BuildError if the file cannot be read or compiled.
    [[nodiscard]] static Program from_file(const Context& context, const std::filesystem::path& file,
                                           const BuildOptions& options = {});

    /// Builds the file `name` of `files`, whose includes find the others.
    /// @throws BuildError if there is no such file or it cannot be compiled.
    [[nodiscard]] static Program from_embedded(const Context& context, EmbeddedFiles files,
                                               std::string_view name, const BuildOptions& options = {});

    /// Loads what binary() returned. @throws BuildError if it is damaged, or is for another device or driver.
    [[nodiscard]] static Program from_binary(const Context& context, std::span<const std::byte> binary);

    /// Builds a SPIR-V module, on a device with DeviceFeatures::spirv. `options` may hold only flags.
    [[nodiscard]] static Program from_spirv(const Context& context, std::span<const std::byte> module,
                                            const BuildOptions& options = {});

    /// Shares the application's built program, and takes a reference of its own.
    [[nodiscard]] static Program from_handle(const Context& context, cl_program program);

    /// The driver's binary with the kernels' signatures and a checksum, for from_binary().
    [[nodiscard]] std::vector<std::byte> binary() const;

    /// A new Kernel, with no arguments set. @throws ArgumentError that lists the kernels if none has this
    /// name.
    [[nodiscard]] Kernel kernel(std::string_view name) const;

    /// In alphabetical order.
    [[nodiscard]] std::vector<std::string> kernel_names() const;

    /// The compiler's warnings.
    [[nodiscard]] const std::string& build_log() const noexcept;
    /// The messages in build_log(), in its order.
    [[nodiscard]] std::vector<Diagnostic> diagnostics() const;

    [[nodiscard]] const Context& context() const noexcept { return context_; }
    [[nodiscard]] cl_program handle() const noexcept;

private:
    friend detail::Internals;
    Program(const Context& context, const detail::Shared<const detail::ProgramState>& state)
        : context_{context}, state_{state} {}

    Context context_;
    detail::Shared<const detail::ProgramState> state_;
};

}  // namespace clkit

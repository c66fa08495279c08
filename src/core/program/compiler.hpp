// The driver's ways of making a program.
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/cl_api.hpp"
#include "core/source/expanded_source.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace clkit::detail {

/// The flag that makes a driver keep its kernels' signatures.
constexpr std::string_view argument_info_flag = "-cl-kernel-arg-info";

// These only create the program, which build() must follow.
cl::Program create_from_source(const Context& context, const std::string& source);
cl::Program create_from_binary(const Context& context, std::string_view binary);
cl::Program create_from_spirv(const Context& context, std::span<const std::byte> module);

/// Returns the driver's status. @throws Error if the device is lost, after which `program` may be null.
cl_int try_build(const Context& context, cl::Program& program, const std::string& flags);

/// Returns the log, with the files and lines of `source`. @throws BuildError that names `name`.
std::string build(const Context& context, cl::Program& program, const std::string& flags,
                  std::string_view name, const ExpandedSource& source = {});

struct BitcodeBuild {
    std::string log;
    std::string bitcode;  ///< Stands in for the program's binary.
    cl::Program program;
};

/// A whole build, for a driver with quirks::compiles_kernels_for_binaries(). Without a result, the program
/// has yet to be built in the usual way. @throws BuildError as build() does.
std::optional<BitcodeBuild> build_through_bitcode(const Context& context, const ExpandedSource& source,
                                                  const std::string& flags, std::string_view name);

std::string build_log(const Context& context, const cl::Program& program);
/// What create_from_binary() takes.
std::string stored_binary(const Context& context, const cl::Program& program);
/// Empty unless that is a program's source: see quirks::hides_required_group_size().
std::string_view source_in_binary(std::string_view binary);

}  // namespace clkit::detail

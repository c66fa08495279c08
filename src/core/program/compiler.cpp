#include "core/program/compiler.hpp"

#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/runtime/context_state.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace clkit::detail {
namespace {

/// Starts a stored binary that is a program's source.
constexpr std::string_view stored_source_mark = "clkitsrc";

void check_spirv(const Device& device, std::span<const std::byte> module) {
    constexpr std::uint32_t magic = 0x07230203;
    constexpr std::size_t header_words = 5;
    std::uint32_t first_word = 0;
    if (module.size() >= header_words * sizeof magic && module.size() % sizeof magic == 0) {
        std::memcpy(&first_word, module.data(), sizeof first_word);
    }
    if (first_word != magic) {
        throw BuildError{
            fmt::format("Cannot build from SPIR-V: these {} bytes are not a SPIR-V module", module.size())};
    }
    if (!device.features().spirv) {
        throw BuildError{fmt::format(
            "Cannot build from SPIR-V: {} lacks cl_khr_il_program. Build from OpenCL C", device.name())};
    }
}

/// The log of a build that ended with `status`. @throws BuildError unless that is a success.
std::string checked_log(const Context& context, const cl::Program& program, cl_int status,
                        const std::string& flags, std::string_view name, const ExpandedSource& source) {
    std::string log =
        source.locate(build_log(context, program), quirks::unmapped_source_name(context.device()));
    if (status != CL_SUCCESS) {
        throw BuildError{
            fmt::format("Cannot build {} for {}{}{}", name, context.device().name(),
                        flags.empty() || flags == argument_info_flag ? "" : " with the flags " + flags,
                        status == CL_BUILD_PROGRAM_FAILURE ? "" : ", " + status_name(status)),
            log, status};
    }
    return log;
}

/// PoCL's binary is an archive of files, each behind its name and its 32-bit size. Empty if none is bitcode.
std::string_view bitcode_in(std::string_view binary) {
    constexpr std::string_view file_name = "/program.bc";
    constexpr std::string_view magic = "BC\xC0\xDE";
    std::uint32_t size = 0;
    const std::size_t found = binary.find(file_name);
    if (found != std::string_view::npos && binary.size() - found >= file_name.size() + sizeof size) {
        binary.remove_prefix(found + file_name.size());
        std::memcpy(&size, binary.data(), sizeof size);
        binary.remove_prefix(sizeof size);
    }
    return binary.substr(0, size <= binary.size() && binary.starts_with(magic) ? size : 0);
}

std::string driver_binary(const Context& context, const cl::Program& program) {
    require_not_forked();
    // An application's program may have been built for several devices.
    const std::vector<cl::Device> devices = query<CL_PROGRAM_DEVICES>(program);
    const auto own = std::ranges::find(devices, context.device().handle(), &cl::Device::get);
    const std::vector<unsigned char> binary = query<CL_PROGRAM_BINARIES>(program).at(own - devices.begin());
    if (binary.empty()) {
        throw Error{
            fmt::format("The driver of {} gives no binary for this program", context.device().name())};
    }
    return {binary.begin(), binary.end()};
}

}  // namespace

cl::Program create_from_source(const Context& context, const std::string& source) {
    require_not_forked();
    cl_int status = CL_SUCCESS;
    cl::Program program{state_of(context).context, source, false, &status};
    check(status, "create a program");
    return program;
}

cl::Program create_from_binary(const Context& context, std::string_view binary) {
    if (const std::string_view source = source_in_binary(binary); !source.empty()) {
        return create_from_source(context, std::string{source});
    }
    require_not_forked();
    cl_device_id device = context.device().handle();
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    cl_int status = CL_SUCCESS;
    cl::Program program{
        clCreateProgramWithBinary(context.handle(), 1, &device, &size, &bytes, nullptr, &status), false};
    check(status, "create a program from a binary");
    return program;
}

cl::Program create_from_spirv(const Context& context, std::span<const std::byte> module) {
    require_not_forked();
    check_spirv(context.device(), module);
    // Through the extension, because an OpenCL 1.2 loader has no such function to link to.
    const auto create =
        reinterpret_cast<clCreateProgramWithILKHR_fn>(clGetExtensionFunctionAddressForPlatform(
            query<CL_DEVICE_PLATFORM>(cl::Device{context.device().handle(), true}),
            "clCreateProgramWithILKHR"));
    cl_int status = CL_INVALID_OPERATION;
    cl::Program program{
        create != nullptr ? create(context.handle(), module.data(), module.size(), &status) : nullptr, false};
    if (status != CL_SUCCESS) {
        throw BuildError{
            "Cannot build from SPIR-V: the driver refused the module with " + status_name(status),
            {},
            status};
    }
    return program;
}

cl_int try_build(const Context& context, cl::Program& program, const std::string& flags) {
    const std::optional<cl_int> status = state_of(context).watch->connection().run(
        [handle = program(), device = context.device().handle(), flags] {
            return clBuildProgram(handle, 1, &device, flags.c_str(), nullptr, nullptr);
        });
    if (!status) {
        // Releasing it would wait for the build.
        program() = nullptr;
    }
    if (!status || *status == CL_DEVICE_NOT_AVAILABLE) {
        throw status_error(CL_DEVICE_NOT_AVAILABLE, "build a program");
    }
    return *status;
}

std::string build(const Context& context, cl::Program& program, const std::string& flags,
                  std::string_view name, const ExpandedSource& source) {
    const cl_int status = try_build(context, program, flags);
    return checked_log(context, program, status, flags, name, source);
}

std::optional<BitcodeBuild> build_through_bitcode(const Context& context, const ExpandedSource& source,
                                                  const std::string& flags, std::string_view name) {
    if (!quirks::compiles_kernels_for_binaries(context.device())) {
        return std::nullopt;
    }
    const cl::Program object = create_from_source(context, source.text());
    cl_device_id device = context.device().handle();
    const cl_int status =
        clCompileProgram(object(), 1, &device, flags.c_str(), 0, nullptr, nullptr, nullptr, nullptr);
    const bool is_faulty = status == CL_COMPILE_PROGRAM_FAILURE || status == CL_BUILD_PROGRAM_FAILURE;
    if (status != CL_SUCCESS && !is_faulty) {
        return std::nullopt;
    }
    BitcodeBuild result{.log = checked_log(context, object, is_faulty ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS,
                                           flags, name, source)};
    try {
        result.bitcode = bitcode_in(driver_binary(context, object));
        result.program = create_from_binary(context, result.bitcode);
        build(context, result.program, flags, name);
        return result;
    } catch (const Error&) {
        // If the program is at fault, such as by calling a function that it lacks, the usual build says so.
        return std::nullopt;
    }
}

std::string build_log(const Context& context, const cl::Program& program) {
    std::string log;
    check_not_exhausted(
        program.getBuildInfo(cl::Device{context.device().handle(), true}, CL_PROGRAM_BUILD_LOG, &log),
        "read a build's log");
    std::istringstream lines{log};
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
        kept += line.find(quirks::idle_warning) == std::string::npos ? line + '\n' : "";
    }
    return std::string{trimmed(kept)};
}

std::string stored_binary(const Context& context, const cl::Program& program) {
    if (quirks::hides_required_group_size(context.device())) {
        if (const std::string source = query<CL_PROGRAM_SOURCE>(program); !trimmed(source).empty()) {
            return std::string{stored_source_mark} + source;
        }
    }
    return driver_binary(context, program);
}

std::string_view source_in_binary(std::string_view binary) {
    return binary.starts_with(stored_source_mark) ? binary.substr(stored_source_mark.size()) : "";
}

}  // namespace clkit::detail

// Building a program with an offline compiler, and learning its kernels from the LLVM assembly.
#pragma once

#include <CL/cl.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace mock {

struct Parameter {
    std::string name;
    std::string type;
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
};

struct KernelInfo {
    std::string name;
    std::vector<Parameter> parameters;
    std::array<std::size_t, 3> required_local{};
};

struct Build {
    bool succeeded = false;
    std::string log;
    std::vector<KernelInfo> kernels;
};

/// Writes STEM.cl and STEM.flags, and runs `compiler CARD STEM`, which must leave STEM.ll.
Build compile(const std::string& compiler, const std::string& card, const std::filesystem::path& stem,
              const std::string& source, const std::string& flags);

}  // namespace mock

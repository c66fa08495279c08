#include "core/driver/signature.hpp"

#include "core/driver/cl_api.hpp"
#include "core/driver/status.hpp"
#include "core/driver/type_names.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace clkit::detail {
namespace {

using Kind = Parameter::Kind;

template <cl_kernel_arg_info property>
auto query_argument(const cl::Kernel& kernel, cl_uint index) {
    cl_int status = CL_SUCCESS;
    auto value = kernel.getArgInfo<property>(index, &status);
    check(status, "query a kernel's parameter {}", index);
    return value;
}

unsigned dimensions_of(std::string_view type_name) noexcept {
    unsigned dimensions = 0;
    for (const std::string_view image : {"image1d_t", "image2d_t", "image3d_t"}) {
        ++dimensions;
        if (type_name.ends_with(image)) {
            return dimensions;
        }
    }
    return 0;
}

/// For a typedef, this is what its name suggests, until the type probe has looked behind it.
Kind kind_of(const cl::Kernel& kernel, cl_uint index, std::string_view type_name, bool is_pointer) {
    const cl_kernel_arg_address_qualifier space =
        query_argument<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(kernel, index);
    if (!is_pointer &&
        query_argument<CL_KERNEL_ARG_ACCESS_QUALIFIER>(kernel, index) != CL_KERNEL_ARG_ACCESS_NONE &&
        (space == CL_KERNEL_ARG_ADDRESS_GLOBAL || type_name.find("image") != std::string_view::npos)) {
        return dimensions_of(type_name) != 0 ? Kind::image : Kind::unsupported;
    }
    constexpr cl_kernel_arg_type_qualifier pipe = 1 << 3;  // From OpenCL 2.0 on, named by its packets' type.
    if ((query_argument<CL_KERNEL_ARG_TYPE_QUALIFIER>(kernel, index) & pipe) != 0) {
        return Kind::unsupported;
    }
    if (type_name == "sampler_t" || type_name == "queue_t") {
        return type_name == "sampler_t" ? Kind::sampler : Kind::unsupported;
    }
    switch (space) {
        case CL_KERNEL_ARG_ADDRESS_GLOBAL: return Kind::global;
        case CL_KERNEL_ARG_ADDRESS_CONSTANT: return Kind::constant;
        case CL_KERNEL_ARG_ADDRESS_LOCAL: return Kind::local;
        default: return Kind::value;
    }
}

/// For SPIR-V, a driver may know some properties of a parameter and not others.
bool is_described(const cl::Kernel& kernel, cl_uint index) {
    constexpr std::array<cl_kernel_arg_info, 5> properties{
        CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_ARG_TYPE_QUALIFIER,
        CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_ACCESS_QUALIFIER};
    return std::ranges::none_of(properties, [&](cl_kernel_arg_info property) {
        std::size_t size = 0;
        const cl_int status = clGetKernelArgInfo(kernel(), index, property, 0, nullptr, &size);
        check_not_exhausted(status, "query a kernel's parameters");
        return status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    });
}

Parameter query_parameter(const cl::Kernel& kernel, cl_uint index) {
    Parameter parameter;
    if (!is_described(kernel, index)) {
        parameter.type_name = "unknown";
        parameter.kind = Kind::unknown;
        return parameter;
    }
    parameter.name = trimmed(query_argument<CL_KERNEL_ARG_NAME>(kernel, index));
    const std::string spelling = query_argument<CL_KERNEL_ARG_TYPE_NAME>(kernel, index);
    parameter.type_name = trimmed(std::string_view{spelling}.substr(0, spelling.rfind('*')));
    parameter.kind = kind_of(kernel, index, parameter.type_name, spelling.find('*') != std::string::npos);
    parameter.type = parse_type(parameter.type_name);
    parameter.read_only =
        parameter.kind == Kind::image || parameter.kind == Kind::unsupported
            ? query_argument<CL_KERNEL_ARG_ACCESS_QUALIFIER>(kernel, index) == CL_KERNEL_ARG_ACCESS_READ_ONLY
            : parameter.kind == Kind::constant ||
                  (query_argument<CL_KERNEL_ARG_TYPE_QUALIFIER>(kernel, index) & CL_KERNEL_ARG_TYPE_CONST) !=
                      0;
    return parameter;
}

bool is_spirv(cl_program program) {
    std::size_t size = 0;
    check_not_exhausted(clGetProgramInfo(program, CL_PROGRAM_IL_KHR, 0, nullptr, &size),
                        "query a program's language");
    return size != 0;
}

}  // namespace

unsigned Parameter::image_dimensions() const noexcept {
    if (kind != Kind::image) {
        return 0;
    }
    return typedef_dimensions != 0 ? typedef_dimensions : dimensions_of(type_name);
}

std::string Parameter::declaration() const {
    switch (kind) {
        case Kind::unknown: return type_name;
        case Kind::global:
            return fmt::format("{}{}* {}", read_only ? "global const " : "global ", type_name, name);
        case Kind::constant: return fmt::format("constant {}* {}", type_name, name);
        case Kind::local: return fmt::format("local {}* {}", type_name, name);
        default: return fmt::format("{} {}", type_name, name);
    }
}

std::string Signature::declaration() const {
    std::vector<std::string> declarations(parameters.size());
    std::ranges::transform(parameters, declarations.begin(), &Parameter::declaration);
    return fmt::format("{}({})", name, fmt::join(declarations, ", "));
}

std::vector<Signature> query_signatures(cl_program program) {
    cl::Program built{program, true};
    std::vector<cl::Kernel> kernels;
    if (query<CL_PROGRAM_NUM_KERNELS>(built) > 0) {
        check(built.createKernels(&kernels), "list a program's kernels");
    }
    const bool ignores_signs = is_spirv(program);
    std::vector<Signature> signatures;
    for (const cl::Kernel& kernel : kernels) {
        Signature& signature = signatures.emplace_back();
        signature.name = trimmed(query<CL_KERNEL_FUNCTION_NAME>(kernel));
        const cl_uint count = query<CL_KERNEL_NUM_ARGS>(kernel);
        for (cl_uint index = 0; index < count; ++index) {
            signature.parameters.emplace_back(query_parameter(kernel, index)).ignores_sign = ignores_signs;
        }
    }
    std::ranges::sort(signatures, {}, &Signature::name);
    return signatures;
}

}  // namespace clkit::detail

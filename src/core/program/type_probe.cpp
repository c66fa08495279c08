#include "core/program/type_probe.hpp"

#include "core/driver/status.hpp"
#include "core/driver/type_names.hpp"
#include "core/program/compiler.hpp"
#include "core/runtime/context_state.hpp"

#include <fmt/format.h>

#include <map>
#include <vector>

namespace clkit::detail {
namespace {

/// What the probe writes for one type.
struct Answer {
    cl_uint size;
    cl_uint builtin_number;  ///< One more than the index into builtin_types(), or 0.
};

bool needs_probe(const Parameter& parameter) {
    return parameter.type.size == 0 && parameter.type_name != "void" &&
           parameter.kind <= Parameter::Kind::local;
}

std::string probe_source(const DeviceFeatures& features, std::span<const std::string> names) {
    std::string source = "\n\n";
    if (features.fp16) {
        source += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
    }
    // A program may redefine a built-in name, as in `#define double float`. The driver names a parameter's
    // type with such macros expanded, and that type must match one built-in name only.
    for (const NamedType& builtin : builtin_types()) {
        source += fmt::format("#undef {}\n", builtin.name);
    }
    source += "#ifdef __clang__\n#define CLKIT_BUILTIN_NUMBER(T) 0";
    std::size_t number = 0;
    for (const NamedType& builtin : builtin_types()) {
        ++number;
        const Scalar scalar = builtin.type.scalar;
        if ((scalar != Scalar::f16 || features.fp16) && (scalar != Scalar::f64 || features.fp64)) {
            source += fmt::format(" + {} * __builtin_types_compatible_p(T, {})", number, builtin.name);
        }
    }
    source += "\n#else\n#define CLKIT_BUILTIN_NUMBER(T) 0\n#endif\n";
    source += "__kernel void clkit_probe(__global uint2* clkit_answers) {\n";
    for (const std::string& name : names) {
        source += fmt::format(
            "*clkit_answers++ = (uint2)((uint)sizeof({}), (uint)(CLKIT_BUILTIN_NUMBER({})));\n", name, name);
    }
    return source + "}\n";
}

/// Empty when the probe does not compile.
std::vector<Answer> run_probe(const Context& context, const std::string& source, const std::string& flags,
                              std::span<const std::string> names) {
    const cl::Context& owner = state_of(context).context;
    const auto require = [](cl_int status) { check(status, "measure a kernel's parameter types"); };
    const cl::Device device{context.device().handle(), true};
    const cl::Program program =
        create_from_source(context, source + probe_source(context.device().features(), names));
    cl_int status = clBuildProgram(program(), 1, &device(), (flags + " -w").c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        return {};
    }
    require(status);

    std::vector<Answer> answers(names.size());
    const std::size_t bytes = answers.size() * sizeof(Answer);
    const cl::Buffer output{owner, CL_MEM_WRITE_ONLY, bytes, nullptr, &status};
    require(status);
    cl::Kernel kernel{program, "clkit_probe", &status};
    require(status);
    require(kernel.setArg(0, output));
    // A queue of its own, so that building never waits for the caller's work.
    const cl::CommandQueue queue{owner, device, 0, &status};
    require(status);
    cl::Event launch;
    require(
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange{1}, cl::NullRange, nullptr, &launch));
    require(launch.wait());
    require(queue.enqueueReadBuffer(output, CL_TRUE, 0, bytes, answers.data()));
    return answers;
}

ElementType to_type(const Answer& answer) {
    // The probe is compiled with the user's source, so its answer is not trusted as an index.
    const std::span<const NamedType> builtins = builtin_types();
    const bool is_builtin = answer.builtin_number >= 1 && answer.builtin_number <= builtins.size();
    return is_builtin ? builtins[answer.builtin_number - 1].type : ElementType{Scalar::none, 1, answer.size};
}

/// One type that cannot be measured fails the whole probe, so the list is halved until that type stands
/// alone.
void measure(const Context& context, const std::string& source, const std::string& flags,
             std::span<const std::string> names, std::map<std::string, ElementType>& types) {
    const std::vector<Answer> answers = run_probe(context, source, flags, names);
    for (std::size_t index = 0; index < answers.size(); ++index) {
        types[names[index]] = to_type(answers[index]);
    }
    if (answers.empty() && names.size() > 1) {
        measure(context, source, flags, names.first(names.size() / 2), types);
        measure(context, source, flags, names.subspan(names.size() / 2), types);
    }
}

}  // namespace

void resolve_named_types(const Context& context, const std::string& source, const std::string& flags,
                         std::span<Signature> signatures) {
    std::vector<Parameter*> unknown;
    std::vector<std::string> names;
    std::map<std::string, ElementType> types;
    for (Signature& signature : signatures) {
        for (Parameter& parameter : signature.parameters) {
            if (needs_probe(parameter)) {
                unknown.push_back(&parameter);
                if (types.try_emplace(parameter.type_name).second) {
                    names.push_back(parameter.type_name);
                }
            }
        }
    }
    if (!names.empty()) {
        measure(context, source, flags, names, types);
    }
    for (Parameter* parameter : unknown) {
        parameter->type = types[parameter->type_name];
    }
}

}  // namespace clkit::detail

#include "core/launch/user_program.hpp"

#include <clkit/core/error.hpp>

#include "core/source/private_arrays.hpp"

namespace clkit::detail {

const Definitions& UserProgram::definitions(const Source& source) {
    return definitions_ ? *definitions_ : definitions_.emplace(source.text, source.flags);
}

KernelSurvey UserProgram::survey(const std::string& kernel) {
    const std::lock_guard lock{mutex_};
    return source_ ? survey_kernel(definitions(*source_), kernel) : KernelSurvey{};
}

std::optional<double> UserProgram::private_bytes(const std::string& kernel) {
    const std::lock_guard lock{mutex_};
    return source_ ? std::optional{private_array_bytes(definitions(*source_), kernel)} : std::nullopt;
}

cl::Program UserProgram::build_entries(const Context& context, const Source& source, EntryKind kind) {
    // A second build would have variables of its own.
    if (may_keep_state(definitions(source))) {
        return {};
    }
    const cl::Program built{source.built, true};
    std::string text = entry_prelude(kind) + source.text;
    for (const Signature& signature : source.signatures) {
        const KernelSurvey found = survey_kernel(definitions(source), signature.name);
        if (can_have_entry(kind, signature, found)) {
            text += entry_source(signature, found,
                                 DriverKernel{built, signature.name, context.device()}.required_local);
        }
    }
    try {
        return source.build(context, text, source.flags);
    } catch (const BuildError& error) {
        // Such as C++ for OpenCL, in which a `void*` does not convert. The kernels still run as they are.
        if (error.code() != CL_BUILD_PROGRAM_FAILURE) {
            throw;
        }
        return {};
    }
}

std::optional<DriverKernel> UserProgram::entry(const Context& context, EntryKind kind,
                                               const Signature& signature) {
    const std::lock_guard lock{mutex_};
    if (!source_ || !can_have_entry(kind, signature, survey_kernel(definitions(*source_), signature.name))) {
        return std::nullopt;
    }
    std::optional<cl::Program>& program = entries_.at(static_cast<std::size_t>(kind));
    if (!program) {
        program = build_entries(context, source_.value(), kind);
    }
    if ((*program)() == nullptr) {
        return std::nullopt;
    }
    return DriverKernel{*program, entry_name(signature.name), context.device()};
}

}  // namespace clkit::detail

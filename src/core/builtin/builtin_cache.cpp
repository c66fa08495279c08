#include "core/builtin/builtin_cache.hpp"

#include <clkit/core/error.hpp>

#include "core/builtin/builtin.hpp"
#include "core/builtin/pending_kernel.hpp"
#include "core/driver/quirks.hpp"
#include "core/launch/kernel_state.hpp"
#include "core/program/device_defines.hpp"
#include "core/program/program_state.hpp"
#include "core/runtime/context_state.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr std::size_t usual_key_length = 256;

SourceFile load_file(std::string_view file) {
    std::optional<SourceFile> source = SourceFile::from_library(file);
    if (!source) {
        throw BuildError{fmt::format("The library was built without kernels/{}", file)};
    }
    return std::move(*source);
}

BuiltinCache& cache_of(const Context& context) {
    return state_of(context).builtins->get<BuiltinCache>();
}

}  // namespace

BuiltinProgram& BuiltinCache::program(std::string_view source, const BuildSpec& spec) {
    std::string key;
    key.reserve(usual_key_length);
    key.append(source).append(spec.flags);
    for (const Define& define : spec.defines) {
        key.append("\n").append(define.name).append(" ").append(define.text);
    }
    const std::lock_guard lock{mutex_};
    return programs_[key];
}

BuiltinProgram& BuiltinCache::program(std::string_view file, const Defines& defines) {
    std::string key;
    key.reserve(usual_key_length);
    key.append(file).push_back('\0');
    defines.identify(key);
    const std::lock_guard lock{mutex_};
    return programs_[key];
}

Kernel BuiltinCache::remembered(const Context& context, const std::string& identity,
                                const std::function<Kernel()>& make) {
    std::unique_lock lock{mutex_};
    if (const auto found = remembered_.find(identity); found != remembered_.end()) {
        return Internals::make<Kernel>(context, found->second);
    }
    lock.unlock();
    Kernel kernel = make();
    lock.lock();
    remembered_.emplace(identity, Internals::state(kernel));
    return kernel;
}

Kernel BuiltinProgram::build_kernel(const Context& context, std::string_view source,
                                    SourceFile (*load)(std::string_view), std::string_view name,
                                    const BuildOptions& options) {
    const std::lock_guard lock{mutex_};
    if (!is_built_) {
        build(context, load(source), options);
        is_built_ = true;
    }
    return kernel(context, name);
}

Kernel BuiltinProgram::kernel(const Context& context, std::string_view name) const {
    const auto found = kernels_.find(name);
    if (found == kernels_.end()) {
        throw BuildError{fmt::format("A program of the library has no kernel '{}'", name)};
    }
    return Internals::make<Kernel>(context, found->second);
}

void BuiltinProgram::build(const Context& context, const SourceFile& source, const BuildOptions& options) {
    const auto state = std::make_shared<const ProgramState>(context, source, options);
    const auto program = Internals::make<Program>(context, state);
    BuiltinTraits traits{.runs_in_parts = state->flags.find(runs_in_parts_flag) != std::string::npos};
    for (const Signature& signature : state->signatures) {
        const Kernel kernel = program.kernel(signature.name);
        kernels_.insert_or_assign(signature.name, Internals::state(kernel));
        if (!quirks::understates_group_limits(context.device())) {
            traits.group_limit = std::clamp<std::size_t>(kernel.max_work_group_size(), 1, traits.group_limit);
        }
    }
    for (const auto& [name, kernel] : kernels_) {
        kernel->builtin = traits;
    }
}

std::size_t group_limit(const Kernel& kernel) noexcept {
    return Internals::state(kernel)->builtin.group_limit;
}

Kernel builtin_kernel(const Context& context, std::string_view file, std::string_view name,
                      const BuildOptions& options) {
    return cache_of(context)
        .program(file, Internals::spec(options))
        .build_kernel(context, file, load_file, name, options);
}

Kernel generated_kernel(const Context& context, std::string_view source, std::string_view name,
                        const BuildOptions& options) {
    return cache_of(context)
        .program(source, Internals::spec(options))
        .build_kernel(context, source, SourceFile::from_generated, name, options);
}

Kernel remembered_kernel(const Context& context, const std::string& identity,
                         const std::function<Kernel()>& make) {
    return cache_of(context).remembered(context, identity, make);
}

bool puts_off_build(const Context& context, std::string_view file, const Defines& defines) {
    return cache_of(context).program(file, defines).is_first_request() &&
           !is_builtin_cached(context, load_file(file), defines.options());
}

PendingKernel::PendingKernel(const Context& context, std::string_view file, std::string_view name,
                             const Defines& defines) {
    BuiltinProgram& program = cache_of(context).program(file, defines);
    if (program.is_built()) {
        built_ = program.kernel(context, name);
    } else if (quirks::builds_one_program_at_a_time(context.device())) {
        built_ = program.build_kernel(context, file, load_file, name, defines.options());
    } else {
        // Where no thread can be started, get() builds.
        building_ = std::async(std::launch::async | std::launch::deferred, &BuiltinProgram::build_kernel,
                               &program, context, file, &load_file, name, defines.options());
    }
}

}  // namespace clkit::detail

#include "core/builtin/builtin_cache.hpp"

#include <clkit/core/error.hpp>

#include "core/builtin/builtin.hpp"
#include "core/program/program_state.hpp"
#include "core/runtime/context_state.hpp"

#include <fmt/format.h>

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

}  // namespace

BuiltinCache::Entry& BuiltinCache::entry_for(std::string_view source, const BuildSpec& spec) {
    std::string key;
    key.reserve(usual_key_length);
    key.append(source).append(spec.flags);
    for (const Define& define : spec.defines) {
        key.append("\n").append(define.name).append(" ").append(define.text);
    }
    const std::lock_guard lock{mutex_};
    return entries_[key];
}

Kernel BuiltinCache::kernel(const Context& context, std::string_view source,
                            SourceFile (*load)(std::string_view), std::string_view name,
                            const BuildOptions& options) {
    Entry& entry = entry_for(source, Internals::spec(options));
    const std::lock_guard lock{entry.mutex};
    if (!entry.program) {
        entry.program = std::make_shared<const ProgramState>(context, load(source), options);
    }
    auto found = entry.kernels.find(name);
    if (found == entry.kernels.end()) {
        const Kernel kernel = Internals::make<Program>(context, entry.program).kernel(name);
        found = entry.kernels.emplace(name, Internals::state(kernel)).first;
    }
    return Internals::make<Kernel>(context, found->second);
}

Kernel builtin_kernel(const Context& context, std::string_view file, std::string_view name,
                      const BuildOptions& options) {
    return state_of(context).builtins->get<BuiltinCache>().kernel(context, file, load_file, name, options);
}

Kernel generated_kernel(const Context& context, std::string_view source, std::string_view name,
                        const BuildOptions& options) {
    return state_of(context).builtins->get<BuiltinCache>().kernel(context, source, SourceFile::from_generated,
                                                                  name, options);
}

}  // namespace clkit::detail

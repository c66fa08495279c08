#include "core/program/program_state.hpp"

#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/launch/overlap_guard.hpp"
#include "core/program/compiler.hpp"
#include "core/program/device_defines.hpp"
#include "core/program/disk_cache.hpp"
#include "core/program/opaque_typedefs.hpp"
#include "core/program/texel_probe.hpp"
#include "core/program/type_probe.hpp"
#include "core/runtime/ownership.hpp"
#include "core/source/includes.hpp"
#include "core/source/source_lines.hpp"
#include "core/support/internals.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

namespace clkit::detail {
namespace {

/// In the source and not as `-D` flags, which drivers split at spaces and quotes in different ways.
void append_defines(const std::vector<Define>& defines, ExpandedSource& output) {
    for (const Define& define : defines) {
        output.append(fmt::format("#define {} {}\n", define.name, define.text));
    }
}

ExpandedSource assemble(const Context& context, const SourceFile& source, const BuildSpec& spec) {
    ExpandedSource expanded;
    expanded.continue_at("<defines>", 1);
    append_defines(device_defines(context), expanded);
    append_defines(spec.defines, expanded);
    expand_includes(source, spec.include_folders, expanded, spec.flags);
    return expanded;
}

bool forces_includes(const std::string& flags) {
    return flags.find("-include") != std::string::npos || flags.find("-imacros") != std::string::npos;
}

/// Empty if the program must not be cached, which includes one whose driver reads files that the key would
/// miss.
std::string cache_key(const Context& context, const ExpandedSource& source, const std::string& flags) {
    if (context.options().cache_bytes == 0 || source.leaves_includes() || forces_includes(flags)) {
        return {};
    }
    const std::string device = device_identity(context.device());
    const std::array<std::string_view, 5> parts{CLKIT_VERSION, signature_revision, device, flags,
                                                source.text()};
    return digest(fmt::to_string(fmt::join(parts, std::string_view{"\0", 1})));
}

std::string flags_for(const Context& context, const ExpandedSource& source, const BuildSpec& spec,
                      bool is_builtin, bool needs_twin) {
    // Some drivers print a count of the warnings, which a user could do nothing about.
    return fmt::format("{}{}{}{}", needs_twin ? "" : argument_info_flag, is_builtin ? " -w" : "",
                       header_flags(context, source, spec.flags), source.flags());
}

bool has_unknown_parameter(const Signature& signature) {
    return !signature.parameters.empty() && signature.parameters.front().kind == Parameter::Kind::unknown;
}

}  // namespace

bool is_builtin_cached(const Context& context, const SourceFile& source, const BuildOptions& options) {
    const BuildSpec& spec = Internals::spec(options);
    const ExpandedSource expanded = assemble(context, source, spec);
    const std::string key = cache_key(context, expanded, flags_for(context, expanded, spec, true, false));
    return !key.empty() && load_cached(context.options(), key);
}

ProgramState::ProgramState(const Context& context, const SourceFile& source, const BuildOptions& options)
    : name{source.name} {
    const BuildSpec& spec = Internals::spec(options);
    const ExpandedSource expanded = assemble(context, source, spec);
    const bool is_builtin = source.origin == SourceFile::Origin::library;
    const bool needs_twin = !is_builtin && quirks::may_break_argument_info(expanded.text());
    flags = flags_for(context, expanded, spec, is_builtin, needs_twin);

    build_cached(context, expanded, [&] {
        if (needs_twin) {
            learn_from_twin(context, expanded.text());
        }
        // Built-in kernels are spared the probe's build.
        if (!is_builtin) {
            resolve_named_types(context, expanded.text(), flags, signatures);
            resolve_texel_kinds(context, expanded.text(), flags, signatures);
            replace_missed_typedefs(context, expanded);
            refuse_missed_typedefs(context, program, signatures);
        }
    });
    if (is_builtin) {
        user_program = nullptr;
    } else if (!expanded.leaves_includes()) {
        keep_source(expanded.text());
    }
}

ProgramState::ProgramState(const Context& context, const ProgramArchive& archive) : name{"<binary>"} {
    if (const std::string device = device_identity(context.device()); archive.device != device) {
        throw BuildError{fmt::format("Cannot load a program binary for {} on {}. Build it from its source",
                                     archive.device, device)};
    }
    restore(context, archive);
    if (const std::string_view source = source_in_binary(archive.binary); !source.empty()) {
        keep_source_if_whole(normalized(source));
    }
}

ProgramState::ProgramState(const Context& context, std::span<const std::byte> spirv,
                           const BuildOptions& options)
    : name{"<SPIR-V>"} {
    const BuildSpec& spec = Internals::spec(options);
    if (!spec.defines.empty() || !spec.include_folders.empty()) {
        throw ArgumentError{
            "SPIR-V is already compiled, so it takes flags but no defines or include folders"};
    }
    flags = fmt::format("{}{}", argument_info_flag, spec.flags);
    program = create_from_spirv(context, spirv);
    log = build(context, program, flags, name);
    signatures = query_signatures(program());
}

ProgramState::ProgramState(const Context& context, cl_program shared)
    : name{"<handle>"}, program{shared, true} {
    require_handle(shared, "program");
    require_same_context(query<CL_PROGRAM_CONTEXT>(program)(), context, "program");
    const cl::Device device{context.device().handle(), true};
    cl_build_status status = CL_BUILD_NONE;
    check_not_exhausted(program.getBuildInfo(device, CL_PROGRAM_BUILD_STATUS, &status),
                        "query a program's build");
    if (status != CL_BUILD_SUCCESS) {
        throw BuildError{
            fmt::format("Cannot use a program that has not been built for {}", context.device().name())};
    }
    std::string options;
    check(program.getBuildInfo(device, CL_PROGRAM_BUILD_OPTIONS, &options), "query a program's flags");
    flags = trimmed(options);
    log = build_log(context, program);
    signatures = query_signatures(program());

    // Few applications ask for argument info.
    std::string text;
    check_not_exhausted(program.getInfo(CL_PROGRAM_SOURCE, &text), "query a program's source");
    if (const std::string source{trimmed(text)}; !source.empty()) {
        learn_from_twin(context, source);
        resolve_named_types(context, source, flags, signatures);
        resolve_texel_kinds(context, source, flags, signatures);
        refuse_missed_typedefs(context, program, signatures);
        keep_source_if_whole(normalized(source));
    }
}

void ProgramState::build_cached(const Context& context, const ExpandedSource& source,
                                const std::function<void()>& learn) {
    const std::string key = cache_key(context, source, flags);
    if (!key.empty() && restore_from_cache(context, key)) {
        return;
    }
    const auto built = key.empty() ? std::nullopt : build_through_bitcode(context, source, flags, name);
    if (built) {
        program = built->program;
        log = built->log;
    } else {
        program = create_from_source(context, source.text());
        log = build(context, program, flags, name, source);
    }
    signatures = query_signatures(program());
    learn();
    if (!key.empty()) {
        // Learning may have put another build in the first one's place.
        store_in_cache(context, key, built && built->program == program ? built->bitcode : "");
    }
}

void ProgramState::keep_source(const std::string& source) {
    const auto build_entries = [](const Context& context, const std::string& text,
                                  const std::string& own_flags) {
        ExpandedSource whole;
        whole.append(text);
        ProgramState entries;
        entries.name = "the entry kernels";
        entries.flags = own_flags + " -w";
        entries.build_cached(context, whole, [] {});
        return entries.program;
    };
    if (!forces_includes(flags)) {
        user_program = std::make_shared<UserProgram>(
            UserProgram::Source{source, flags, program(), signatures, build_entries});
    }
}

void ProgramState::keep_source_if_whole(const std::string& source) {
    if (std::ranges::none_of(split_lines(source),
                             [](const SourceLine& line) { return line.directive.starts_with("include"); })) {
        keep_source(source);
    }
}

void ProgramState::learn_from_twin(const Context& context, const std::string& source) {
    if (std::ranges::none_of(signatures, has_unknown_parameter)) {
        return;
    }
    // See quirks::may_break_argument_info().
    std::string padding;
    for (const Signature& signature : signatures) {
        if (signature.parameters.empty()) {
            padding +=
                fmt::format("#define {}(nothing) {}(int clkit_unused)\n", signature.name, signature.name);
        }
    }
    cl::Program twin = create_from_source(context, padding + source);
    build(context, twin, fmt::format("{} -w {}", argument_info_flag, flags), name);
    const std::vector<Signature> revealed = query_signatures(twin());
    for (std::size_t index = 0; index < signatures.size(); ++index) {
        if (has_unknown_parameter(signatures[index])) {
            signatures[index] = revealed.at(index);
        }
    }
}

void ProgramState::replace_missed_typedefs(const Context& context, const ExpandedSource& source) {
    const std::string text = without_missed_typedefs(context, source.text(), signatures);
    if (text == source.text()) {
        return;
    }
    try {
        cl::Program plain = create_from_source(context, text);
        build(context, plain, flags, name, source);
        program = plain;
    } catch (const BuildError&) {
        // As for a read_write image. The first build stays, and such parameters are refused.
    }
}

ProgramArchive ProgramState::archive(const Context& context) const {
    std::vector<std::shared_ptr<OverlapGuard>> guards;
    std::vector<OverlapGuard::Lock> locks;
    if (quirks::miscounts_loaded_kernels(context.device())) {
        // In the order of the names, so that two such calls cannot deadlock.
        std::set<std::string> names;
        std::ranges::transform(signatures, std::inserter(names, names.end()), &Signature::name);
        for (const std::string& kernel : names) {
            locks.push_back(guards.emplace_back(OverlapGuard::of(kernel))->before_binary());
        }
    }
    return {device_identity(context.device()), {}, flags, log, signatures, stored_binary(context, program)};
}

void ProgramState::restore(const Context& context, const ProgramArchive& archive) {
    program = create_from_binary(context, archive.binary);
    build(context, program, archive.flags, name);
    flags = archive.flags;
    log = archive.log;
    signatures = archive.signatures;
}

bool ProgramState::restore_from_cache(const Context& context, const std::string& key) {
    try {
        const std::optional<std::string> entry = load_cached(context.options(), key);
        const ProgramArchive archive = entry ? unpack(*entry) : ProgramArchive{};
        if (archive.key == key) {
            restore(context, archive);
        }
        return archive.key == key;
    } catch (const Error&) {
        // The entry is damaged, or the driver refuses it. The build that follows replaces it.
        return false;
    }
}

void ProgramState::store_in_cache(const Context& context, const std::string& key,
                                  const std::string& bitcode) const {
    try {
        ProgramArchive entry =
            bitcode.empty()
                ? archive(context)
                : ProgramArchive{device_identity(context.device()), {}, flags, log, signatures, bitcode};
        entry.key = key;
        store_cached(context.options(), key, pack(entry));
    } catch (const Error&) {
        // A driver without binaries has no cache.
    }
}

}  // namespace clkit::detail

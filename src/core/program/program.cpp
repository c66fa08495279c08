#include <clkit/core/program.hpp>

#include <clkit/core/error.hpp>

#include "core/launch/kernel_state.hpp"
#include "core/program/program_state.hpp"
#include "core/source/build_log.hpp"
#include "core/support/internals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clkit {

using detail::ProgramState;
using detail::SourceFile;

Program::Program(const Context& context, std::string_view source, const BuildOptions& options)
    : Program{context,
              std::make_shared<const ProgramState>(context, SourceFile::from_string(source), options)} {}

Program Program::from_file(const Context& context, const std::filesystem::path& file,
                           const BuildOptions& options) {
    return {context, std::make_shared<const ProgramState>(context, SourceFile::from_disk(file), options)};
}

Program Program::from_embedded(const Context& context, EmbeddedFiles files, std::string_view name,
                               const BuildOptions& options) {
    const std::optional<SourceFile> source = SourceFile::from_embedded(files, name);
    if (!source) {
        std::vector<std::string_view> names(files.size());
        std::ranges::transform(files, names.begin(), &EmbeddedFile::name);
        throw BuildError{
            fmt::format("There is no embedded file '{}'. The files are: {}", name, fmt::join(names, ", "))};
    }
    return {context, std::make_shared<const ProgramState>(context, *source, options)};
}

Program Program::from_binary(const Context& context, std::span<const std::byte> binary) {
    detail::ProgramArchive archive;
    try {
        archive = detail::unpack({reinterpret_cast<const char*>(binary.data()), binary.size()});
    } catch (const Error& cause) {
        throw BuildError{fmt::format("Cannot load a program binary: {}", cause.what())};
    }
    return {context, std::make_shared<const ProgramState>(context, archive)};
}

Program Program::from_spirv(const Context& context, std::span<const std::byte> module,
                            const BuildOptions& options) {
    return {context, std::make_shared<const ProgramState>(context, module, options)};
}

Program Program::from_handle(const Context& context, cl_program program) {
    return {context, std::make_shared<const ProgramState>(context, program)};
}

std::vector<std::byte> Program::binary() const {
    const std::string packed = detail::pack(state_->archive(context_));
    const auto bytes = std::as_bytes(std::span{packed});
    return {bytes.begin(), bytes.end()};
}

Kernel Program::kernel(std::string_view name) const {
    const auto found = std::ranges::find(state_->signatures, name, &detail::Signature::name);
    if (found == state_->signatures.end()) {
        throw ArgumentError{
            fmt::format("There is no kernel '{}' in {}. {}", name, state_->name,
                        state_->signatures.empty()
                            ? "It defines no kernels"
                            : "Its kernels are: " + fmt::to_string(fmt::join(kernel_names(), ", ")))};
    }
    return detail::Internals::make<Kernel>(
        context_, std::make_shared<detail::KernelState>(state_->program, context_.device(), *found,
                                                        state_->user_program));
}

std::vector<std::string> Program::kernel_names() const {
    std::vector<std::string> names(state_->signatures.size());
    std::ranges::transform(state_->signatures, names.begin(), &detail::Signature::name);
    return names;
}

const std::string& Program::build_log() const noexcept {
    return state_->log;
}

std::vector<Diagnostic> Program::diagnostics() const {
    return detail::parse_build_log(state_->log);
}

cl_program Program::handle() const noexcept {
    return state_->program();
}

}  // namespace clkit

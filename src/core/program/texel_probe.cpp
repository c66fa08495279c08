#include "core/program/texel_probe.hpp"

#include "core/program/probe_run.hpp"
#include "core/source/active_code.hpp"
#include "core/source/texel_use.hpp"

#include <optional>
#include <vector>

namespace clkit::detail {
namespace {

std::vector<std::string> compiled_tokens(const Context& context, const std::string& source,
                                         const std::string& flags) {
    const std::string text = normalized(source);
    const std::vector<SourceLine> lines = split_lines(text);
    std::vector<std::uint32_t> taken(count_branches(lines));
    if (!taken.empty() &&
        !run_probe(context, branch_probe_source(lines), flags, std::as_writable_bytes(std::span{taken}))) {
        return {};
    }
    return active_code(lines, taken, flags);
}

}  // namespace

void resolve_texel_kinds(const Context& context, const std::string& source, const std::string& flags,
                         std::span<Signature> signatures) {
    std::optional<CodeOutline> code;
    for (Signature& signature : signatures) {
        for (std::size_t index = 0; index < signature.parameters.size(); ++index) {
            if (Parameter& parameter = signature.parameters[index]; parameter.kind == ParameterKind::image) {
                if (!code) {
                    code.emplace(compiled_tokens(context, source, flags));
                }
                parameter.unfit_texels = unfit_texel_kinds(*code, signature.name, index);
            }
        }
    }
}

}  // namespace clkit::detail

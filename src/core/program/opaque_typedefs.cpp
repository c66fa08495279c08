#include "core/program/opaque_typedefs.hpp"

#include "core/driver/quirks.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <vector>

namespace clkit::detail {
namespace {

std::string plain_spelling(const Parameter& parameter) {
    return parameter.kind == ParameterKind::sampler
               ? "sampler_t"
               : fmt::format("{} image{}d_t", parameter.read_only ? "__read_only" : "__write_only",
                             parameter.typedef_dimensions);
}

bool is_missed_typedef(const Context& context, const Parameter& parameter) {
    const bool is_sampler_typedef =
        parameter.kind == ParameterKind::sampler && parameter.type_name != "sampler_t";
    return (is_sampler_typedef || parameter.typedef_dimensions != 0) &&
           quirks::misses_opaque_typedefs(context.device());
}

bool is_declared_at(std::string_view source, std::size_t at, const Parameter& parameter) {
    const std::string_view text = source.substr(at);
    if ((at > 0 && is_identifier_character(source[at - 1])) ||
        leading_identifier(text) != parameter.type_name) {
        return false;
    }
    std::string_view rest = trimmed(text.substr(parameter.type_name.size()));
    if (constexpr std::string_view qualifier = "const"; leading_identifier(rest) == qualifier) {
        rest = trimmed(rest.substr(qualifier.size()));
    }
    return leading_identifier(rest) == parameter.name;
}

}  // namespace

std::string without_missed_typedefs(const Context& context, std::string source,
                                    std::span<const Signature> signatures) {
    for (const Signature& signature : signatures) {
        for (const Parameter& parameter : signature.parameters) {
            if (!is_missed_typedef(context, parameter)) {
                continue;
            }
            const std::string& name = parameter.type_name;
            for (std::size_t at = source.find(name); at != std::string::npos;
                 at = source.find(name, at + 1)) {
                if (is_declared_at(source, at, parameter)) {
                    source.replace(at, name.size(), plain_spelling(parameter));
                }
            }
        }
    }
    return source;
}

void refuse_missed_typedefs(const Context& context, const cl::Program& program,
                            std::span<Signature> signatures) {
    std::vector<Signature> built;
    for (std::size_t kernel = 0; kernel < signatures.size(); ++kernel) {
        std::vector<Parameter>& parameters = signatures[kernel].parameters;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            if (!is_missed_typedef(context, parameters[index])) {
                continue;
            }
            if (built.empty()) {
                built = query_signatures(program());
            }
            if (built.at(kernel).parameters.at(index).type_name == parameters[index].type_name) {
                parameters[index].kind = ParameterKind::unsupported;
            }
        }
    }
}

}  // namespace clkit::detail

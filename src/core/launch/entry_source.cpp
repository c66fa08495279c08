#include "core/launch/entry_source.hpp"

#include "core/source/macro_expansion.hpp"
#include "core/source/source_file.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <limits>
#include <vector>

namespace clkit::detail {
namespace {

constexpr unsigned dimension_bits = 2;
constexpr unsigned padding_bits = 10;

/// What OpenCL 1.2 promises for all of a kernel's arguments together.
constexpr std::size_t max_parameter_bytes = 1024;

/// The driver names types with their macros expanded, and the program may define those names later.
std::string undefining(std::string_view names) {
    std::string lines;
    for (const MacroToken& token : macro_tokens(names)) {
        lines += is_identifier(token.text) ? fmt::format("#undef {}\n", token.text) : "";
    }
    return lines;
}

/// A `void*` converts to any pointer, so most pointers need no type that might be hard to spell. The driver
/// aligns local memory by its type, though.
std::string entry_parameter_type(const Parameter& parameter) {
    switch (parameter.kind) {
        case Parameter::Kind::global: return parameter.read_only ? "__global const char*" : "__global char*";
        case Parameter::Kind::constant: return "__constant void*";
        case Parameter::Kind::local: return fmt::format("__local {}*", parameter.type_name);
        case Parameter::Kind::image:
            return fmt::format("{} image{}d_t", parameter.read_only ? "__read_only" : "__write_only",
                               parameter.image_dimensions());
        case Parameter::Kind::sampler: return "sampler_t";
        default: return parameter.type_name;
    }
}

}  // namespace

std::string entry_name(const std::string& kernel) {
    return "clkit_entry_" + kernel;
}

std::string entry_prelude(EntryKind kind) {
    if (kind == EntryKind::shifted) {
        return "#define clkit_is_padding() false\n";
    }
    return fmt::format(
        "#define CLKIT_PADDED_AXIS {}\n#define CLKIT_DIMENSION_BITS {}\n#define CLKIT_PADDING_BITS {}\n{}",
        static_cast<unsigned>(kind), dimension_bits, padding_bits,
        SourceFile::from_library("launch/padded.cl").value_or(SourceFile{}).text);
}

bool can_have_entry(EntryKind kind, const Signature& signature, const KernelSurvey& survey) {
    std::size_t bytes = 0;
    for (const Parameter& parameter : signature.parameters) {
        if (parameter.kind == Parameter::Kind::unknown || parameter.kind == Parameter::Kind::unsupported) {
            return false;
        }
        bytes += parameter.kind == Parameter::Kind::value ? parameter.type.size : sizeof(cl_mem);
        bytes += parameter.kind == Parameter::Kind::global ? sizeof(cl_ulong) : 0;
    }
    return bytes <= max_parameter_bytes && !survey.has_hidden_declaration &&
           (kind == EntryKind::shifted || !survey.cooperates);
}

std::string entry_source(const Signature& signature, const KernelSurvey& survey,
                         const Sizes& required_local) {
    std::string names = signature.name;
    std::vector<std::string> parameters;
    std::vector<std::string> shifts;
    std::vector<std::string> arguments;
    for (const Parameter& parameter : signature.parameters) {
        const std::string name = fmt::format("clkit_{}", parameters.size());
        const std::string type = entry_parameter_type(parameter);
        parameters.push_back(fmt::format("{} {}", type, name));
        if (parameter.kind == Parameter::Kind::global) {
            shifts.push_back(fmt::format("ulong {}_shift", name));
            arguments.push_back(fmt::format("(__global void*)({0} + {0}_shift)", name));
        } else {
            arguments.push_back(name);
        }
        if (parameter.kind == Parameter::Kind::value || parameter.kind == Parameter::Kind::local) {
            names += ' ' + parameter.type_name;
        }
    }
    parameters.insert(parameters.end(), shifts.begin(), shifts.end());
    return fmt::format(
        "\n{}{} {} void {}({}) {{\n    if (!clkit_is_padding()) {{\n        {}({});\n    }}\n}}\n",
        undefining(names), survey.is_warp_kernel ? "CLKIT_WARP_KERNEL" : "__kernel",
        required_local != Sizes{}
            ? fmt::format("__attribute__((reqd_work_group_size({})))", fmt::join(required_local, ", "))
            : "",
        entry_name(signature.name), fmt::join(parameters, ", "), signature.name, fmt::join(arguments, ", "));
}

std::optional<Grid> padded_grid(const Grid& exact, const Sizes& local, unsigned axis) {
    // NVIDIA's offsets are signed and have 32 bits.
    constexpr std::size_t max_z = std::numeric_limits<std::int32_t>::max();
    constexpr unsigned field_bits = dimension_bits + padding_bits;
    const std::size_t padding = (local[axis] - exact.global[axis] % local[axis]) % local[axis];
    Grid padded{3, exact.global, local, exact.offset};
    padded.global[axis] += padding;
    padded.offset[2] = (exact.offset[2] << field_bits) | (padding << dimension_bits) | exact.dimensions;
    const bool fits = padding >> padding_bits == 0 && exact.offset[2] <= max_z >> field_bits &&
                      padded.global[2] <= max_z - padded.offset[2] &&
                      padded.offset[axis] <= std::numeric_limits<std::size_t>::max() - padded.global[axis];
    return fits ? std::optional{padded} : std::nullopt;
}

}  // namespace clkit::detail

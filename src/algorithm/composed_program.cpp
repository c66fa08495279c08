#include "algorithm/composed_program.hpp"

#include "algorithm/inputs.hpp"
#include "algorithm/name_clashes.hpp"
#include "core/builtin/program_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace clkit::detail {
namespace {

/// Returns a name for the type that no name of the library's kernels can hide. A type that the user has named
/// becomes `alias`, and fails to build unless it has the host's size.
std::string declare_type(ProgramText& text, const DeclaredType& type, std::string_view alias) {
    if (type.given_name.empty()) {
        return spelling_of(type);
    }
    text.append(
        fmt::format("typedef {0} {1};\n_Static_assert(sizeof({1}) == {2}, \"{0} has {2} bytes on the host, "
                    "but another size in OpenCL C\");\n",
                    type.given_name, alias, type.element.size));
    return std::string{alias};
}

/// The expression becomes a function of `i` and its names, and macros connect that with a kernel.
void append_formula(ProgramText& text, std::string_view input, const Formula& formula) {
    std::vector<std::string> variables{"const long i"};
    std::vector<std::string> values{"(first) + (index)"};
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    std::string buffers;
    for (const BoundName& argument : formula.arguments) {
        const std::string name = fmt::format("{}_{}", input, parameters.size());
        const std::string type = declare_type(text, argument.type, fmt::format("clkit_{}_type", name));
        variables.push_back(fmt::format("const {} {}", type, argument.name));
        if (std::holds_alternative<Elements>(argument.contents)) {
            parameters.push_back(fmt::format("BUFFER_PARAMETERS({})", name));
            arguments.push_back(fmt::format("BUFFER_ARGUMENTS({})", name));
            values.push_back(fmt::format("element({}, {}, first, index)", type, name));
            buffers += fmt::format(" visit({}, {}, first, count)", type, name);
        } else {
            parameters.push_back(fmt::format("{} {}", type, name));
            arguments.push_back(name);
            values.push_back(name);
        }
    }
    if (parameters.empty()) {
        // A macro cannot take away the comma that follows it.
        parameters.push_back(fmt::format("uint {}_placeholder", input));
        arguments.emplace_back("0");
    }
    const std::string type = declare_type(text, formula.type, fmt::format("clkit_{}_type", input));
    text.append(fmt::format("CLKIT_INLINE {} clkit_evaluate_{}({}) {{ return (", type, input,
                            fmt::join(variables, ", ")));
    text.append_expression(formula.text);
    text.append(fmt::format(
        "); }}\n#define {0}_type {1}\n#define {0}_parameters {2}\n#define {0}_arguments {3}\n"
        "#define {0}_read(element, first, index) clkit_evaluate_{0}({4})\n#define {0}_buffers(visit, "
        "first, count){5}\n",
        input, type, fmt::join(parameters, ", "), fmt::join(arguments, ", "), fmt::join(values, ", "),
        buffers));
}

void append_monoid(ProgramText& text, const Monoid& monoid) {
    const std::string type = declare_type(text, monoid.type, "clkit_operand_type");
    text.append(fmt::format("CLKIT_INLINE {0} clkit_operator(const {0} a, const {0} b) {{ return (", type));
    text.append_expression(monoid.text, "operator");
    text.append(
        fmt::format("); }}\n#define clkit_operand {0}\nCLKIT_INLINE {0} clkit_identity(void) {{\n"
                    "union {{ uchar bytes[{1}]; {0} value; }} _identity;\n",
                    type, monoid.identity.size()));
    // rusticl's compiler crashes on a union with a constant initialiser.
    for (std::size_t at = 0; at < monoid.identity.size(); ++at) {
        text.append(
            fmt::format("_identity.bytes[{}] = {};\n", at, std::to_integer<int>(monoid.identity[at])));
    }
    text.append("return _identity.value; }\n");
}

/// Each text follows its length, so that no two lists of parts give the same bytes.
struct Identity {
    void add(std::size_t number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); }
    void add(std::string_view text) {
        add(text.size());
        bytes.append(text);
    }
    void add(const DeclaredType& type) {
        add_all(type.given_name, static_cast<std::size_t>(type.element.scalar), type.element.size);
    }
    template <class... Parts>
    void add_all(const Parts&... parts) {
        (add(parts), ...);
    }

    std::string bytes;
};

}  // namespace

ComposedProgram& ComposedProgram::read(std::string_view name, const Input& input,
                                       std::string_view buffer_type) {
    inputs_.push_back({name, &input, std::string{buffer_type}});
    return *this;
}

ComposedProgram& ComposedProgram::combine_with(const Monoid& monoid) {
    monoid_ = &monoid;
    return *this;
}

Kernel ComposedProgram::fit(std::string_view name) {
    return fitted_kernel(defines_.tile(), [&](const TileShape& /*own*/) { return kernel(name); });
}

Kernel ComposedProgram::kernel(std::string_view name) const {
    return remembered_kernel(context_, identity().append(name), [&] { return generate(name); });
}

std::string ComposedProgram::identity() const {
    constexpr std::size_t usual_length = 1024;
    Identity identity;
    identity.bytes.reserve(usual_length);
    identity.add(file_);
    defines_.identify(identity.bytes);
    if (monoid_ != nullptr) {
        const std::string_view bytes{reinterpret_cast<const char*>(monoid_->identity.data()),
                                     monoid_->identity.size()};
        identity.add_all("operator", monoid_->text, monoid_->preamble, monoid_->type, bytes);
    }
    for (const Slot& slot : inputs_) {
        if (const Formula* formula = slot.input->formula()) {
            identity.add_all(slot.name, formula->text, formula->preamble, formula->type,
                             formula->arguments.size());
            for (const BoundName& argument : formula->arguments) {
                identity.add_all(argument.name, argument.type, argument.contents.index());
            }
        } else {
            identity.add_all(slot.name, "buffer", slot.buffer_type);
        }
    }
    return std::move(identity.bytes);
}

/// The user's text comes first, where none of the library's macros can reach it.
Kernel ComposedProgram::generate(std::string_view name) const {
    BuildOptions options = defines_.options();
    const auto is_expression = [](const Slot& slot) { return slot.input->formula() != nullptr; };
    for (const Slot& slot : inputs_) {
        options.define(fmt::format("{}_form", slot.name), is_expression(slot) ? "EXPRESSION" : "BUFFER");
        if (!is_expression(slot)) {
            options.define(fmt::format("{}_type", slot.name), slot.buffer_type);
        }
    }
    if (monoid_ == nullptr && std::ranges::none_of(inputs_, is_expression)) {
        return builtin_kernel(context_, file_, name, options);
    }
    std::vector<std::string_view> preambles;
    if (monoid_ != nullptr) {
        preambles.emplace_back(monoid_->preamble);
    }
    for (const Slot& slot : inputs_) {
        if (const Formula* formula = slot.input->formula()) {
            preambles.emplace_back(formula->preamble);
        }
    }
    NameFence fence;
    std::ranges::for_each(preambles, [&](std::string_view preamble) { fence.add(preamble); });
    ProgramText text;
    text.append("#include <clkit/shared.h>\n#include <clkit/random.cl>\n" + fence.opening);
    std::ranges::for_each(preambles, [&](std::string_view preamble) { text.append_preamble(preamble); });
    if (monoid_ != nullptr) {
        append_monoid(text, *monoid_);
    }
    for (const Slot& slot : inputs_) {
        if (const Formula* formula = slot.input->formula()) {
            append_formula(text, slot.name, *formula);
        }
    }
    text.append(fence.closing);
    for (const Define& define : Internals::spec(options).defines) {
        text.append(fmt::format("#define {} {}\n", define.name, define.text));
    }
    text.append(fmt::format("#include \"{}\"\n", file_));
    return text.build(context_, name, BuildOptions{}.flag(Internals::spec(options).flags));
}

void ComposedProgram::add_inputs(LaunchArguments& arguments) const {
    for (const Slot& slot : inputs_) {
        const Formula* formula = slot.input->formula();
        if (formula == nullptr) {
            arguments.add(slot.input->stored());
            continue;
        }
        for (const BoundName& argument : formula->arguments) {
            if (const auto* bytes = std::get_if<std::vector<std::byte>>(&argument.contents)) {
                arguments.add(RawBytes{bytes->data(), bytes->size()});
            } else {
                arguments.add(std::get<Elements>(argument.contents));
            }
        }
        if (formula->arguments.empty()) {
            arguments.add(0U);
        }
    }
}

}  // namespace clkit::detail

#include "core/program/type_probe.hpp"

#include "core/driver/type_names.hpp"
#include "core/program/probe_run.hpp"
#include "core/source/macro_expansion.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

namespace clkit::detail {
namespace {

struct Question {
    std::string type_name;
    /// It is some kind of image or a pipe, which older compilers refuse to measure.
    bool is_opaque;

    friend auto operator<=>(const Question&, const Question&) = default;
};

/// What the probe writes for one type. It is all zeros for a type that cannot be measured.
struct Answer {
    cl_uint size;
    cl_uint builtin_number;  ///< One more than the index into builtin_types(), or 0.
    cl_uint is_sampler;
    cl_uint image_dimensions;
};

constexpr std::array<std::string_view, 3> plain_images{"image1d_t", "image2d_t", "image3d_t"};

/// A typedef of an image includes its access qualifier, and not every compiler has every combination.
constexpr std::string_view opaque_type_tests = R"(
#undef sampler_t
#undef image1d_t
#undef image2d_t
#undef image3d_t
#ifdef __clang__
#define CLKIT_IS(T, U) __builtin_types_compatible_p(T, U)
#else
#define CLKIT_IS(T, U) 0
#endif
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#if defined(cl_khr_3d_image_writes) || defined(__opencl_c_3d_image_writes)
#define CLKIT_IS_WRITTEN_3D CLKIT_IS
#else
#define CLKIT_IS_WRITTEN_3D(T, U) 0
#endif
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images)
#define CLKIT_IS_READ_WRITE CLKIT_IS
#else
#define CLKIT_IS_READ_WRITE(T, U) 0
#endif
#define CLKIT_IS_IMAGE(T, U, IS_WRITTEN) \
    (CLKIT_IS(T, __read_only U) || IS_WRITTEN(T, __write_only U) || CLKIT_IS_READ_WRITE(T, __read_write U))
#define CLKIT_DIMENSIONS(T) \
    (CLKIT_IS_IMAGE(T, image1d_t, CLKIT_IS) ? 1 : CLKIT_IS_IMAGE(T, image2d_t, CLKIT_IS) ? 2 : \
     CLKIT_IS_IMAGE(T, image3d_t, CLKIT_IS_WRITTEN_3D) ? 3 : 0)
)";

bool has_type(const DeviceFeatures& features, const ElementType& type) {
    return (type.scalar != Scalar::f16 || features.fp16) && (type.scalar != Scalar::f64 || features.fp64);
}

Question question_about(const Parameter& parameter) {
    return {parameter.type_name,
            parameter.kind == ParameterKind::image || parameter.kind == ParameterKind::unsupported};
}

bool needs_probe(const DeviceFeatures& features, const Parameter& parameter) {
    const std::string_view name = parameter.type_name;
    if (question_about(parameter).is_opaque) {
        // Some drivers put the access qualifier before the name.
        return parameter.type.size == 0 &&
               std::ranges::count(plain_images, name.substr(name.rfind(' ') + 1)) == 0;
    }
    // Where the device lacks a type such as half4, that name is free for a program's own typedef.
    const bool may_be_typedef =
        parameter.type.size == 0 || (parameter.type.lanes > 1 && !has_type(features, parameter.type));
    return may_be_typedef && name != "void" && parameter.kind <= ParameterKind::local;
}

std::string probe_source(const DeviceFeatures& features, std::span<const Question> questions) {
    std::string source = "\n\n";
    if (features.fp16) {
        source += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
    }
    // The driver names a parameter's type with macros expanded. By the end of the program, a macro may have
    // given that name or a built-in one another meaning, as in `#define double float`.
    for (const NamedType& builtin : builtin_types()) {
        source += fmt::format("#undef {}\n", builtin.name);
    }
    for (const Question& question : questions) {
        for (const MacroToken& word : macro_tokens(question.type_name)) {
            source += is_identifier(word.text) ? fmt::format("#undef {}\n", word.text) : "";
        }
    }
    source += opaque_type_tests;
    source += "#define CLKIT_BUILTIN_NUMBER(T) 0";
    std::size_t number = 0;
    for (const NamedType& builtin : builtin_types()) {
        ++number;
        if (has_type(features, builtin.type)) {
            source += fmt::format(" + {} * CLKIT_IS(T, {})", number, builtin.name);
        }
    }
    source += "\n__kernel void clkit_probe(__global uint4* clkit_answers) {\n";
    for (const auto& [name, is_opaque] : questions) {
        source += is_opaque
                      ? fmt::format("*clkit_answers++ = (uint4)(0, 0, 0, CLKIT_DIMENSIONS({}));\n", name)
                      : fmt::format(
                            "*clkit_answers++ = (uint4)((uint)sizeof({0}), CLKIT_BUILTIN_NUMBER({0}), "
                            "CLKIT_IS({0}, sampler_t), 0);\n",
                            name);
    }
    return source + "}\n";
}

ElementType to_type(const Answer& answer) {
    // The probe is compiled with the user's source, so its answer is not trusted as an index.
    const std::span<const NamedType> builtins = builtin_types();
    const bool is_builtin = answer.builtin_number >= 1 && answer.builtin_number <= builtins.size();
    return is_builtin ? builtins[answer.builtin_number - 1].type : ElementType{Scalar::none, 1, answer.size};
}

void apply_answer(const Answer& answer, Parameter& parameter) {
    const ElementType type = to_type(answer);
    if (answer.image_dimensions >= 1 && answer.image_dimensions <= plain_images.size()) {
        parameter.kind = ParameterKind::image;
        parameter.typedef_dimensions = answer.image_dimensions;
    } else if (answer.is_sampler != 0) {
        parameter.kind = ParameterKind::sampler;
    } else if (type.scalar != Scalar::none || (type.size != 0 && type.size != parameter.type.size)) {
        parameter.type = type;
    }
}

/// One type that cannot be measured fails the whole probe, so the list is halved until that type stands
/// alone.
void measure(const Context& context, const std::string& source, const std::string& flags,
             std::span<const Question> questions, std::map<Question, Answer>& known) {
    std::vector<Answer> answers(questions.size());
    if (run_probe(context, source + probe_source(context.device().features(), questions), flags,
                  std::as_writable_bytes(std::span{answers}))) {
        for (std::size_t index = 0; index < answers.size(); ++index) {
            known[questions[index]] = answers[index];
        }
    } else if (questions.size() > 1) {
        measure(context, source, flags, questions.first(questions.size() / 2), known);
        measure(context, source, flags, questions.subspan(questions.size() / 2), known);
    }
}

}  // namespace

void resolve_named_types(const Context& context, const std::string& source, const std::string& flags,
                         std::span<Signature> signatures) {
    std::vector<Parameter*> unknown;
    std::vector<Question> questions;
    std::map<Question, Answer> answers;
    for (Signature& signature : signatures) {
        for (Parameter& parameter : signature.parameters) {
            if (needs_probe(context.device().features(), parameter)) {
                unknown.push_back(&parameter);
                if (answers.try_emplace(question_about(parameter)).second) {
                    questions.push_back(question_about(parameter));
                }
            }
        }
    }
    if (!questions.empty()) {
        measure(context, source, flags, questions, answers);
    }
    for (Parameter* parameter : unknown) {
        apply_answer(answers[question_about(*parameter)], *parameter);
    }
}

}  // namespace clkit::detail

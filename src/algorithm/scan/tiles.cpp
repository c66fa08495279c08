#include "algorithm/scan/tiles.hpp"

#include "algorithm/tile_prefix.hpp"
#include "core/driver/type_names.hpp"

namespace clkit::detail {
namespace {

/// A type of OpenCL C, with the values that no minimum and no maximum of it keeps.
struct Spelling {
    const char* type;
    const char* highest;
    const char* lowest;
};

Spelling number_spelling(Scalar scalar) {
    switch (scalar) {
        case Scalar::i8: return {"char", "SCHAR_MAX", "SCHAR_MIN"};
        case Scalar::u8: return {"uchar", "UCHAR_MAX", "0"};
        case Scalar::i16: return {"short", "SHRT_MAX", "SHRT_MIN"};
        case Scalar::u16: return {"ushort", "USHRT_MAX", "0"};
        case Scalar::i32: return {"int", "INT_MAX", "INT_MIN"};
        case Scalar::u32: return {"uint", "UINT_MAX", "0"};
        case Scalar::i64: return {"long", "LONG_MAX", "LONG_MIN"};
        case Scalar::u64: return {"ulong", "ULONG_MAX", "0"};
        case Scalar::f32: return {"float", "NAN", "NAN"};
        default: return {"double", "NAN", "NAN"};
    }
}

/// Unsigned sums have the same bits as signed ones, and their overflow is defined.
Scalar summed_as(Scalar scalar) {
    switch (scalar) {
        case Scalar::i8: return Scalar::u8;
        case Scalar::i16: return Scalar::u16;
        case Scalar::i32: return Scalar::u32;
        case Scalar::i64: return Scalar::u64;
        default: return scalar;
    }
}

Spelling operand_spelling(Reduction reduction, const ElementType& type) {
    return number_spelling(reduction == Reduction::sum ? summed_as(type.scalar) : type.scalar);
}

}  // namespace

ElementType partial_type(Wrapping wrapping, const ElementType& operand) {
    if (wrapping == Wrapping::none) {
        return operand;
    }
    // A uint and a StoredOperand.
    return {.size = sizeof(cl_uint) + round_up(operand.size, sizeof(cl_uint))};
}

const char* function_name(Reduction reduction) {
    switch (reduction) {
        case Reduction::sum: return "sum";
        case Reduction::minimum: return "min";
        case Reduction::maximum: return "max";
        default: return "reduce";
    }
}

ComposedProgram operand_program(const Context& context, std::string_view file, Defines defines,
                                const Combination& combination, const ElementType& type) {
    if (combination.monoid != nullptr) {
        ComposedProgram program{context, file, std::move(defines)};
        program.combine_with(*combination.monoid);
        return program;
    }
    const Spelling spelling = operand_spelling(combination.kind, type);
    const char* neutral = "0";
    if (combination.kind != Reduction::sum) {
        const bool is_minimum = combination.kind == Reduction::minimum;
        defines.define("KEEPS", is_minimum ? "<" : ">");
        neutral = is_minimum ? spelling.highest : spelling.lowest;
    }
    defines.define("NUMBER", spelling.type).define("NEUTRAL", neutral);
    return {context, file, std::move(defines)};
}

std::string stored_operand_type(const Combination& combination, const ElementType& type,
                                const ElementType& stored) {
    if (combination.monoid != nullptr) {
        return "clkit_operand";
    }
    return stored == type ? operand_spelling(combination.kind, type).type : type_name(stored);
}

ComposedProgram tile_program(const TileWork& work, std::string_view gpu_file, const Input& input) {
    const Context& context = input.context();
    const bool is_wrapped = work.wrapping != Wrapping::none;
    const bool is_number = work.combination.monoid == nullptr && !is_wrapped;
    Defines defines = prefix_defines(context, work.shape, capabilities(context).can_look_back());
    defines.define("APPENDS_TOTAL", work.appends_total)
        .define("WRAPS_INPUT", is_wrapped && !work.reads_partial_results)
        .define("IS_NUMBER", is_number)
        .define("IS_FLOAT", is_number && is_float(work.type));
    if (is_wrapped) {
        defines.define(work.wrapping == Wrapping::ranked ? "RANKED" : "RUNS");
    }
    ComposedProgram program =
        operand_program(context, capabilities(context).serial_groups ? "algorithm/scan/cpu.cl" : gpu_file,
                        std::move(defines), work.combination, work.type);
    program.read("input", input,
                 is_wrapped && work.reads_partial_results
                     ? "ELEMENT"
                     : stored_operand_type(work.combination, work.type, input.type()));
    return program;
}

// Only a scan's way through a tile keeps the order of the elements.
TileReduction::TileReduction(const TileWork& work, const Input& input)
    : input_{input},
      program_{
          tile_program(work, work.commutes() ? "algorithm/scan/reduce.cl" : "algorithm/scan/scan.cl", input)},
      kernel_{program_.fit("reduce_tiles")} {}

void TileReduction::enqueue(const Elements& results, std::size_t groups) const {
    program_.launch(kernel_, tile().groups(groups), length_of(input_), results);
}

}  // namespace clkit::detail

#include "algorithm/scan/tiles.hpp"

#include "core/builtin/defaults/defaults.hpp"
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
        case Scalar::i32: return Scalar::u32;
        case Scalar::i64: return Scalar::u64;
        default: return scalar;
    }
}

/// Adds the defines of a sum, a minimum or a maximum, and returns the type in which to read a buffer.
const char* define_built_in(const TileWork& work, BuildOptions& options) {
    const Reduction reduction = work.combination.kind;
    const Scalar scalar = work.type.scalar;
    const Spelling spelling = number_spelling(reduction == Reduction::sum ? summed_as(scalar) : scalar);
    const char* neutral = "0";
    if (reduction != Reduction::sum) {
        const bool is_minimum = reduction == Reduction::minimum;
        options.define("KEEPS", is_minimum ? "<" : ">");
        neutral = is_minimum ? spelling.highest : spelling.lowest;
    }
    options.define("NUMBER", spelling.type).define("NEUTRAL", neutral);
    return spelling.type;
}

}  // namespace

ElementType partial_type(Wrapping wrapping, const ElementType& operand) {
    if (wrapping == Wrapping::none) {
        return operand;
    }
    // A uint and a StoredOperand.
    return {.size = sizeof(cl_uint) + round_up(operand.size, sizeof(cl_uint))};
}

ComposedProgram tile_program(const TileWork& work, std::string_view gpu_file, const Input& input) {
    const Context& context = input.context();
    const Monoid* monoid = work.combination.monoid;
    const bool is_wrapped = work.wrapping != Wrapping::none;
    const bool is_number = monoid == nullptr && !is_wrapped;
    BuildOptions options = work.shape.defines();
    options.define("PREFETCH_TILES", defaults(context).scan.prefetch_tiles)
        .define("APPENDS_TOTAL", work.appends_total)
        .define("WRAPS_INPUT", is_wrapped && !work.reads_partial_results)
        .define("IS_NUMBER", is_number)
        .define("IS_FLOAT", is_number && is_float(work.type));
    if (is_wrapped) {
        options.define(work.wrapping == Wrapping::ranked ? "RANKED" : "RUNS");
    }
    const char* operand = monoid != nullptr ? "clkit_operand" : define_built_in(work, options);
    ComposedProgram program{context, capabilities(context).serial_groups ? "algorithm/scan/cpu.cl" : gpu_file,
                            std::move(options)};
    program.read("input", input, is_wrapped && work.reads_partial_results ? "ELEMENT" : operand);
    if (work.keys != nullptr) {
        const ElementType& key = work.keys->type();
        program.read("keys", *work.keys, is_float(key) ? type_name(key) : Words{key.size}.type());
    }
    if (monoid != nullptr) {
        program.combine_with(*monoid);
    }
    return program;
}

void reduce_tiles(const TileWork& work, const Input& input, const Elements& results) {
    // Only a scan's way through a tile keeps the order of the elements.
    const ComposedProgram program =
        tile_program(work, work.commutes() ? "algorithm/scan/reduce.cl" : "algorithm/scan/scan.cl", input);
    program.launch(program.kernel("reduce_tiles"), Range::groups(results.size()), input.size(),
                   buffer_of(results), results.region.offset);
}

}  // namespace clkit::detail

#include "algorithm/scan/tiles.hpp"

#include <string>

namespace clkit::detail {
namespace {

/// A type of OpenCL C, with the values that no minimum and no maximum of it keeps.
struct Spelling {
    const char* type;
    const char* highest;
    const char* lowest;
};

Spelling spelling_of(Scalar scalar) {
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

}  // namespace

BuildOptions element_defines(Reduction reduction, const ElementType& type, const TileShape& shape) {
    const Spelling spelling = spelling_of(reduction == Reduction::sum ? summed_as(type.scalar) : type.scalar);
    BuildOptions options = shape.defines();
    const char* identity = "0";
    if (reduction != Reduction::sum) {
        const bool is_minimum = reduction == Reduction::minimum;
        options.define("KEEPS", is_minimum ? "<" : ">");
        identity = is_minimum ? spelling.highest : spelling.lowest;
    }
    options.define("ELEMENT", spelling.type).define("IDENTITY", std::string{"(ELEMENT)"} + identity);
    return options.define("IS_FLOAT", is_float(type));
}

void reduce_tiles(Reduction reduction, const TileShape& shape, const Elements& input,
                  const Elements& results) {
    const Kernel kernel =
        builtin_kernel(input.region.context,
                       capabilities(input.region.context).serial_groups ? "algorithm/scan/cpu.cl"
                                                                        : "algorithm/scan/reduce.cl",
                       "reduce_tiles", element_defines(reduction, input.type, shape));
    kernel(Range::groups(results.size()), buffer_of(input), input.region.offset, input.size(),
           buffer_of(results), results.region.offset);
}

}  // namespace clkit::detail

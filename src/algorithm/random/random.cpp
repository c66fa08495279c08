#include <clkit/algorithm/random.hpp>

#include "algorithm/elements.hpp"
#include "algorithm/elementwise.hpp"

namespace clkit::detail {
namespace {

constexpr std::size_t philox_block_bytes = sizeof(cl_uint4);

/// The function of kernels/algorithm/random/fill.cl that makes elements of a block's bits.
const char* block_conversion(Distribution distribution, const ElementType& type) {
    if (distribution == Distribution::normal) {
        return "normal_floats";
    }
    switch (type.scalar) {
        case Scalar::f32: return "uniform_floats";
        case Scalar::f64: return "uniform_doubles";
        default: return "uniform_integers";
    }
}

}  // namespace

void fill_random(Distribution distribution, const Elements& destination, const RandomOptions& options) {
    const Context& context = destination.region.context;
    const OperandChecks require{distribution == Distribution::normal ? "fill_normal" : "fill_uniform",
                                context};
    require.writable({"destination", destination});
    require.computable({"destination", destination});
    if (destination.size() == 0) {
        return;
    }
    const std::size_t per_block = philox_block_bytes / destination.type.size;
    const std::size_t skipped = options.first % per_block;
    TileShape tile{elementwise_group(context), 1};
    const Kernel kernel = fitted_kernel(tile, [&](const TileShape& shape) {
        return builtin_kernel(context, "algorithm/random/fill.cl", "fill_random",
                              shape.defines()
                                  .define("WORD", Words{destination.type.size}.type())
                                  .define("CONVERT", block_conversion(distribution, destination.type)));
    });
    kernel(tile.covering(divide_rounding_up(skipped + destination.size(), per_block)), buffer_of(destination),
           destination.region.offset, destination.size(), options.seed, options.first / per_block, skipped);
}

}  // namespace clkit::detail

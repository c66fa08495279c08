#include <clkit/algorithm/merge.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/elementwise.hpp"
#include "algorithm/inputs.hpp"
#include "algorithm/tile_shapes.hpp"
#include "core/driver/type_names.hpp"

#include <limits>

namespace clkit::detail {
namespace {

/// With those of the kernel itself, they fit the 1,024 bytes that every device takes.
constexpr std::size_t max_argument_bytes = 800;

void check_merge(const Confluence& keys, const std::optional<Confluence>& values,
                 const std::optional<Elements>& count) {
    const InputChecks require{"merge", keys.output.region.context};
    const NamedInput a{"a", keys.a};
    const NamedInput b{"b", keys.b};
    const Operand output{"output", keys.output};
    if (keys.output.size() != keys.a.size() + keys.b.size()) {
        require.refuse(
            "'output' has {} elements, but 'a' and 'b' have {} and {}. Use slice() to work on a part",
            keys.output.size(), keys.a.size(), keys.b.size());
    }
    require.countable({"output", keys.output});
    require.computable(output);
    if (!values) {
        return require.independent({a, b}, {output}, count);
    }
    const NamedInput a_values{"a_values", values->a};
    const NamedInput b_values{"b_values", values->b};
    const Operand output_values{"output_values", values->output};
    require.equal_sizes(a, a_values);
    require.equal_sizes(b, b_values);
    require.same_size(output, output_values);
    std::size_t bytes = 0;
    for (const Input* input : {&keys.a, &keys.b, &values->a, &values->b}) {
        bytes += input->formula() != nullptr ? input->formula()->argument_bytes : 0;
    }
    if (bytes > max_argument_bytes) {
        require.refuse("the arguments of its expressions take {} bytes together, but the limit is {}", bytes,
                       max_argument_bytes);
    }
    require.independent({a, b, a_values, b_values}, {output, output_values}, count);
}

}  // namespace

void merge_records(const Confluence& keys, const std::optional<Confluence>& values,
                   const std::optional<BufferView<std::uint32_t>>& count) {
    check_merge(keys, values, count);
    const Context& context = keys.output.region.context;
    const TileShape wanted = merge_tile(context, keys.output.type);
    // Where one side's values are computed, both are moved whole.
    const Confluence& carried = values ? *values : keys;
    const MovedInput moved{carried.a.formula() != nullptr ? carried.a : carried.b};
    ComposedProgram program{context, "algorithm/merge/merge.cl",
                            Defines{wanted}
                                .define("VALUE_WORDS", values ? moved.words : 0)
                                .define("HOLDS_ELEMENTS", values && moved.fits_registers(wanted))};
    const std::string key_type = type_name(keys.output.type);
    program.read("a", keys.a, key_type).read("b", keys.b, key_type);
    if (values) {
        const bool is_a_computed = values->a.formula() != nullptr;
        program
            .read("a_values", values->a, values->b.formula() != nullptr ? "b_values_type" : moved.word_type)
            .read("b_values", values->b, is_a_computed ? "a_values_type" : moved.word_type);
    }
    const Kernel split_merge = program.fit("split_merge");
    const TileShape& tile = program.tile();

    const Length a_length = length_of(keys.a, carried.a);
    const Length b_length = length_of(keys.b, carried.b);
    const std::size_t tiles = tile.tiles_in(keys.output.size());
    const auto splits = scratch<std::uint32_t>(context, tiles + 1);
    // Small groups spread the searches over more compute units.
    const TileShape searches{.group_size = fitting_group(split_merge, row_group_size(context.device(), 32))};
    program.launch(split_merge, searches.covering(splits.size()), a_length, b_length, splits, splits.size(),
                   count ? Elements{*count} : Elements{no_bytes(context)}, count.has_value());
    if (tiles > 0) {
        program.launch(program.kernel("merge_tiles"), tile.groups(tiles), a_length, b_length, splits,
                       keys.output, carried.output);
    }
}

}  // namespace clkit::detail

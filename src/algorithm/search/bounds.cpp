#include <clkit/algorithm/search.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/elementwise.hpp"
#include "algorithm/inputs.hpp"
#include "core/driver/type_names.hpp"

namespace clkit::detail {

void find_bounds(Bound bound, const Input& keys, const Input& needles, const Elements& places) {
    const Context& context = places.region.context;
    const InputChecks require{bound == Bound::lower ? "lower_bound" : "upper_bound", context};
    require.equal_sizes({"needles", needles}, {"places", places});
    require.countable({"keys", keys});
    require.usable({"keys", keys});
    require.usable({"needles", needles});
    require.computable({"keys", keys.stored()});
    require.writable({"places", places});
    require.separate({"keys", keys}, {"places", places});
    require.separate_or_in_place({"needles", needles}, {"places", places});
    if (needles.size() == 0) {
        return;
    }
    // Each step of a search waits for memory, so on any device a work-item makes several searches in step.
    constexpr std::size_t searches_per_item = 4;
    const TileShape tile{elementwise_tile(context).group_size, searches_per_item};
    const std::string type = type_name(keys.type());
    ComposedProgram program{context, "algorithm/search/bounds.cl", tile.defines()};
    program.read("keys", keys, type).read("needles", needles, type);
    program.launch(program.kernel("find_bounds"), tile.groups(tile.tiles_in(needles.size())),
                   buffer_of(places), places.region.offset, keys.size(), needles.size(),
                   bound == Bound::upper);
}

}  // namespace clkit::detail

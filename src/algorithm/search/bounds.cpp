#include <clkit/algorithm/by_key.hpp>
#include <clkit/algorithm/search.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/elementwise.hpp"
#include "algorithm/inputs.hpp"
#include "algorithm/key_order.hpp"
#include "core/driver/type_names.hpp"

#include <bit>

namespace clkit::detail {
namespace {

struct Search {
    Bound bound;
    const Input& keys;
    const Input& needles;
    const Elements& places;

    [[nodiscard]] ComposedProgram program(std::string_view file, Defines defines) const {
        ComposedProgram program{keys.context(), file, defines.define("IS_UPPER", bound == Bound::upper)};
        program.read("keys", keys, type_name(keys.type()))
            .read("needles", needles, type_name(needles.type()));
        return program;
    }

    /// Each step of a search reads a cache line of its own.
    [[nodiscard]] double taps() const {
        constexpr double line_bytes = 64;
        return static_cast<double>(needles.size()) * static_cast<double>(std::bit_width(keys.size())) *
               line_bytes;
    }
};

void search_directly(const Search& search) {
    // Each step of a search waits for memory, so on any device a work-item makes several searches in step.
    constexpr std::size_t searches_per_item = 4;
    const TileShape tile{elementwise_group(search.keys.context()), searches_per_item};
    ComposedProgram program = search.program("algorithm/search/bounds.cl", Defines{tile});
    const Kernel kernel = program.fit("find_bounds");
    program.launch(kernel, with_taps(program.tile().covering(search.needles.size()), search.taps()),
                   length_of(search.keys), length_of(search.needles), search.places);
}

/// See kernels/algorithm/search/indexed.cl.
void search_through_index(const Search& search, const SearchIndexDefaults& index) {
    const Context& context = search.keys.context();
    const DeviceLimits& limits = context.device().limits();
    const std::size_t root_bytes = std::min<std::size_t>(index.root_bytes, limits.local_memory_bytes / 3 * 2);
    const std::size_t root_keys =
        std::bit_floor(root_bytes / std::max(search.keys.type().size, sizeof(cl_uint)));
    std::size_t levels = 0;
    std::size_t root_stride = index.leaf_keys;
    for (; root_stride * root_keys < search.keys.size(); root_stride *= index.node_keys) {
        ++levels;
    }
    const std::size_t root_blocks = divide_rounding_up(search.keys.size(), root_stride);
    std::size_t entry_count = root_keys;
    for (std::size_t level = 0, blocks = root_blocks; level < levels; ++level) {
        blocks *= index.node_keys;
        entry_count += blocks;
    }

    const TileShape wanted{row_group_size(context.device(), index.tile.group_size), index.tile.items};
    ComposedProgram program =
        search.program("algorithm/search/indexed.cl", Defines{wanted}
                                                          .define("ROOT_LEVELS", std::countr_zero(root_keys))
                                                          .define("NODE_KEYS", index.node_keys)
                                                          .define("LEAF_KEYS", index.leaf_keys));
    const Kernel make_index = program.fit("make_index");
    const TileShape& tile = program.tile();
    const Bytes entries = bytes_of(scratch_elements(context, entry_count, search.keys.type()));
    const auto launch = [&](const Kernel& kernel, const Range& range, const auto&... more) {
        program.launch(kernel, range, length_of(search.keys), length_of(search.needles), search.places,
                       entries, root_stride, root_blocks, levels, more...);
    };
    launch(make_index, tile.groups(divide_rounding_up(entry_count, tile.group_size)), entry_count);
    const std::size_t tiles = tile.tiles_in(search.needles.size());
    const std::size_t groups = std::max(std::min(tiles, index.groups_per_unit * limits.compute_units),
                                        divide_rounding_up(tiles, index.max_tiles_per_group));
    launch(program.kernel("find_indexed_bounds"), with_taps(tile.groups(groups), search.taps()));
}

}  // namespace

void find_bounds(Bound bound, const Input& keys, const Input& needles, const Elements& places) {
    const Context& context = places.region.context;
    const InputChecks require{bound == Bound::lower ? "lower_bound" : "upper_bound", context};
    require.equal_sizes({"needles", needles}, {"places", places});
    require.countable({"keys", keys});
    require.usable({"needles", needles});
    require.computable({"keys", keys.stored()});
    require.independent({{"keys", keys}}, {{"places", places}});
    require.separate_or_in_place({"needles", needles}, {"places", places});
    if (needles.size() == 0) {
        return;
    }
    const Search search{bound, keys, needles, places};
    const std::optional<SearchIndexDefaults>& index = defaults(context).search_index;
    // Making the index costs about as much as one needle for each leaf.
    if (index && keys.size() >= index->min_keys &&
        needles.size() >= std::max(index->min_needles, keys.size() / index->leaf_keys / 2)) {
        search_through_index(search, *index);
    } else {
        search_directly(search);
    }
}

void find_key_offsets(const Input& keys, const Elements& offsets) {
    const Context& context = offsets.region.context;
    const InputChecks require{"offsets_by_key", context};
    require.countable({"keys", keys});
    require.independent({{"keys", keys}}, {{"offsets", offsets}});
    if (offsets.size() == 0) {
        return;
    }
    // Neighbouring needles take nearly the same way, so an index would save nothing.
    const Input needles = is_signed_integer(keys.type())
                              ? Input{Expression<std::int64_t>{context, offsets.size(), "i"}}
                              : Input{Expression<std::uint64_t>{context, offsets.size(), "i"}};
    search_directly({Bound::lower, keys, needles, offsets});
}

}  // namespace clkit::detail

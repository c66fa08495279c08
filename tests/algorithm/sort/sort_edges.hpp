// The sizes at which a device's sort changes how it divides its work, so that tests can aim at them.
#pragma once

#include "algorithm/sort/nvidia/onesweep.hpp"
#include "algorithm/sort/portable/portable_sort.hpp"
#include "algorithm/sort/radix_sort.hpp"

#include <cstddef>

namespace test {

/// What only another path has is 0, or a tile of one element.
struct SortEdges {
    clkit::detail::TileShape single;
    clkit::detail::TileShape pass;
    std::size_t min_chunk_length = 0;
    clkit::detail::TileShape small_pass;
    clkit::detail::TileShape medium_pass;
    /// The groups of a pass that run at once.
    std::size_t wave = 0;
    std::size_t min_keys_for_buckets = 0;
    std::size_t max_counted_keys = 0;
    std::size_t max_keys_with_leftovers = 0;
};

inline SortEdges sort_edges(const clkit::Context& context, std::size_t key_size, std::size_t value_size) {
    using namespace clkit::detail;
    const RecordType type{{.size = key_size}, value_size};
    const SortDefaults& table = defaults(context).sort;
    if (capabilities(context).can_look_back()) {
        const Onesweep sort{context, type};
        const SmallSorts small{context, type};
        const auto [small_pass, medium_pass, large_pass] = sort.pass_tiles();
        return {.single = small.tile(),
                .pass = large_pass,
                .small_pass = small_pass,
                .medium_pass = medium_pass,
                .wave = sort.wave(),
                .min_keys_for_buckets = sort.min_keys_for_buckets(),
                .max_counted_keys = small.max_counted_keys(),
                .max_keys_with_leftovers = small.max_keys_with_leftovers()};
    }
    if (capabilities(context).serial_groups) {
        return {.single = table.cpu.single,
                .pass = table.cpu.pass,
                .min_chunk_length = table.cpu.min_chunk_length};
    }
    const PortableSort sort{context, type};
    return {.single = sort.single_tile(),
            .pass = sort.pass_tile(),
            .min_chunk_length = table.chunked.min_chunk_length};
}

inline const clkit::detail::SortDefaults& sort_defaults(const clkit::Context& context) {
    return clkit::detail::defaults(context).sort;
}

}  // namespace test

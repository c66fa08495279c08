// The shapes that `clkit tune` tries, and the only ones that a tuning file can choose.
//
// Each must give right results for any input, and the same bits where floats are promised to have them on
// every run. Removing one makes the files that chose it fall back to the default.
#pragma once

#include "core/builtin/defaults/shapes.hpp"

#include <array>

namespace clkit::detail::candidates {

inline constexpr std::array<TileShape, 5> copy{{
    by_driver,
    {.group_size = 64, .items = 1},
    {.group_size = 64, .items = 4},
    {.group_size = 256, .items = 2},
    {.group_size = 256, .items = 4},
}};

inline constexpr std::array<TileShape, 5> fill{{
    {.group_size = 64, .items = 1},
    {.group_size = 256, .items = 1},
    {.group_size = 256, .items = 4},
    {.group_size = 64, .items = 64},
    {.group_size = 16, .items = 1024},
}};

/// An odd number of items avoids bank conflicts.
inline constexpr std::array<TileShape, 6> odd_tiles{{
    {.group_size = 64, .items = 15},
    {.group_size = 128, .items = 7},
    {.group_size = 128, .items = 15},
    {.group_size = 128, .items = 31},
    {.group_size = 256, .items = 7},
    {.group_size = 256, .items = 23},
}};

inline constexpr std::array<TileShape, 5> reduce{{
    {.group_size = 64, .items = 32},
    {.group_size = 128, .items = 16},
    {.group_size = 128, .items = 32},
    {.group_size = 256, .items = 8},
    {.group_size = 256, .items = 16},
}};

inline constexpr std::array<HistogramShape, 5> histogram{{
    {.group_size = 64, .items = 4, .groups_per_unit = 16, .copies_kib = 4},
    {.group_size = 128, .items = 8, .groups_per_unit = 8, .copies_kib = 4},
    {.group_size = 256, .items = 4, .groups_per_unit = 4, .copies_kib = 16},
    {.group_size = 256, .items = 8, .groups_per_unit = 16, .copies_kib = 8},
    {.group_size = 512, .items = 4, .groups_per_unit = 4, .copies_kib = 32},
}};

/// The kernel takes at most 256 work-items.
inline constexpr std::array<TileShape, 7> sort_tiles{{
    {.group_size = 64, .items = 15},
    {.group_size = 128, .items = 7},
    {.group_size = 128, .items = 15},
    {.group_size = 256, .items = 7},
    {.group_size = 256, .items = 11},
    {.group_size = 256, .items = 23},
    {.group_size = 256, .items = 31},
}};

inline constexpr std::array<ChunkShape, 4> sort_chunks{{
    {.chunks_per_unit = 4},
    {.chunks_per_unit = 8},
    {.chunks_per_unit = 16},
    {.chunks_per_unit = 64},
}};

inline constexpr std::array<CpuTileShape, 5> blur_tile{{
    {.columns = 256, .rows = 4, .height = 128},
    {.columns = 256, .rows = 8, .height = 128},
    {.columns = 512, .rows = 4, .height = 128},
    {.columns = 1024, .rows = 4, .height = 64},
    {.columns = 1024, .rows = 8, .height = 64},
}};

inline constexpr std::array<StripShape, 5> blur_radius6{{
    {.columns = 32, .rows = 4, .channels = 4, .height = 128},
    {.columns = 64, .rows = 8, .channels = 4, .height = 128},
    {.columns = 128, .rows = 2, .channels = 4, .height = 128},
    {.columns = 128, .rows = 4, .channels = 4, .height = 128},
    {.columns = 64, .rows = 4, .channels = 2, .height = 128},
}};

inline constexpr std::array<StripShape, 4> blur_radius12{{
    no_strips,
    {.columns = 64, .rows = 4, .channels = 4, .height = 256},
    {.columns = 64, .rows = 8, .channels = 2, .height = 256},
    {.columns = 32, .rows = 8, .channels = 1, .height = 256},
}};

inline constexpr std::array<StripShape, 3> blur_radius24{{
    no_strips,
    {.columns = 64, .rows = 8, .channels = 2, .height = 336},
    {.columns = 32, .rows = 8, .channels = 1, .height = 336},
}};

inline constexpr std::array<RunShape, 5> blur_passes{{
    {.run = 4, .group_columns = 32, .group_rows = 2},
    {.run = 4, .group_columns = 16, .group_rows = 16},
    {.run = 8, .group_columns = 8, .group_rows = 8},
    {.run = 8, .group_columns = 64, .group_rows = 1},
    {.run = 8, .group_columns = 32, .group_rows = 8},
}};

inline constexpr std::array<CpuTileShape, 3> window_tile{{
    {.columns = 256, .rows = 4, .height = 128},
    {.columns = 512, .rows = 2, .height = 128},
    {.columns = 2048, .rows = 4, .height = 32},
}};

inline constexpr std::array<RunShape, 4> window_radius1{{
    {.run = 2, .group_columns = 64, .group_rows = 2},
    {.run = 4, .group_columns = 16, .group_rows = 8},
    {.run = 4, .group_columns = 64, .group_rows = 4},
    {.run = 8, .group_columns = 64, .group_rows = 1},
}};

inline constexpr std::array<StripShape, 4> window_radius4{{
    {.columns = 32, .rows = 4, .channels = 4, .height = 128},
    {.columns = 64, .rows = 2, .channels = 4, .height = 128},
    {.columns = 128, .rows = 4, .channels = 4, .height = 128},
    {.columns = 128, .rows = 4, .channels = 4, .height = 16},
}};

inline constexpr std::array<StripShape, 2> window_radius7{{
    {.columns = 32, .rows = 2, .channels = 4, .height = 128},
    {.columns = 128, .rows = 2, .channels = 4, .height = 128},
}};

inline constexpr std::array<StripShape, 3> median5{{
    {.columns = 32, .rows = 4, .channels = 1, .height = 128},
    {.columns = 64, .rows = 2, .channels = 1, .height = 128},
    {.columns = 64, .rows = 4, .channels = 2, .height = 128},
}};

inline constexpr std::array<RunShape, 4> window_large{{
    {.run = 4, .group_columns = 32, .group_rows = 2},
    {.run = 4, .group_columns = 16, .group_rows = 8},
    {.run = 8, .group_columns = 64, .group_rows = 1},
    {.run = 8, .group_columns = 32, .group_rows = 8},
}};

inline constexpr std::array<RunShape, 4> bilateral{{
    {.run = 1, .group_columns = 16, .group_rows = 8},
    {.run = 2, .group_columns = 32, .group_rows = 2},
    {.run = 2, .group_columns = 32, .group_rows = 8},
    {.run = 4, .group_columns = 16, .group_rows = 8},
}};

/// A user's expression may need so many registers that a larger group could not start.
inline constexpr std::array<PixelRunShape, 4> color_steps{{
    {.group_size = 64, .run = 2},
    {.group_size = 64, .run = 4},
    {.group_size = 128, .run = 1},
    {.group_size = 128, .run = 2},
}};

inline constexpr std::array<PixelRunShape, 4> color_histogram{{
    {.group_size = 128, .run = 64},
    {.group_size = 128, .run = 256},
    {.group_size = 256, .run = 32},
    {.group_size = 256, .run = 128},
}};

inline constexpr std::array<Tiling, 4> rows{{
    {.columns = 64, .rows = 4, .group_columns = 64, .group_rows = 1},
    {.columns = 128, .rows = 1, .group_columns = 128, .group_rows = 1},
    {.columns = 128, .rows = 4, .group_columns = 128, .group_rows = 1},
    {.columns = 32, .rows = 4, .group_columns = 32, .group_rows = 4},
}};

inline constexpr std::array<Tiling, 4> turns{{
    {.columns = 4, .rows = 16, .group_columns = 4, .group_rows = 16},
    {.columns = 8, .rows = 16, .group_columns = 8, .group_rows = 16},
    {.columns = 16, .rows = 16, .group_columns = 16, .group_rows = 8},
    {.columns = 16, .rows = 16, .group_columns = 8, .group_rows = 8},
}};

inline constexpr std::array<Tiling, 3> cpu_turns{{
    {.columns = 8, .rows = 256},
    {.columns = 16, .rows = 64},
    {.columns = 64, .rows = 64},
}};

inline constexpr std::array<Tiling, 4> warp{{
    {.columns = 16, .rows = 4, .group_columns = 16, .group_rows = 4},
    {.columns = 16, .rows = 8, .group_columns = 16, .group_rows = 8},
    {.columns = 16, .rows = 16, .group_columns = 16, .group_rows = 8},
    {.columns = 16, .rows = 16, .group_columns = 8, .group_rows = 8},
}};

inline constexpr std::array<Tiling, 3> cpu_warp{{
    {.columns = 32, .rows = 32},
    {.columns = 64, .rows = 64},
    {.columns = 512, .rows = 16},
}};

}  // namespace clkit::detail::candidates

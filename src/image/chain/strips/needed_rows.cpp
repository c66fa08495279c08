#include "image/chain/strips/needed_rows.hpp"

#include <algorithm>
#include <cstdint>

namespace clkit::detail {
namespace {

/// Rows that may lie beyond the image.
struct Reach {
    std::int64_t begin;
    std::int64_t end;
};

/// `reach_of` gives the rows that are read before the border brings them inside the source.
template <class ReachOf>
NeededRows through_border(Border border, std::size_t source_height, std::size_t result_height,
                          const ReachOf& reach_of) {
    if (border == Border::wrap) {
        return {};
    }
    const auto height = static_cast<std::int64_t>(source_height);
    const bool mirrors = border == Border::mirror;
    // What the last rows see in a mirror must stay until then.
    const std::int64_t overshoot = mirrors ? reach_of(RowRange{0, result_height}).end - height : 0;
    const std::int64_t latest_begin = std::clamp<std::int64_t>(height - overshoot, 0, height - 1);
    return [=](const RowRange& made) {
        const Reach reach = reach_of(made);
        const std::int64_t end = mirrors ? std::max(reach.end, -reach.begin) : reach.end;
        return RowRange{static_cast<std::size_t>(std::clamp<std::int64_t>(reach.begin, 0, latest_begin)),
                        static_cast<std::size_t>(std::clamp<std::int64_t>(end, 1, height))};
    };
}

/// The top of the area that a tile loads. It follows the corners that pass_program.cpp declares.
std::int64_t top_of_load(const Pass& pass, const TileLayout& layout, std::size_t tile_top) {
    auto top = static_cast<std::int64_t>(tile_top);
    for (std::size_t index = pass.stages.size() - 1; index > 0; --index) {
        const Stage& stage = pass.stages[index];
        switch (stage.kind) {
            case Stage::Kind::resize_down:
                top = stage.axes.down.first_tap(std::max<std::int64_t>(top, 0));
                break;
            case Stage::Kind::resize_across: break;
            case Stage::Kind::rearrange: top += stage.arrangement.origin.s[1]; break;
            case Stage::Kind::halve: top *= 2; break;
            default: top -= layout.areas[index].reach.s[1];
        }
    }
    return top;
}

bool reorders_rows(const Stage& stage) {
    return stage.kind == Stage::Kind::rearrange && stage.arrangement.row_step.s[1] != 1;
}

}  // namespace

NeededRows needed_rows(const Pass& pass, const TileLayout& layout) {
    if (std::ranges::any_of(pass.stages, reorders_rows)) {
        return {};
    }
    const Stage& load = pass.stages.front();
    const auto loaded_rows = static_cast<std::int64_t>(
        round_up(static_cast<std::size_t>(layout.areas.front().extent.s[1]), layout.shape.load_run));
    const Border border = pass.has_tile() ? pass.stages[1].border.value_or(Border::clamp) : Border::clamp;
    NeededRows loaded =
        through_border(border, load.size.height, pass.size().height, [=](const RowRange& made) {
            const std::size_t last_tile = (made.end - 1) / layout.tile.height * layout.tile.height;
            return Reach{top_of_load(pass, layout, made.begin),
                         top_of_load(pass, layout, last_tile) + loaded_rows};
        });
    if (!loaded || load.kind == Stage::Kind::load) {
        return loaded;
    }
    return [halved = std::move(loaded)](const RowRange& made) {
        const RowRange rows = halved(made);
        return RowRange{2 * rows.begin, 2 * rows.end};
    };
}

NeededRows needed_rows(const Operation& operation) {
    if (!operation.footprint) {
        return {};
    }
    const Footprint& footprint = *operation.footprint;
    const std::size_t height = operation.size.height;
    if (footprint.axes) {
        const Axis down = footprint.axes->down;
        return through_border(footprint.border, down.from, height, [=](const RowRange& made) {
            return Reach{down.first_tap(static_cast<std::int64_t>(made.begin)),
                         down.first_tap(static_cast<std::int64_t>(made.end) - 1) + down.taps};
        });
    }
    const auto radius = static_cast<std::int64_t>(footprint.radius);
    return through_border(footprint.border, height, height, [=](const RowRange& made) {
        return Reach{static_cast<std::int64_t>(made.begin) - radius,
                     static_cast<std::int64_t>(made.end) + radius};
    });
}

}  // namespace clkit::detail

// Finding the tile that wastes least on halos and on idle work-items.
#include "core/builtin/tuning.hpp"
#include "core/driver/device_facts.hpp"
#include "core/runtime/context_state.hpp"
#include "image/chain/pass.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>

namespace clkit::detail {
namespace {

using Kind = Stage::Kind;

constexpr int reciprocal_bits = 31;
/// NV12 needs even tiles, and finer steps would only lengthen the search.
constexpr std::size_t min_width_step = 4;
constexpr std::size_t max_tile_height = 128;
constexpr std::size_t max_tile_width = 4096;
/// A GPU issues the work of so many work-items at once, whether or not they are all busy.
constexpr std::size_t issue_width = 32;
/// A driver may put data of its own before the tile, which then moves on to its next alignment.
constexpr std::size_t driver_local_bytes = 128;
/// What a stage costs each work-item in a round, beside its pixels.
constexpr double round_cost = 8;

bool only_resizes(const Pass& pass) {
    const auto has_window = [](const Stage& stage) { return stage.radius != Dimensions{}; };
    return std::ranges::count(pass.stages, Kind::resize_down, &Stage::kind) != 0 &&
           std::ranges::none_of(pass.stages, has_window);
}

ChainShape shape_for(const Context& context, const Pass& pass) {
    const Device& device = context.device();
    const ChainDefaults& table = defaults(context).chain;
    ChainShape shape = pass.content == Content::gray ? table.gray : table.color;
    if (!pass.has_tile()) {
        const PixelRunShape wide = tuned(context, defaults(context).color.steps);
        const bool is_gpu = shape.lanes == 1;
        shape.group_size = is_gpu ? wide.group_size : shape.group_size;
        shape.load_run = is_gpu && pass.reads_wide_pixels ? wide.run : table.plain_run;
    } else if (shape.lanes == 1 && pass.reads_wide_pixels) {
        // With no decoding to do meanwhile, a work-item only waits for its loads.
        shape.load_run *= 2;
    }
    if (shape.lanes > 1 && shape.lanes > Internals::facts(device).native_float_lanes) {
        shape.run = std::min(shape.run, table.split_vector_run);
    }
    if (only_resizes(pass)) {
        shape.run = shape.resize_run;
        shape.load_run = std::min(shape.load_run, 2 * shape.run);
    }
    if (pass.stages.front().kind == Kind::load_halved) {
        // Each of its pixels is four loads already.
        shape.load_run = divide_rounding_up(shape.load_run, pass.has_tile() ? 2 : 4);
    }
    shape.group_size = row_group_size(device, shape.group_size);
    while (shape.lanes == 1 && !can_run_group(device, {.columns = 1, .local_bytes = shape.tile_bytes})) {
        shape.tile_bytes /= 2;
    }
    return shape;
}

class TileSearch {
public:
    TileSearch(const Context& context, const Pass& pass)
        : stages_{pass.stages},
          shape_{shape_for(context, pass)},
          row_start_{defaults(context).chain.row_start},
          is_gray_{pass.content == Content::gray},
          part_pixels_{is_gray_ || shape_.lanes == 1 ? shape_.lanes : shape_.lanes / 4},
          cells_{pass.has_tile()
                     ? (shape_.tile_bytes - driver_local_bytes) / (is_gray_ ? sizeof(float) : sizeof(Pixel))
                     : 1},
          step_{std::max<std::size_t>(shape_.lanes, min_width_step)} {}

    /// `busy_tiles` run at once, so fewer take as long. Nothing for `image` stands for a large one.
    [[nodiscard]] std::optional<TileLayout> best(const std::optional<Dimensions>& image,
                                                 std::size_t busy_tiles) const {
        if (stages_.size() == 1) {
            return without_tile(image);
        }
        if (!fits_registers()) {
            return std::nullopt;
        }
        std::optional<TileLayout> found;
        const Dimensions largest = image.value_or(Dimensions{max_tile_width, max_tile_height});
        std::size_t width = std::min(round_up(largest.width, step_), max_tile_width);
        for (std::size_t height = shape_.run; height < std::min(largest.height, max_tile_height) + shape_.run;
             height += shape_.run) {
            width = widest_fitting(width, height);
            if (width == 0) {
                break;
            }
            // Tiles of equal width waste least at the image's edge, and a narrower one may save a round.
            const std::size_t even =
                image ? round_up(divide_rounding_up(image->width, divide_rounding_up(image->width, width)),
                                 step_)
                      : width;
            for (const std::size_t candidate :
                 {even, even - std::min(even - step_, step_), even - std::min(even - step_, 2 * step_),
                  round_up(even / 4, step_)}) {
                TileLayout layout = measured({candidate, height});
                layout.cost = total_cost(layout, image, busy_tiles);
                if (!found || layout.cost < found->cost) {
                    found = layout;
                }
            }
        }
        return found;
    }

private:
    /// The median of 25 remembers too much for a GPU's work-item to hold several channels of it.
    [[nodiscard]] bool fits_registers() const {
        return is_gray_ || shape_.lanes > 1 || std::ranges::count(stages_, Kind::median5, &Stage::kind) == 0;
    }

    [[nodiscard]] TileLayout without_tile(const std::optional<Dimensions>& image) const {
        constexpr std::size_t cpu_tile_pixels = 16384;
        const std::size_t width = image ? image->width : max_tile_width;
        Dimensions tile{};
        if (shape_.lanes == 1) {
            tile.width = std::min(std::bit_ceil(width), shape_.group_size);
            tile.height = shape_.group_size / tile.width * shape_.load_run;
        } else {
            tile.width = std::min(round_up(width, shape_.lanes), cpu_tile_pixels);
            tile.height = round_up(cpu_tile_pixels / tile.width, shape_.load_run);
        }
        TileLayout layout = measured(tile);
        layout.cost = total_cost(layout, image, 1);
        return layout;
    }

    static double total_cost(const TileLayout& layout, const std::optional<Dimensions>& image,
                             std::size_t busy_tiles) {
        const Dimensions& tile = layout.tile;
        if (!image) {
            return layout.cost / static_cast<double>(tile.width * tile.height);
        }
        const std::size_t tiles =
            divide_rounding_up(image->width, tile.width) * divide_rounding_up(image->height, tile.height);
        return layout.cost * static_cast<double>(round_up(tiles, busy_tiles));
    }

    /// At most `limit`, and 0 if there is none.
    [[nodiscard]] std::size_t widest_fitting(std::size_t limit, std::size_t height) const {
        const auto fits = [&](std::size_t steps) { return needed_cells({steps * step_, height}) <= cells_; };
        std::size_t fitting = 0;
        for (std::size_t too_wide = limit / step_ + 1; too_wide - fitting > 1;) {
            const std::size_t middle = (fitting + too_wide) / 2;
            (fits(middle) ? fitting : too_wide) = middle;
        }
        return fitting * step_;
    }

    [[nodiscard]] Dimensions site_of(const Stage& stage) const {
        switch (stage.kind) {
            case Kind::load:
            case Kind::load_halved: return {shape_.lanes, shape_.load_run};
            case Kind::across: return {shape_.run * part_pixels_, 1};
            case Kind::write_video: return {shape_.lanes, 2};
            default: return {shape_.lanes, shape_.run};
        }
    }

    /// The area that a stage needs to make `area`.
    static Dimensions input_of(const Stage& stage, const Dimensions& area) {
        switch (stage.kind) {
            case Kind::halve: return {2 * area.width, 2 * area.height};
            case Kind::resize_down: return {area.width, stage.axes.down.span(area.height)};
            case Kind::resize_across: return {stage.axes.across.span(area.width), area.height};
            case Kind::rearrange:
                return stage.arrangement.transposes() ? Dimensions{area.height, area.width} : area;
            default: return {area.width + 2 * stage.radius.width, area.height + 2 * stage.radius.height};
        }
    }

    /// What it reads of that, since its sites cover `padded`. Stages that gather keep within their input.
    static Dimensions read_by(const Stage& stage, const Dimensions& area, const Dimensions& padded) {
        switch (stage.kind) {
            case Kind::resize_down: return input_of(stage, {padded.width, area.height});
            case Kind::resize_across: return input_of(stage, {area.width, padded.height});
            case Kind::rearrange: return input_of(stage, area);
            default: return input_of(stage, padded);
        }
    }

    static bool keeps_its_input(const Stage& stage) {
        return stage.kind == Kind::resize_down || stage.kind == Kind::resize_across ||
               stage.kind == Kind::rearrange || (stage.kind == Kind::across && stage.finishes());
    }

    /// The tile has two regions. A stage that cannot overwrite its input starts a buffer in the other one.
    struct Buffers {
        std::array<Dimensions, max_stages> areas;
        /// For each stage, the one that started its buffer, and for that one, the buffer's size.
        std::array<std::size_t, max_stages> owner;
        std::array<std::size_t, max_stages> region;
        std::array<Dimensions, max_stages> sizes;
        std::array<std::size_t, 2> region_cells;
    };

    /// An odd number of parts keeps the rows of a column in different banks, or sets of a cache.
    [[nodiscard]] std::size_t pitch_for(std::size_t width) const {
        return (divide_rounding_up(width, part_pixels_) | 1) * part_pixels_;
    }

    [[nodiscard]] Buffers buffers_for(const Dimensions& tile) const {
        Buffers buffers{};
        for (std::size_t index = 1; index < stages_.size(); ++index) {
            const bool starts = keeps_its_input(stages_[index]);
            buffers.owner[index] = starts ? index : buffers.owner[index - 1];
            buffers.region[index] = buffers.region[index - 1] ^ (starts ? 1 : 0);
        }
        const auto hold = [&](std::size_t index, const Dimensions& needed) {
            Dimensions& size = buffers.sizes[buffers.owner[index]];
            size = {std::max(size.width, needed.width), std::max(size.height, needed.height)};
        };
        Dimensions area = tile;
        for (std::size_t index = stages_.size(); index-- > 0;) {
            const Stage& stage = stages_[index];
            const Dimensions site = site_of(stage);
            const Dimensions padded{round_up(area.width, site.width), round_up(area.height, site.height)};
            buffers.areas[index] = area;
            if (index + 1 < stages_.size()) {
                hold(index, padded);
            }
            if (index > 0) {
                hold(index - 1, read_by(stage, area, padded));
            }
            if (stage.kind == Kind::down && stage.finishes()) {
                hold(index - 2,
                     {padded.width + stages_[index - 1].radius.width, padded.height + stage.radius.height});
            }
            area = input_of(stage, area);
        }
        for (std::size_t index = 0; index < stages_.size(); ++index) {
            // A steep resize can ask for sides whose product would overflow.
            const Dimensions size{std::min(buffers.sizes[index].width, cells_ + 1),
                                  std::min(buffers.sizes[index].height, cells_ + 1)};
            std::size_t& cells = buffers.region_cells[buffers.region[index]];
            cells = std::max(cells, pitch_for(size.width) * size.height);
        }
        return buffers;
    }

    [[nodiscard]] std::size_t needed_cells(const Dimensions& tile) const {
        const Buffers buffers = buffers_for(tile);
        return buffers.region_cells[0] + buffers.region_cells[1];
    }

    [[nodiscard]] double cost_of(const Stage& stage, std::size_t sites, const Dimensions& area) const {
        // A warp that is idle for a round costs no instructions, but leaves its unit with fewer to choose
        // from.
        const std::size_t issued = round_up(sites, std::min(issue_width, shape_.group_size));
        const double items = static_cast<double>(3 * issued + round_up(sites, shape_.group_size)) / 4;
        const Dimensions site = site_of(stage);
        const std::size_t row_starts = &stage == stages_.data() ? area.height * row_start_ : 0;
        return items * (static_cast<double>(site.width * site.height) * stage.total_cost() + round_cost) +
               static_cast<double>(row_starts) * stage.cost;
    }

    /// With the cost of one tile.
    [[nodiscard]] TileLayout measured(const Dimensions& tile) const {
        const Buffers buffers = buffers_for(tile);
        TileLayout layout{.shape = shape_, .cells = cells_, .tile = tile};
        cl_int2 from{};
        for (std::size_t index = 0; index < stages_.size(); ++index) {
            const Stage& stage = stages_[index];
            const Dimensions& area = buffers.areas[index];
            const Dimensions site = site_of(stage);
            const Dimensions grid{divide_rounding_up(area.width, site.width),
                                  divide_rounding_up(area.height, site.height)};
            const std::size_t per_line =
                stage.kind == Kind::across && shape_.lanes == 1 ? grid.height : grid.width;
            const cl_int2 to = int2(buffers.region[index] * buffers.region_cells[0],
                                    pitch_for(buffers.sizes[buffers.owner[index]].width));
            const cl_int2 origin = stage.arrangement.origin;
            layout.areas[index] = {
                .extent = int2(area),
                .size = int2(stage.size),
                .reach =
                    stage.kind == Kind::copy ? cl_int2{{-origin.s[0], -origin.s[1]}} : int2(stage.radius),
                .from = from,
                .to = to,
                .sites = static_cast<cl_int>(grid.width * grid.height),
                .sites_per_line = static_cast<cl_int>(per_line),
                .reciprocal = static_cast<cl_uint>((std::size_t{1} << reciprocal_bits) / per_line + 1)};
            layout.cost += cost_of(stage, grid.width * grid.height, area);
            from = to;
        }
        return layout;
    }

    std::span<const Stage> stages_;
    ChainShape shape_;
    std::size_t row_start_;
    bool is_gray_;
    std::size_t part_pixels_;
    std::size_t cells_;
    /// A tile's width is a multiple of this.
    std::size_t step_;
};

/// A search takes as long as a small frame's kernel, so a context remembers what it has found.
class LayoutMemory {
public:
    std::optional<TileLayout> best(const Context& context, const Pass& pass,
                                   const std::optional<Dimensions>& image) {
        const std::size_t busy_tiles =
            image ? defaults(context).chain.tiles_per_unit * context.device().limits().compute_units : 1;
        if (!pass.has_tile()) {
            return TileSearch{context, pass}.best(image, busy_tiles);
        }
        std::vector<double> key = key_of(pass, image.has_value());
        const std::scoped_lock lock{mutex_};
        if (const auto known = found_.find(key); known != found_.end()) {
            return known->second;
        }
        if (found_.size() == max_entries) {
            found_.clear();
        }
        return found_.emplace(std::move(key), TileSearch{context, pass}.best(image, busy_tiles))
            .first->second;
    }

private:
    static constexpr std::size_t max_entries = 256;

    /// All that a TileSearch reads of a pass.
    static std::vector<double> key_of(const Pass& pass, bool has_size) {
        std::vector<double> key;
        const auto add = [&](auto... values) { key.insert(key.end(), {static_cast<double>(values)...}); };
        add(pass.content, has_size);
        for (const Stage& stage : pass.stages) {
            const Arrangement& moved = stage.arrangement;
            add(stage.kind, stage.size.width, stage.size.height, stage.total_cost(), stage.radius.width,
                stage.radius.height, stage.finishes(), moved.transposes(), moved.origin.s[0],
                moved.origin.s[1], stage.axes.across.taps, stage.axes.down.taps);
        }
        return key;
    }

    std::mutex mutex_;
    std::map<std::vector<double>, std::optional<TileLayout>> found_;
};

}  // namespace

std::optional<TileLayout> lay_out(const Context& context, const Pass& pass) {
    return state_of(context).tile_layouts.get<LayoutMemory>().best(context, pass, pass.size());
}

double cost_per_pixel(const Context& context, const Pass& pass) {
    const std::optional<TileLayout> layout =
        state_of(context).tile_layouts.get<LayoutMemory>().best(context, pass, std::nullopt);
    return layout ? layout->cost : std::numeric_limits<double>::infinity();
}

}  // namespace clkit::detail

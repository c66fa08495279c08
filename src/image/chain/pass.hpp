// The stages that one kernel runs, and where their areas lie in its tile.
#pragma once

#include "core/builtin/defaults/defaults.hpp"
#include "image/chain/step.hpp"

#include <array>
#include <optional>
#include <vector>

namespace clkit::detail {

/// What is known of all pixels. Each kind is also one of those after it.
enum class Content { gray, opaque, any };

struct Pass {
    /// The first one loads.
    std::vector<Stage> stages;
    /// At every stage.
    Content content;
    /// Whether the source has four floats for a pixel.
    bool reads_wide_pixels;
    std::vector<std::string_view> names{};

    [[nodiscard]] const Dimensions& size() const { return stages.back().size; }
    [[nodiscard]] bool has_tile() const { return stages.size() > 1; }
};

/// More would not fit the 1024 bytes of arguments that every device allows.
constexpr std::size_t max_stages = 8;

/// Mirrors Stage in kernels/image/chain/tile.cl.
struct StageArea {
    cl_int2 extent;
    cl_int2 size;
    cl_int2 reach;
    cl_int2 from;
    cl_int2 to;
    cl_int sites;
    cl_int sites_per_line;
    cl_uint reciprocal;
    cl_int unused;
};

struct TileLayout {
    /// With the group and the loads that this pass has, and the bytes that the device allows.
    ChainShape shape;
    std::size_t cells;
    Dimensions tile;
    std::array<StageArea, max_stages> areas;
    /// Of the whole pass, in taps.
    double cost;
};

/// The cheapest layout for the pass's own size. Nothing if even the smallest tile does not fit.
std::optional<TileLayout> lay_out(const Context& context, const Pass& pass);

/// What the pass costs for each pixel of a large result, or infinity. The planner goes by this, so that
/// images of all sizes share their kernels.
double cost_per_pixel(const Context& context, const Pass& pass);

}  // namespace clkit::detail

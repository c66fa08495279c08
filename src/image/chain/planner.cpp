// Steps join the open pass for as long as their halos cost less than a trip through memory would.
#include "image/chain/planner.hpp"

#include "image/chain/frame.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clkit::detail {
namespace {

constexpr double impossible = std::numeric_limits<double>::infinity();

// For one pixel, in taps.
constexpr double load_cost = 6;
constexpr double video_cost = 8;
/// Of writing floats to memory and reading them again.
constexpr double trip_cost = 50;

/// In bytes: what is left of a kernel's 1024 once it has its source and destination, and the most that a
/// stage and another buffer take of that.
constexpr std::size_t argument_room = 920;
constexpr std::size_t stage_argument_bytes = 112;
constexpr std::size_t buffer_argument_bytes = 56;
static_assert(argument_room / stage_argument_bytes == max_stages);
static_assert(stage_argument_bytes + PixelChain::max_expression_images * buffer_argument_bytes <=
              argument_room);

double pixels_in(const Dimensions& size) {
    return static_cast<double>(size.width) * static_cast<double>(size.height);
}

bool has_room_for_arguments(const Pass& pass) {
    std::size_t bytes = 0;
    for (const Stage& stage : pass.stages) {
        bytes += stage_argument_bytes;
        for (const ColorStep* step : stage.steps) {
            bytes += buffer_argument_bytes * (step->layers.size() + (step->table ? 1 : 0));
        }
    }
    return bytes <= argument_room;
}

/// A pass that only loads an image between two others.
Pass new_pass(const Dimensions& size, Content content) {
    return {{{Stage::Kind::load, size, load_cost}}, content, content != Content::gray};
}

Pass with_stages(Pass pass, const Operation& operation, std::span<const Stage> stages) {
    pass.stages.insert(pass.stages.end(), stages.begin(), stages.end());
    if (!operation.keeps_opaque || stages.front().border == Border::zero) {
        pass.content = Content::any;
    }
    if (!operation.name.empty()) {
        pass.names.push_back(operation.name);
    }
    return pass;
}

class Planner {
public:
    Planner(const Context& context, const Source& source)
        : context_{context}, open_{new_pass(source.size, Content::any)}, reads_image_{source.is_image} {
        if (source.alpha == AlphaMode::opaque) {
            open_.content = facts_of(source.format).is_gray ? Content::gray : Content::opaque;
        }
        open_.reads_wide_pixels = source.format == PixelFormat::rgba32f;
    }

    void add(const ColorStep& step) {
        const Content content = content_after(step);
        open_.stages.back().steps.push_back(&step);
        // More channels need more of the tile.
        if (!has_room_for_arguments(open_) || (content > open_.content && !fits_with(content))) {
            open_.stages.back().steps.pop_back();
            close();
            open_.stages.back().steps.push_back(&step);
        }
        open_.content = std::max(open_.content, content);
        open_.names.push_back(step.name);
    }

    void add(const ImageStep& step) {
        for (Operation& operation : step(context_, open_.size())) {
            result_.transposes = result_.transposes != operation.transposes;
            if (!fuse(operation)) {
                make_image();
                open_ = new_pass(operation.size, Content::any);
                result_.passes.emplace_back(std::move(operation));
            }
        }
    }

    void add(const MeasuringStep& step) {
        make_image();
        result_.passes.emplace_back(&step);
    }

    Schedule finish(const Target& target) && {
        if (target.is_video) {
            const Operation writing{.size = open_.size()};
            const std::array stage{Stage{Stage::Kind::write_video, open_.size(), video_cost}};
            if (cost_of(with_stages(open_, writing, stage)) == impossible) {
                close();
            }
            open_ = with_stages(open_, writing, stage);
        }
        result_.size = open_.size();
        const bool has_made_image = std::ranges::any_of(result_.passes, [](const auto& pass) {
            return !std::holds_alternative<const MeasuringStep*>(pass);
        });
        if (!(is_idle() && reads_image_ && target.is_image && (has_made_image || target.is_source))) {
            close();
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] bool is_idle() const {
        return !open_.has_tile() && open_.stages[0].kind == Stage::Kind::load &&
               open_.stages[0].steps.empty();
    }

    [[nodiscard]] double cost_of(const Pass& pass) const {
        return has_room_for_arguments(pass)
                   ? cost_per_pixel(context_, pass) * std::max(pixels_in(pass.size()), 1.0)
                   : impossible;
    }

    [[nodiscard]] bool fits_with(Content content) const {
        Pass wider = open_;
        wider.content = content;
        return !wider.has_tile() || cost_of(wider) != impossible;
    }

    /// The pass's result is gray floats if it can be, and otherwise an image.
    void close() {
        Pass next = new_pass(open_.size(), open_.content);
        reads_image_ = open_.content != Content::gray;
        result_.passes.emplace_back(std::exchange(open_, std::move(next)));
    }

    void make_image() {
        if (!is_idle() || !reads_image_) {
            close();
            reads_image_ = true;
            open_ = new_pass(open_.size(), Content::any);
        }
    }

    /// False, with nothing done, if the operation is better off alone.
    bool fuse(const Operation& operation) {
        const Dimensions size = open_.size();
        if (operation.stages.empty() || !has_pixels(size) || !has_pixels(operation.size)) {
            return false;
        }
        if (operation.stages.front().kind == Stage::Kind::halve && is_idle()) {
            open_.stages[0] = {Stage::Kind::load_halved, operation.size, 4 * load_cost};
            open_.names.push_back(operation.name);
            return true;
        }
        const std::span stages{operation.stages};
        const double trip = trip_cost * pixels_in(size);
        const Pass joined = with_stages(open_, operation, stages);
        // A border that wraps is far from the tile, so only a load can reach it.
        const bool can_join = !open_.has_tile() || stages.front().border != Border::wrap;
        const double joined_cost = can_join ? cost_of(joined) : impossible;

        double own_work = 0;
        for (const Stage& stage : stages) {
            own_work += stage.cost * pixels_in(stage.size);
        }
        own_work = operation.alone_cost ? *operation.alone_cost * pixels_in(size) : own_work;
        const double closing_cost = is_idle() ? 0 : cost_of(open_) + trip;
        // Its own kernels need an image on both sides, and may need a build for a new radius.
        const double alone_cost = closing_cost + own_work + 2 * trip;
        if (joined_cost <= closing_cost + own_work + (is_idle() ? trip : 0)) {
            open_ = joined;
            return true;
        }
        const Pass fresh = with_stages(new_pass(size, open_.content), operation, stages);
        const double fresh_cost = is_idle() ? impossible : closing_cost + cost_of(fresh);
        const std::optional<std::array<Pass, 2>> halves = split(operation);
        const double split_cost = halves ? cost_of((*halves)[0]) + trip + cost_of((*halves)[1]) : impossible;

        const double least = std::min({joined_cost, fresh_cost, split_cost});
        if (alone_cost < least) {
            return false;
        }
        if (joined_cost == least) {
            open_ = joined;
        } else if (fresh_cost == least) {
            close();
            open_ = fresh;
        } else {
            open_ = halves.value()[0];
            close();
            open_ = halves.value()[1];
        }
        return true;
    }

    /// A separable filter as two passes, each of which has a halo on one axis only. The first is the open
    /// one.
    [[nodiscard]] std::optional<std::array<Pass, 2>> split(const Operation& operation) const {
        const Stage& across = operation.stages.front();
        if (across.kind != Stage::Kind::across || across.finishes() ||
            (open_.has_tile() && across.border == Border::wrap)) {
            return std::nullopt;
        }
        Stage down = operation.stages.back();
        down.border = across.border;
        Pass first =
            with_stages(open_, operation, std::array{across, Stage{Stage::Kind::copy, across.size, 1}});
        Pass second = with_stages(new_pass(across.size, first.content), operation, std::array{down});
        return std::array{std::move(first), std::move(second)};
    }

    const Context& context_;
    Schedule result_{};
    Pass open_;
    /// Whether what the open pass loads is an ImageBuffer.
    bool reads_image_;
};

}  // namespace

Schedule schedule(const Context& context, ChainSteps steps, const Source& source, const Target& target) {
    Planner planner{context, source};
    for (const std::shared_ptr<const ChainStep>& step : steps) {
        std::visit([&](const auto& action) { planner.add(action); }, step->action);
    }
    return std::move(planner).finish(target);
}

}  // namespace clkit::detail

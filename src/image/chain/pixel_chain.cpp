// Checking a chain's frames, and running its passes one after the other.
#include <clkit/image/pixel_chain.hpp>

#include "image/chain/frame.hpp"
#include "image/chain/pass_program.hpp"
#include "image/chain/planner.hpp"
#include "image/common/allocate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clkit {
namespace {

using namespace detail;

bool only_measures(const std::shared_ptr<const ChainStep>& step) {
    return std::holds_alternative<MeasuringStep>(step->action);
}

Target target_of(const Frame& source, const Frame& destination) {
    return {is_image(destination), destination.format() == PixelFormat::nv12,
            is_image(source) && same_bytes(region_of(source.bytes()), region_of(destination.bytes()))};
}

/// Calls `visit` with each colour step of a schedule, and the size of the image that it meets.
template <class Visit>
void for_each_color_step(const Schedule& planned, const Visit& visit) {
    for (const auto& entry : planned.passes) {
        if (const Pass* pass = std::get_if<Pass>(&entry)) {
            for (const Stage& stage : pass->stages) {
                for (const ColorStep* step : stage.steps) {
                    visit(*step, stage.size);
                }
            }
        }
    }
}

/// A chain of one colour step is how the function of its name works.
std::string_view function_name(ChainSteps steps) {
    const ColorStep* const step = steps.size() == 1 ? std::get_if<ColorStep>(&steps[0]->action) : nullptr;
    return step != nullptr ? step->name : "PixelChain::apply";
}

/// One application of a chain. All is checked before anything is enqueued.
class ChainRun {
public:
    ChainRun(ChainSteps steps, const Frame& source, const Context& context, const Target& target)
        : context_{context}, require_{function_name(steps), context}, source_{source} {
        require_.readable(frame_operand("source", source));
        planned_ =
            schedule(context, steps,
                     {size_of(source), source.format(), source.layout().alpha, is_image(source)}, target);
        check_layers(context, steps, planned_);
    }

    [[nodiscard]] const Schedule& planned() const noexcept { return planned_; }

    void check_size(const Dimensions& destination) const {
        const Dimensions& size = planned_.size;
        if (destination != size) {
            require_.refuse("{} is {}x{}, but 'destination' is {}x{}",
                            size == size_of(source_) ? "'source'" : "the result", size.width, size.height,
                            destination.width, destination.height);
        }
    }

    std::vector<Measurement> into(const Frame& destination) const {
        check_size(size_of(destination));
        if (!destination.is_writable()) {
            require_.refuse(
                "'destination' must be written, but is a frame of a read-only view or of a const image");
        }
        require_.writable(frame_operand("destination", destination));

        const auto& passes = planned_.passes;
        const auto measures = [](const auto& pass) {
            return std::holds_alternative<const MeasuringStep*>(pass);
        };
        std::vector<Measurement> measured;
        Frame current = source_;
        for (auto entry = passes.begin(); entry != passes.end(); ++entry) {
            const bool is_last = std::all_of(entry + 1, passes.end(), measures);
            if (const Pass* pass = std::get_if<Pass>(&*entry)) {
                const Frame result =
                    is_last ? destination : between(pass->size(), planned_.hands_on_gray(entry));
                if (!result.empty()) {
                    run_pass(*pass, current, result, {.source_height = current.height()});
                }
                current = result;
            } else if (const Operation* operation = std::get_if<Operation>(&*entry)) {
                const Frame result = is_last ? destination : between(operation->size, false);
                ImageBuffer image = as_image(result);
                operation->alone(as_image(current), image);
                current = result;
            } else {
                measured.push_back(std::get<const MeasuringStep*>(*entry)->measure(as_image(current)));
            }
        }
        return measured;
    }

    std::vector<Measurement> into(ImageBuffer& destination, Provenance provenance) const {
        std::vector<Measurement> measured = into(writable_frame(destination));
        provenance.transposed = provenance.transposed != planned_.transposes;
        // A photo on a blank canvas is still that photo.
        for_each_color_step(planned_, [&](const ColorStep& step, const Dimensions& /*size*/) {
            if (step.layer_corner && !provenance.metadata) {
                provenance = step.layers.front().source(context_).provenance;
            }
        });
        set_provenance(destination, std::move(provenance));
        return measured;
    }

    [[nodiscard]] ImageBuffer new_image() const {
        return allocate_image(context_, planned_.size.width, planned_.size.height);
    }

private:
    /// The context's pool gives the memory of one pass to the next but one.
    [[nodiscard]] Frame between(const Dimensions& size, bool is_gray) const {
        if (is_gray) {
            return {Buffer<float>{context_, size.width * size.height}, size.width, size.height,
                    PixelFormat::gray32f};
        }
        ImageBuffer image = allocate_image(context_, size.width, size.height);
        return writable_frame(image);
    }

    const Context& context_;
    OperandChecks require_;
    const Frame& source_;
    Schedule planned_{};
};

ChainPlan describe(const Context& context, const Schedule& planned) {
    ChainPlan plan{planned.size.width, planned.size.height, {}};
    for (const auto& entry : planned.passes) {
        ChainPass& described = plan.passes.emplace_back();
        if (const Pass* pass = std::get_if<Pass>(&entry)) {
            described.steps.assign(pass->names.begin(), pass->names.end());
            described.channels = pass->content == Content::gray     ? 1
                                 : pass->content == Content::opaque ? 3
                                                                    : 4;
            if (has_pixels(pass->size())) {
                const Dimensions tile = lay_out(context, *pass).value().tile;
                described.tile_width = tile.width;
                described.tile_height = tile.height;
            }
        } else {
            const Operation* const operation = std::get_if<Operation>(&entry);
            described.steps.emplace_back(operation != nullptr ? operation->name
                                                              : std::get<const MeasuringStep*>(entry)->name);
            described.is_fused = false;
        }
    }
    return plan;
}

}  // namespace

void detail::check_layers(const Context& context, ChainSteps steps, const Schedule& planned) {
    const OperandChecks require{function_name(steps), context};
    for_each_color_step(planned, [&](const ColorStep& step, const Dimensions& size) {
        for (const NamedLayer& layer : step.layers) {
            const Frame frame = layer.source(context).frame;
            require.readable(frame_operand(layer.name, frame));
            if (!step.layer_corner && size_of(frame) != size) {
                require.refuse("'{}' is {}x{}, but the image at its expression is {}x{}", layer.name,
                               frame.width(), frame.height(), size.width, size.height);
            }
        }
    });
}

std::string to_string(const ChainPlan& plan) {
    std::string text;
    for (const ChainPass& pass : plan.passes) {
        text += fmt::format("Pass {}: {}", &pass - plan.passes.data() + 1,
                            pass.steps.empty() ? "conversion" : "");
        text += fmt::to_string(fmt::join(pass.steps, ", "));
        text += pass.is_fused ? fmt::format(" (one kernel, {} {}, tiles of {}x{})\n", pass.channels,
                                            pass.channels == 1 ? "channel" : "channels", pass.tile_width,
                                            pass.tile_height)
                              : " (by itself)\n";
    }
    return text;
}

bool PixelChain::measures() const {
    return std::ranges::any_of(steps_, only_measures);
}

bool PixelChain::changes_pixels() const {
    return !std::ranges::all_of(steps_, only_measures);
}

std::vector<std::filesystem::path> PixelChain::files() const {
    std::vector<std::filesystem::path> all;
    for (const std::shared_ptr<const ChainStep>& step : steps_) {
        all.insert(all.end(), step->files.begin(), step->files.end());
    }
    return all;
}

void PixelChain::check(const Context& context) const {
    ImageBuffer pixel{context, 1, 1};
    PixelChain expressions;
    for (const std::shared_ptr<const ChainStep>& step : steps_) {
        if (const auto* color = std::get_if<ColorStep>(&step->action)) {
            ColorStep trial = *color;
            for (NamedLayer& layer : trial.layers) {
                (void)layer.source(context);
                layer.source = given_layer({pixel});
            }
            if (trial.table) {
                (void)trial.table->on(context);
            }
            if (!trial.expression.empty()) {
                ChainStep{std::move(trial)}.add_to(expressions);
            }
        } else if (!step->files.empty()) {
            std::get<ImageStep>(step->action)(context, size_of(pixel));
        }
    }
    expressions.apply(pixel, pixel);
}

ChainPlan PixelChain::plan(const Frame& source) const {
    return describe(source.context(), ChainRun{steps_, source, source.context(), {}}.planned());
}

ChainPlan PixelChain::plan(const Frame& source, const Frame& destination) const {
    const ChainRun run{steps_, source, destination.context(), target_of(source, destination)};
    run.check_size(size_of(destination));
    return describe(destination.context(), run.planned());
}

ImageBuffer PixelChain::apply(const ImageBuffer& source) const {
    const Frame frame{source};
    const ChainRun run{steps_, frame, source.context(), {}};
    ImageBuffer result = run.new_image();
    run.into(result, provenance_of(source));
    return result;
}

ImageBuffer PixelChain::apply(const Frame& source) const {
    const ChainRun run{steps_, source, source.context(), {}};
    ImageBuffer result = run.new_image();
    run.into(result, {});
    return result;
}

std::vector<Measurement> PixelChain::apply(const ImageBuffer& source, ImageBuffer& destination) const {
    const Frame frame{source};
    const ChainRun run{steps_, frame, destination.context(), target_of(frame, destination)};
    if (&destination != &source || run.planned().size == size_of(source)) {
        return run.into(destination, provenance_of(source));
    }
    ImageBuffer result = run.new_image();
    std::vector<Measurement> measured = run.into(result, provenance_of(source));
    destination = std::move(result);
    return measured;
}

std::vector<Measurement> PixelChain::apply(const Frame& source, ImageBuffer& destination) const {
    return ChainRun{steps_, source, destination.context(), target_of(source, destination)}.into(destination,
                                                                                                {});
}

std::vector<Measurement> PixelChain::apply(const Frame& source, const Frame& destination) const {
    return ChainRun{steps_, source, destination.context(), target_of(source, destination)}.into(destination);
}

}  // namespace clkit

#include "filter/pipeline.hpp"

#include <clkit/core/error.hpp>

#include "common/status.hpp"

#include <algorithm>

namespace clkit::tool {

PixelChain& Pipeline::pixels() {
    if (stages_.empty() || !std::holds_alternative<PixelChain>(stages_.back())) {
        stages_.emplace_back(PixelChain{});
    }
    return std::get<PixelChain>(stages_.back());
}

void Pipeline::add(Filter filter) {
    stages_.emplace_back(std::in_place_type<Filter>, std::move(filter));
}

void Pipeline::add_blend(const std::filesystem::path& layer, Blend blend) {
    stages_.emplace_back(Layer{layer, std::move(blend)});
}

void Pipeline::add_measure(Measure measure) {
    stages_.emplace_back(std::in_place_type<Measure>, std::move(measure));
}

bool Pipeline::measures() const {
    return std::ranges::any_of(stages_, [](auto& stage) { return std::holds_alternative<Measure>(stage); });
}

bool Pipeline::only_measures() const {
    return measures() &&
           std::ranges::all_of(stages_, [](auto& stage) { return std::holds_alternative<Measure>(stage); });
}

std::vector<std::filesystem::path> Pipeline::layers() const {
    std::vector<std::filesystem::path> files;
    for (const auto& stage : stages_) {
        if (const auto* layer = std::get_if<Layer>(&stage)) {
            files.push_back(layer->file);
        }
    }
    return files;
}

void Pipeline::prepare(const Context& context, const LoadOptions& options) {
    for (auto& stage : stages_) {
        if (auto* layer = std::get_if<Layer>(&stage)) {
            layer->image = load_image(context, layer->file, options);
        }
    }
    try {
        ImageBuffer empty{context, 0, 0};
        apply(empty);
    } catch (const ArgumentError& error) {
        throw UsageError{error.what()};
    }
}

std::vector<Measurement> Pipeline::apply(ImageBuffer& image) const {
    std::vector<Measurement> measured;
    for (const auto& stage : stages_) {
        if (const auto* chain = std::get_if<PixelChain>(&stage)) {
            chain->apply(image, image);
        } else if (const auto* filter = std::get_if<Filter>(&stage)) {
            (*filter)(image);
        } else if (const auto* layer = std::get_if<Layer>(&stage)) {
            layer->blend(layer->image.value(), image);
        } else {
            measured.push_back(std::get<Measure>(stage)(image));
        }
    }
    return measured;
}

}  // namespace clkit::tool

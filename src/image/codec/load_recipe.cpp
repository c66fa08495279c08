#include "image/codec/load_recipe.hpp"

#include "image/profile/host_conversion.hpp"

#include <climits>
#include <utility>

namespace clkit::detail {

LoadRecipe::LoadRecipe(Metadata metadata, const SampleFormat& stored, const LoadOptions& options)
    : format{stored} {
    const auto space = std::make_shared<const FileSpace>(declared_space(metadata.color, stored));
    provenance = {std::make_shared<const Metadata>(std::move(metadata)), space,
                  swaps_axes(stored.orientation), options.raw};
    if (options.raw) {
        format = stored.raw();
        return;
    }
    encoding = space->encoding;
    if (space->to_light) {
        to_light = space->to_light;
        format = light_format(stored);
    } else if (stored.is_float()) {
        if (!space->is_linear()) {
            to_light = transform_by_curves(encoding.curves);
            format = light_format(stored);
        }
        format.curve = TransferCurve::linear;
        encoding.curves.clear();
    }
}

std::size_t LoadRecipe::channels() const noexcept {
    const SampleFormat& stored = provenance.space->samples;
    return stored.channels() - (stored.cmyk ? 1 : 0);
}

int LoadRecipe::bits_per_sample() const noexcept {
    return static_cast<int>(provenance.space->samples.sample_bytes()) * CHAR_BIT;
}

}  // namespace clkit::detail

// What `clkit filter` does to each image.
#pragma once

#include <clkit/image/image_file.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "filter/measurements.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

namespace clkit::tool {

/// Built without a device. prepare() then comes before the first apply().
class Pipeline {
public:
    using Filter = std::function<void(ImageBuffer& image)>;
    using Blend = std::function<void(const ImageBuffer& layer, ImageBuffer& image)>;
    using Measure = std::function<Measurement(const ImageBuffer& image)>;

    /// The chain at the end, so that per-pixel steps in a row become one kernel.
    PixelChain& pixels();
    /// `filter` must accept an empty image.
    void add(Filter filter);
    void add_blend(const std::filesystem::path& layer, Blend blend);
    void add_measure(Measure measure);

    [[nodiscard]] std::size_t stage_count() const { return stages_.size(); }
    [[nodiscard]] bool measures() const;
    [[nodiscard]] bool only_measures() const;
    /// The files that the steps themselves read.
    [[nodiscard]] std::vector<std::filesystem::path> layers() const;

    /// Loads the layers and tries every stage, so that a bad value is refused once and not for each file.
    void prepare(const Context& context, const LoadOptions& options);

    /// Returns what was measured.
    std::vector<Measurement> apply(ImageBuffer& image) const;

private:
    struct Layer {
        std::filesystem::path file;
        Blend blend;
        std::optional<ImageBuffer> image;
    };

    std::vector<std::variant<PixelChain, Filter, Layer, Measure>> stages_;
};

}  // namespace clkit::tool

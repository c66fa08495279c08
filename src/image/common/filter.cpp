#include "image/common/filter.hpp"

#include <clkit/algorithm/copy.hpp>

#include "image/common/allocate.hpp"

namespace clkit::detail {

FilterImages checked_images(const OperandChecks& require, const ImageBuffer& source, ImageBuffer& destination,
                            std::string_view source_name) {
    const Operand written = image_operand("destination", destination);
    require.readable(image_operand(source_name, source));
    require.writable(written);
    // Some filters add to what an earlier pass left there.
    require.readable(written);
    return {source.pixels(), destination.pixels(), int2(source.width(), source.height())};
}

FilterImages apart(FilterImages images) {
    if (overlap(region_of(images.source), region_of(images.destination))) {
        const BufferView<Pixel> original = scratch<Pixel>(images.context(), images.source.size());
        copy(images.source, original);
        images.source = original;
    }
    return images;
}

void run_resampler(std::string_view function, const ImageBuffer& source, ImageBuffer& destination,
                   const std::function<void(const FilterImages&)>& filter) {
    const OperandChecks require{function, destination.context()};
    const FilterImages images = checked_images(require, source, destination);
    if (destination.empty()) {
        return;
    }
    if (source.empty()) {
        require.refuse("'source' is {}x{}, so it has no pixels to make {}x{} from", source.width(),
                       source.height(), destination.width(), destination.height());
    }
    filter(apart(images));
    destination.inherit_metadata(source);
}

void run_filter(std::string_view function, const ImageBuffer& source, ImageBuffer& destination,
                const std::function<void(const FilterImages&)>& filter) {
    OperandChecks{function, destination.context()}.same_size(image_operand("source", source),
                                                             image_operand("destination", destination));
    run_resampler(function, source, destination, filter);
}

ImageBuffer allocate_like(const ImageBuffer& image) {
    return allocate_image(image.context(), image.width(), image.height());
}

BuildOptions border_options(Border border) {
    return BuildOptions{}.define("BORDER", static_cast<int>(border));
}

}  // namespace clkit::detail

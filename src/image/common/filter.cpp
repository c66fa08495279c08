#include "image/common/filter.hpp"

#include <clkit/algorithm/copy.hpp>

#include "image/common/allocate.hpp"

#include <fmt/format.h>

namespace clkit::detail {

void require_same_size(std::string_view function, std::string_view source_name, const ImageBuffer& source,
                       const ImageBuffer& destination) {
    if (source.width() != destination.width() || source.height() != destination.height()) {
        throw ArgumentError{fmt::format("{}: '{}' is {}x{}, but 'destination' is {}x{}", function,
                                        source_name, source.width(), source.height(), destination.width(),
                                        destination.height())};
    }
}

FilterImages checked_images(std::string_view function, const ImageBuffer& source, ImageBuffer& destination,
                            std::string_view source_name) {
    FilterImages images{source.pixels(), destination.pixels(), int2(source.width(), source.height())};
    require_readable(images.context(), {function, source_name, region_of(images.source)});
    require_writable(images.context(), {function, "destination", region_of(images.destination)});
    // Some filters add to what an earlier pass left there.
    require_readable(images.context(), {function, "destination", region_of(images.destination)});
    return images;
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
    const FilterImages images = checked_images(function, source, destination);
    if (destination.empty()) {
        return;
    }
    if (source.empty()) {
        throw ArgumentError{fmt::format("{}: 'source' is {}x{}, so it has no pixels to make {}x{} from",
                                        function, source.width(), source.height(), destination.width(),
                                        destination.height())};
    }
    filter(apart(images));
}

void run_filter(std::string_view function, const ImageBuffer& source, ImageBuffer& destination,
                const std::function<void(const FilterImages&)>& filter) {
    require_same_size(function, "source", source, destination);
    run_resampler(function, source, destination, filter);
}

ImageBuffer allocate_like(const ImageBuffer& image) {
    return allocate_image(image.context(), image.width(), image.height());
}

BuildOptions border_options(Border border) {
    return BuildOptions{}.define("BORDER", static_cast<int>(border));
}

}  // namespace clkit::detail

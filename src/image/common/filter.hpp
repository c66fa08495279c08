// What all filters share on the host: their checks, and filtering an image into itself.
#pragma once

#include <clkit/image/border.hpp>
#include <clkit/image/image_buffer.hpp>

#include "core/builtin/builtin.hpp"

#include <functional>
#include <string_view>

namespace clkit::detail {

using Dimensions = Operand::Extent;

/// The memory of one filter run. Within run_filter(), the two never overlap and neither is empty.
struct FilterImages {
    BufferView<const Pixel> source;
    BufferView<Pixel> destination;
    cl_int2 size;  ///< Of the source.

    [[nodiscard]] const Context& context() const noexcept { return destination.context(); }
    [[nodiscard]] std::size_t width() const noexcept { return static_cast<std::size_t>(size.s[0]); }
    [[nodiscard]] std::size_t height() const noexcept { return static_cast<std::size_t>(size.s[1]); }
    [[nodiscard]] Dimensions source_size() const noexcept { return {width(), height()}; }

    /// For a launch that would take long on a large image.
    [[nodiscard]] Range with_taps_per_pixel(const Range& range, std::size_t taps) const {
        return with_taps(range, static_cast<double>(source.size()) * static_cast<double>(taps));
    }
};

/// Checks that both images can be used and have the same size, then calls `filter` unless they are empty.
/// When they are the same image, the filter reads a copy. The destination inherits the source's metadata.
void run_filter(std::string_view function, const ImageBuffer& source, ImageBuffer& destination,
                const std::function<void(const FilterImages&)>& filter);

/// The same for a filter whose destination may have any size.
void run_resampler(std::string_view function, const ImageBuffer& source, ImageBuffer& destination,
                   const std::function<void(const FilterImages&)>& filter);

inline Operand image_operand(std::string_view name, const ImageBuffer& image) {
    return {name, Internals::pixels(image), Operand::Extent{image.width(), image.height()}};
}

// The parts of run_filter(), for work that needs no copy to run in place.
FilterImages checked_images(const OperandChecks& require, const ImageBuffer& source, ImageBuffer& destination,
                            std::string_view source_name = "source");
/// `images`, with a copy of the source if it overlaps the destination.
FilterImages apart(FilterImages images);

/// An image of the same size with unspecified pixels.
ImageBuffer allocate_like(const ImageBuffer& image);

/// The define that kernels/image/common/border.cl needs.
BuildOptions border_options(Border border);

inline cl_int2 int2(std::size_t x, std::size_t y) {
    return {{static_cast<cl_int>(x), static_cast<cl_int>(y)}};
}

inline cl_int2 int2(const Dimensions& extent) {
    return int2(extent.width, extent.height);
}

inline bool has_pixels(const Dimensions& size) {
    return size.width != 0 && size.height != 0;
}

inline Dimensions size_of(const ImageBuffer& image) {
    return {image.width(), image.height()};
}

}  // namespace clkit::detail

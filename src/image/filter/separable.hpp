// Filters that combine a pixel's neighbours along x and then along y.
#pragma once

#include "image/common/filter.hpp"
#include "image/filter/finish.hpp"

#include <span>

namespace clkit::detail {

/// The largest radius that a CPU filters in one pass.
constexpr int max_tile_radius = 128;

/// Each list has an odd length and runs from left to right, or from top to bottom.
struct SeparableWeights {
    std::span<const float> x;
    std::span<const float> y;

    [[nodiscard]] std::size_t radius_x() const noexcept { return x.size() / 2; }
    [[nodiscard]] std::size_t radius_y() const noexcept { return y.size() / 2; }
};

/// As in kernels/image/filter/combine.cl.
enum class Combine { sum, minimum, maximum };

struct SeparableFilter {
    SeparableWeights weights;  ///< Only their number matters to a minimum or maximum.
    Border border;
    Combine combine;
    Finish finish;
};

/// Finishes the sums that the destination holds.
void finish_in_own_pass(const FilterImages& images, const Finish& finish);

/// False, with nothing done, if the radius is too large.
[[nodiscard]] bool filter_in_one_pass(const FilterImages& images, const SeparableFilter& filter);

/// `pass` filters the columns with its second argument, and stores them as rows.
template <class Axis, class Pass>
void filter_in_two_passes(const FilterImages& images, Axis along_x, Axis along_y, const Pass& pass) {
    const BufferView<Pixel> transposed = scratch<Pixel>(images.context(), images.source.size());
    pass({images.source, transposed, images.size}, along_y);
    pass({transposed, images.destination, int2(images.height(), images.width())}, along_x);
}

/// A weighted sum of any radius.
void filter_separably(const FilterImages& images, const SeparableWeights& weights, Border border,
                      const Finish& finish = {});

}  // namespace clkit::detail

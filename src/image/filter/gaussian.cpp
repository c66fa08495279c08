// A wide blur leaves no detail that a coarse grid could not hold. So the image is shrunk to cells, blurred
// there by what the shrinking and the enlarging have not already done, and enlarged again. Nearly all of the
// error is where the Gaussian is cut off, and it is in proportion to the length of a cell over sigma.
#include "image/filter/gaussian.hpp"

#include "image/filter/gaussian_weights.hpp"
#include "image/filter/separable.hpp"
#include "image/geometry/resample.hpp"

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

/// This bounds the error by 0.0005 for values in [0, 1].
constexpr float cells_per_sigma = 16;
static_assert(min_coarse_sigma == 2 * cells_per_sigma);
/// By then the grid is so small that longer cells would only slow the shrinking down.
constexpr float max_cell_length = 16;
/// With fewer, a cell would be far from a whole number of pixels, and weigh them unevenly.
constexpr std::size_t min_cells = 16;
/// The outermost cell then sees only the border, so the same border goes on beyond it.
constexpr std::size_t margin_cells = 3;

/// The cells divide the axis exactly, so a border that mirrors or wraps does the same on the grid.
CellAxis cell_axis(float sigma, std::size_t length, Border border) {
    const std::size_t cell_length = std::min(
        static_cast<std::size_t>(std::min(sigma / cells_per_sigma, max_cell_length)), length / min_cells);
    if (cell_length < 2) {
        return {length, length, 0};
    }
    const bool repeats = border == Border::mirror || border == Border::wrap;
    return {length, divide_rounding_up(length, cell_length), repeats ? 0 : margin_cells};
}

std::vector<float> cell_weights(float sigma, const CellAxis& axis, Border border) {
    GaussianShape shape{sigma};
    if (!axis.has_pixel_cells()) {
        constexpr double variance_of_both_splines = 2.0 / 3;
        const double scale = static_cast<double>(axis.cells) / static_cast<double>(axis.length);
        shape.sigma = std::sqrt(std::pow(shape.sigma * scale, 2) - variance_of_both_splines);
        shape.cut *= scale;
    }
    return gaussian_weights(shape, axis.all_cells(), border);
}

}  // namespace

void blur_by_gaussian(const FilterImages& images, float sigma, Border border, const Finish& finish) {
    const CellAxis across = cell_axis(sigma, images.width(), border);
    const CellAxis down = cell_axis(sigma, images.height(), border);
    const std::vector<float> along_x = cell_weights(sigma, across, border);
    const std::vector<float> along_y = cell_weights(sigma, down, border);
    if (across.has_pixel_cells() && down.has_pixel_cells()) {
        return filter_separably(images, {along_x, along_y}, border, finish);
    }
    const cl_int2 grid = int2(across.all_cells(), down.all_cells());
    const BufferView<Pixel> cells = scratch<Pixel>(images.context(), across.all_cells() * down.all_cells());
    const BufferView<Pixel> blurred = scratch<Pixel>(images.context(), cells.size());
    resample({images.source, cells, images.size}, spline_axes(across, down, true), border);
    filter_separably({cells, blurred, grid}, {along_x, along_y}, border);
    resample({blurred, images.destination, grid}, spline_axes(across, down, false), border);
    finish_in_own_pass(images, finish);
}

}  // namespace clkit::detail

// NPP's geometry and colour matrix on RGBA float images. None of them waits.
#pragma once

#include <clkit/image/geometry.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "cuda/image.hpp"

namespace bench::cuda {

void resize(const Image& source, const Image& result, clkit::Interpolation method);
/// `map` works on pixel indices, whose centres are whole numbers.
void warp_affine(const Image& source, const Image& result, const clkit::Affine& map,
                 clkit::Interpolation method);
void crop(const Image& source, const Image& result, int x, int y);
void flip(const Image& source, const Image& result, clkit::Flip direction);
/// NPP has no quarter turn, and this moves as much.
void transpose(const Image& source, const Image& result);

void color_matrix(const Image& source, const Image& result, const clkit::ColorMatrix& matrix);

}  // namespace bench::cuda

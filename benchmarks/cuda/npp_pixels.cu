#include "cuda/npp_pixels.hpp"

#include "cuda/npp.cuh"

#include <nppi.h>

#include <algorithm>

namespace bench::cuda {
namespace {

constexpr int channels = 4;

NppiRect whole(const Image& image) {
    return {0, 0, image.width, image.height};
}

int mode_of(clkit::Interpolation method) {
    constexpr int modes[]{NPPI_INTER_NN, NPPI_INTER_LINEAR, NPPI_INTER_CUBIC, NPPI_INTER_LANCZOS,
                          NPPI_INTER_SUPER};
    return modes[static_cast<int>(method)];
}

}  // namespace

void resize(const Image& source, const Image& result, clkit::Interpolation method) {
    check(nppiResize_32f_C4R_Ctx(floats(source), pitch(source), size(source), whole(source), floats(result),
                                 pitch(result), size(result), whole(result), mode_of(method),
                                 default_stream()));
}

void warp_affine(const Image& source, const Image& result, const clkit::Affine& map,
                 clkit::Interpolation method) {
    const double rows[2][3]{{map.xx, map.xy, map.dx}, {map.yx, map.yy, map.dy}};
    check(nppiWarpAffine_32f_C4R_Ctx(floats(source), size(source), pitch(source), whole(source),
                                     floats(result), pitch(result), whole(result), rows, mode_of(method),
                                     default_stream()));
}

void crop(const Image& source, const Image& result, int x, int y) {
    check(nppiCopy_32f_C4R_Ctx(floats(source) + channels * (y * source.width + x), pitch(source),
                               floats(result), pitch(result), size(result), default_stream()));
}

void flip(const Image& source, const Image& result, clkit::Flip direction) {
    check(nppiMirror_32f_C4R_Ctx(
        floats(source), pitch(source), floats(result), pitch(result), size(result),
        direction == clkit::Flip::horizontal ? NPP_VERTICAL_AXIS : NPP_HORIZONTAL_AXIS, default_stream()));
}

void transpose(const Image& source, const Image& result) {
    check(nppiTranspose_32f_C4R_Ctx(floats(source), pitch(source), floats(result), pitch(result),
                                    size(source), default_stream()));
}

void color_matrix(const Image& source, const Image& result, const clkit::ColorMatrix& matrix) {
    float weights[channels][channels];
    float constants[channels];
    for (int index = 0; const auto& row : {matrix.r, matrix.g, matrix.b, matrix.a}) {
        std::copy_n(row.begin(), channels, weights[index]);
        constants[index++] = row.back();
    }
    check(nppiColorTwist_32fC_C4R_Ctx(floats(source), pitch(source), floats(result), pitch(result),
                                      size(result), weights, constants, default_stream()));
}

}  // namespace bench::cuda

#include "cuda/npp.cuh"
#include "cuda/npp_frames.hpp"

#include <nppi_color_conversion.h>
#include <nppi_data_exchange_and_initialization.h>
#include <nppi_filtering_functions.h>
#include <nppi_geometry_transforms.h>

namespace bench::cuda {
namespace {

constexpr Npp8u opaque = 255;

template <class Filter, class... Arguments>
void filter_bytes(Filter filter, const Bytes& source, const Bytes& result, FrameSize size, int channels,
                  Arguments... arguments) {
    const NppiSize whole{size.width, size.height};
    check(filter(source.data(), size.width * channels, whole, {0, 0}, result.data(), size.width * channels,
                 whole, arguments..., NPP_BORDER_REPLICATE, default_stream()));
}

/// At exactly half, NPP's bilinear resize is the mean of four pixels, and faster than its supersampling.
template <class Resize>
void halve(Resize resize, const Npp8u* source, Npp8u* result, FrameSize size, int channels) {
    const NppiSize half{size.width / 2, size.height / 2};
    check(resize(source, size.width * channels, {size.width, size.height}, {0, 0, size.width, size.height},
                 result, half.width * channels, half, {0, 0, half.width, half.height}, NPPI_INTER_LINEAR,
                 default_stream()));
}

}  // namespace

void blur_bytes(const Bytes& source, const Bytes& result, FrameSize size, int channels,
                const Array<float>& weights) {
    filter_bytes(
        channels == 1 ? nppiFilterGaussAdvancedBorder_8u_C1R_Ctx : nppiFilterGaussAdvancedBorder_8u_C4R_Ctx,
        source, result, size, channels, static_cast<int>(weights.size()), weights.data());
}

void blur_bytes_separably(const Bytes& source, const Bytes& spare, const Bytes& result, FrameSize size,
                          int channels, const Array<float>& weights) {
    const int taps = static_cast<int>(weights.size());
    filter_bytes(channels == 1 ? nppiFilterRowBorder32f_8u_C1R_Ctx : nppiFilterRowBorder32f_8u_C4R_Ctx,
                 source, spare, size, channels, weights.data(), taps, taps / 2);
    filter_bytes(channels == 1 ? nppiFilterColumnBorder32f_8u_C1R_Ctx : nppiFilterColumnBorder32f_8u_C4R_Ctx,
                 spare, result, size, channels, weights.data(), taps, taps / 2);
}

void preview_video(VideoRoute route, const Bytes& source, const Bytes& spare, const Bytes& result,
                   FrameSize size, float gain, float saturation) {
    const NppStreamContext& stream = default_stream();
    const NppiSize half{size.width / 2, size.height / 2};
    const std::size_t pixels = static_cast<std::size_t>(size.width) * size.height;
    const Npp8u* const planes[] = {source.data(), source.data() + pixels};
    Npp8u* const large = spare.data();
    Npp8u* const small = large + 3 * pixels;
    Npp8u* const rgba = small + pixels;
    Npp8u* const work_space = rgba + pixels;

    if (route == VideoRoute::rgb_first) {
        check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes, size.width, large, 3 * size.width,
                                                {size.width, size.height}, stream));
        halve(nppiResize_8u_C3R_Ctx, large, small, size, 3);
        const int order[] = {0, 1, 2, 3};
        check(nppiSwapChannels_8u_C3C4R_Ctx(small, 3 * half.width, rgba, 4 * half.width, half, order, opaque,
                                            stream));
    } else {
        Npp8u* parted[] = {large, small + pixels / 4, small + pixels / 2};
        int pitches[] = {size.width, half.width, half.width};
        check(nppiNV12ToYUV420_8u_P2P3R_Ctx(planes, size.width, parted, pitches, {size.width, size.height},
                                            stream));
        halve(nppiResize_8u_C1R_Ctx, source.data(), small, size, 1);
        const Npp8u* const halved[] = {small, parted[1], parted[2]};
        check(nppiYCbCrToRGB_8u_P3C4R_Ctx(halved, half.width, rgba, 4 * half.width, half, opaque, stream));
    }

    const float luminance[] = {0.2126F, 0.7152F, 0.0722F};
    float twist[3][4] = {};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            twist[row][column] =
                gain * ((1 - saturation) * luminance[column] + (row == column ? saturation : 0));
        }
    }
    check(nppiColorTwist32f_8u_AC4IR_Ctx(rgba, 4 * half.width, half, twist, stream));
    check(nppiFilterUnsharpBorder_8u_C4R_Ctx(rgba, 4 * half.width, {0, 0}, result.data(), 4 * half.width,
                                             half,
                                             /*nRadius=*/3, /*nSigma=*/1, /*nWeight=*/1, /*nThreshold=*/0,
                                             NPP_BORDER_REPLICATE, work_space, stream));
}

}  // namespace bench::cuda

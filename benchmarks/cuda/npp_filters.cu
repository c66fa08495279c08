#include "cuda/npp.cuh"
#include "cuda/npp_filters.hpp"

#include <nppi_filtering_functions.h>

namespace bench::cuda {
namespace {

/// NPP's filters with a border differ only in the arguments between the images and the border.
template <class Filter, class... Arguments>
void run(Filter filter, const Image& source, const Image& result, Arguments... arguments) {
    check(filter(floats(source), pitch(source), size(source), {0, 0}, floats(result), pitch(result),
                 size(result), arguments..., NPP_BORDER_REPLICATE, default_stream()));
}

template <class Size>
Npp8u* work_space(const Image& spare, Size bytes) {
    if (static_cast<std::size_t>(bytes) > spare.pixels.size() * sizeof(clkit::Pixel)) {
        throw std::runtime_error{"NPP wants more work space than an image"};
    }
    return reinterpret_cast<Npp8u*>(spare.pixels.data());
}

}  // namespace

void filter_separably(const Image& source, const Image& between, const Image& result,
                      const Array<float>& weights) {
    const int taps = static_cast<int>(weights.size());
    run(nppiFilterRowBorder_32f_C4R_Ctx, source, between, weights.data(), taps, taps / 2);
    run(nppiFilterColumnBorder_32f_C4R_Ctx, between, result, weights.data(), taps, taps / 2);
}

void gaussian_blur(const Image& source, const Image& result, const Array<float>& weights) {
    run(nppiFilterGaussAdvancedBorder_32f_C4R_Ctx, source, result, static_cast<int>(weights.size()),
        weights.data());
}

void convolve(const Image& source, const Image& result, const Array<float>& weights, int side) {
    run(nppiFilterBorder_32f_C4R_Ctx, source, result, weights.data(), NppiSize{side, side},
        NppiPoint{side / 2, side / 2});
}

void filter_box(Box box, const Image& source, const Image& between, const Image& result, int side) {
    const auto filter = box == Box::mean      ? nppiFilterBoxBorder_32f_C4R_Ctx
                        : box == Box::minimum ? nppiFilterMinBorder_32f_C4R_Ctx
                                              : nppiFilterMaxBorder_32f_C4R_Ctx;
    if (side == 3) {
        return run(filter, source, result, NppiSize{side, side}, NppiPoint{side / 2, side / 2});
    }
    run(filter, source, between, NppiSize{side, 1}, NppiPoint{side / 2, 0});
    run(filter, between, result, NppiSize{1, side}, NppiPoint{0, side / 2});
}

void median(const Image& source, const Image& spare, const Image& result, int side) {
    Npp32u bytes = 0;
    check(nppiFilterMedianBorderGetBufferSize_32f_C4R_Ctx(size(source), {side, side}, &bytes,
                                                          NPP_BORDER_REPLICATE, default_stream()));
    run(nppiFilterMedianBorder_32f_C4R_Ctx, source, result, NppiSize{side, side},
        NppiPoint{side / 2, side / 2}, work_space(spare, bytes));
}

}  // namespace bench::cuda

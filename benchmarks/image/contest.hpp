// Timing one filter on a picture, in clkit and in the peers that this build and device have.
// Every contender's result is checked.
#pragma once

#include "image/picture.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/filters.hpp"
#include "cuda/npp_filters.hpp"
#endif
#ifdef CLKIT_CPU_PEERS
#include <opencv2/imgproc.hpp>
#endif

namespace bench {

/// Registers "image/size/parameterN" for each of the values.
void add_rows(const std::string& filter, const std::string& parameter, std::initializer_list<int> values,
              void (*compare)(Comparison&, int value));

/// What a filter reads, and the size of its result, which is at most as many pixels as picture() has.
struct Setup {
    const Picture& input = picture();
    int width = input.width;
    int height = input.height;
    double tolerance = 1e-5;
};

/// Times clkit's filter, and then a copy of picture().
void time_clkit(
    Comparison& comparison, const Expected& expected,
    const std::function<void(const clkit::ImageBuffer& source, clkit::ImageBuffer& result)>& filter,
    const Setup& setup = {});

/// On a CPU only, a plain loop on all cores. `filter_row` writes one row of the result.
void time_host_loop(Comparison& comparison, const Expected& expected,
                    const std::function<void(int y, std::span<clkit::Pixel> row)>& filter_row,
                    const Setup& setup = {});

#ifdef CLKIT_CUDA_PEERS
cuda::Image to_cuda(const Picture& image);

/// Does nothing unless the device is NVIDIA's. `spare` is for results between two calls.
void time_cuda(Comparison& comparison, const std::string& name, const Expected& expected,
               const std::function<void(const cuda::Image& source, const cuda::Image& spare,
                                        const cuda::Image& result)>& filter,
               const Setup& setup = {});
#endif

#ifdef CLKIT_CPU_PEERS
/// Shares the pixels, which must not be written.
cv::Mat to_mat(const Picture& image);

/// On a CPU with Mat, and otherwise with UMat on the GPU that OpenCV chooses.
void time_opencv(Comparison& comparison, const Expected& expected,
                 const std::function<void(cv::InputArray source, cv::OutputArray result)>& filter,
                 const Setup& setup = {});
#endif

/// The square of weights that filtering both axes with `line` amounts to.
std::vector<float> square_of(const std::vector<float>& line);

/// The reference's weights, as the floats that the peers take.
std::vector<float> gaussian(int sigma);

}  // namespace bench

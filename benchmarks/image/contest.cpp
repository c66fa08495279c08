#include "image/contest.hpp"

#include "reference/filter.hpp"
#include "support/parallel.hpp"

#ifdef CLKIT_CPU_PEERS
#include <opencv2/core/ocl.hpp>
#endif

#include <algorithm>

namespace bench {
namespace {

/// Shared, since allocating it takes longer than timing a filter.
std::span<clkit::Pixel> host_result(const Setup& setup) {
    static std::vector<clkit::Pixel> pixels(picture().pixels.size());
    return std::span{pixels}.first(static_cast<std::size_t>(setup.width) * setup.height);
}

}  // namespace

void add_rows(const std::string& filter, const std::string& parameter, std::initializer_list<int> values,
              void (*compare)(Comparison&, int value)) {
    const std::string stem = filter + '/' + picture_size() + '/' + parameter;
    for (const int value : values) {
        add(stem + std::to_string(value), [=](Comparison& comparison) { compare(comparison, value); });
    }
}

void time_clkit(Comparison& comparison, const Expected& expected,
                const std::function<void(const clkit::ImageBuffer&, clkit::ImageBuffer&)>& filter,
                const Setup& setup) {
    const clkit::ImageBuffer source = setup.input.upload();
    clkit::ImageBuffer result{context(), setup.width, setup.height};
    comparison.time_queued("clkit", [&] { filter(source, result); });
    result.pixels().read(host_result(setup));
    if (source.pixels().size() == result.pixels().size()) {
        time_copy(comparison, source, result);
    } else {
        clkit::ImageBuffer whole{context(), picture().width, picture().height};
        time_copy(comparison, whole.clone(), whole);
    }
    require_pixels(host_result(setup), setup.width, expected, "clkit", setup.tolerance);
}

void time_host_loop(Comparison& comparison, const Expected& expected,
                    const std::function<void(int, std::span<clkit::Pixel>)>& filter_row, const Setup& setup) {
    if (!on_cpu()) {
        return;
    }
    const std::span<clkit::Pixel> result = host_result(setup);
    std::ranges::fill(result, clkit::Pixel{});
    comparison.time("host loop", [&] {
        in_parts(setup.height, [&](std::size_t begin, std::size_t end) {
            for (std::size_t y = begin; y < end; ++y) {
                filter_row(static_cast<int>(y), result.subspan(y * setup.width, setup.width));
            }
        });
    });
    require_pixels(result, setup.width, expected, "host loop", setup.tolerance);
}

#ifdef CLKIT_CUDA_PEERS
cuda::Image to_cuda(const Picture& image) {
    return {cuda::Array<clkit::Pixel>{image.pixels}, image.width, image.height};
}

void time_cuda(Comparison& comparison, const std::string& name, const Expected& expected,
               const std::function<void(const cuda::Image&, const cuda::Image&, const cuda::Image&)>& filter,
               const Setup& setup) {
    if (!on_nvidia()) {
        return;
    }
    const cuda::Image source = to_cuda(setup.input);
    const std::span<clkit::Pixel> output = host_result(setup);
    // What a peer leaves unwritten then holds the source's pixels.
    const auto clone = [&] {
        cuda::Image image{cuda::Array<clkit::Pixel>{output.size()}, setup.width, setup.height};
        cuda::copy_bytes(image.pixels.data(), source.pixels.data(),
                         std::min(output.size(), source.pixels.size()) * sizeof(clkit::Pixel));
        return image;
    };
    const cuda::Image spare = clone();
    const cuda::Image result = clone();
    comparison.time_cuda(name, [&] { filter(source, spare, result); });
    cuda::copy_bytes(output.data(), result.pixels.data(), output.size_bytes());
    require_pixels(host_result(setup), setup.width, expected, name, setup.tolerance);
}
#endif

#ifdef CLKIT_CPU_PEERS
cv::Mat to_mat(const Picture& image) {
    // Mat has no constructor for pixels that are only read.
    return {image.height, image.width, CV_32FC4, const_cast<clkit::Pixel*>(image.pixels.data())};
}

void time_opencv(Comparison& comparison, const Expected& expected,
                 const std::function<void(cv::InputArray, cv::OutputArray)>& filter, const Setup& setup) {
    const cv::Mat source = to_mat(setup.input);
    cv::Mat result{setup.height, setup.width, CV_32FC4, host_result(setup).data()};
    result = cv::Scalar{};
    if (on_cpu()) {
        comparison.time("OpenCV", [&] { filter(source, result); });
    } else {
        require(cv::ocl::useOpenCL(), "OpenCV found no GPU");
        cv::UMat device_source;
        cv::UMat device_result;
        source.copyTo(device_source);
        comparison.time("OpenCV UMat", [&] {
            filter(device_source, device_result);
            cv::ocl::finish();
        });
        device_result.copyTo(result);
    }
    require_pixels(host_result(setup), setup.width, expected, "OpenCV", setup.tolerance);
}
#endif

std::vector<float> square_of(const std::vector<float>& line) {
    std::vector<float> square;
    for (const float row : line) {
        for (const float column : line) {
            square.push_back(row * column);
        }
    }
    return square;
}

std::vector<float> gaussian(int sigma) {
    const std::vector<double> exact = reference::gaussian_weights(sigma);
    std::vector<float> weights(exact.size());
    std::ranges::transform(exact, weights.begin(), [](double weight) { return static_cast<float>(weight); });
    return weights;
}

}  // namespace bench

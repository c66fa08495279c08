// Neighbourhood filters beside OpenCV's, where it defines the same operation.
#include "support/support.hpp"

#ifdef CLKIT_HAS_OPENCV

#include <clkit/image/blur.hpp>
#include <clkit/image/morphology.hpp>

#include "support/images.hpp"

#include <opencv2/imgproc.hpp>

namespace {

using clkit::Border;
using clkit::ImageBuffer;

constexpr int image_width = 83;
constexpr int image_height = 59;

/// Of four floats, or of three for an opaque image.
cv::Mat random_image(int channels) {
    cv::Mat image(image_height, image_width, CV_32FC(channels));
    cv::RNG{1}.fill(image, cv::RNG::UNIFORM, 0, 1);
    return image;
}

test::Image to_host(const cv::Mat& image) {
    return {image.cols, image.rows, [&](int x, int y) {
                test::Color color{0, 0, 0, 1};
                std::copy_n(image.ptr<float>(y, x), image.channels(), color.begin());
                return color;
            }};
}

void check_equal(const char* name, const cv::Mat& image, const cv::Mat& expected,
                 const std::function<ImageBuffer(const ImageBuffer&)>& filter, double tolerance = 1e-5) {
    for (const clkit::Context& context : test::contexts()) {
        INFO(std::string{name}, ", portable ", context.options().portable);
        CHECK(max_error(filter(to_host(image).upload(context)), to_host(expected)) <= tolerance);
    }
}

}  // namespace

TEST_CASE("filters of all four channels equal OpenCV's") {
    if (!test::runs_sweep()) {
        return;
    }
    const cv::Mat image = random_image(4);
    const cv::Point middle{-1, -1};
    cv::Mat expected;

    cv::GaussianBlur(image, expected, {7, 7}, 1, 1, cv::BORDER_REPLICATE);
    check_equal("gaussian_blur", image, expected,
                [](const ImageBuffer& from) { return clkit::gaussian_blur(from, 1); });
    cv::blur(image, expected, {7, 1}, middle, cv::BORDER_REFLECT);
    check_equal("small box_blur", image, expected, [](const ImageBuffer& from) {
        return clkit::box_blur(from, {3, 0}, Border::mirror);
    });
    cv::blur(image, expected, {81, 81}, middle, cv::BORDER_CONSTANT);
    check_equal("large box_blur", image, expected,
                [](const ImageBuffer& from) { return clkit::box_blur(from, 40, Border::zero); });

    cv::erode(image, expected, cv::Mat::ones(3, 81, CV_8U));
    check_equal(
        "erode", image, expected,
        [](const ImageBuffer& from) {
            return clkit::erode(from, {40, 1});
        },
        0);
    cv::dilate(image, expected, cv::Mat::ones(7, 21, CV_8U), middle, 1, cv::BORDER_REFLECT);
    check_equal(
        "dilate", image, expected,
        [](const ImageBuffer& from) {
            return clkit::dilate(from, {10, 3}, Border::mirror);
        },
        0);
    for (const int radius : {1, 2}) {
        cv::medianBlur(image, expected, 2 * radius + 1);
        check_equal(
            "median_filter", image, expected,
            [&](const ImageBuffer& from) { return clkit::median_filter(from, radius); }, 0);
    }

    const std::vector<float> along_x{0.5F, -1, 0.25F, 0, 2, 1, -0.75F};
    const std::vector<float> along_y{0.5F};
    cv::sepFilter2D(image, expected, -1, along_x, along_y, middle, 0, cv::BORDER_REFLECT);
    check_equal("convolve_separable", image, expected, [&](const ImageBuffer& from) {
        return clkit::convolve_separable(from, along_x, along_y, Border::mirror,
                                         clkit::ConvolveAlpha::filter);
    });
}

TEST_CASE("filters of an opaque image equal OpenCV's of its colours") {
    const cv::Mat image = random_image(3);
    const cv::Point middle{-1, -1};
    cv::Mat expected;

    const std::vector<float> weights{-2, -1, 0, -1, 1, 1, 0.5F, 1, 2};
    cv::filter2D(image, expected, -1, cv::Mat{weights}.reshape(1, 3), middle, 0, cv::BORDER_REPLICATE);
    check_equal("convolve", image, expected, [&](const ImageBuffer& from) {
        return clkit::convolve(from, {3, 3, weights});
    });

    cv::Mat along_x;
    cv::Mat along_y;
    cv::Sobel(image, along_x, -1, 1, 0, 3, 0.25, 0, cv::BORDER_REPLICATE);
    cv::Sobel(image, along_y, -1, 0, 1, 3, 0.25, 0, cv::BORDER_REPLICATE);
    cv::magnitude(along_x, along_y, expected);
    check_equal("sobel", image, expected, [](const ImageBuffer& from) { return clkit::sobel(from); });

    cv::GaussianBlur(image, expected, {7, 7}, 1, 1, cv::BORDER_REPLICATE);
    cv::addWeighted(image, 2, expected, -1, 0, expected);
    cv::threshold(expected, expected, 0, 0, cv::THRESH_TOZERO);
    check_equal("unsharp_mask", image, expected,
                [](const ImageBuffer& from) { return clkit::unsharp_mask(from, {.linear = true}); });

    cv::bilateralFilter(image, expected, 9, 0.4, 2, cv::BORDER_REPLICATE);
    check_equal("bilateral_filter", image, expected, [](const ImageBuffer& from) {
        return clkit::bilateral_filter(from, {.sigma_space = 2, .sigma_color = 0.4F});
    });
}

#else

TEST_CASE("neighbourhood filters equal OpenCV's") {
    test::skip("OpenCV was not found when the tests were configured");
}

#endif

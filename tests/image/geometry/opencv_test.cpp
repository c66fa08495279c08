// Geometry, colour and statistics beside OpenCV's, where it defines the same operation.
#include "support/support.hpp"

#ifdef CLKIT_HAS_OPENCV

#include <clkit/image/color.hpp>
#include <clkit/image/geometry.hpp>
#include <clkit/image/statistics.hpp>

#include "support/images.hpp"

#include <opencv2/imgproc.hpp>

namespace {

using clkit::ImageBuffer;
using clkit::Interpolation;

/// Opaque, since OpenCV knows nothing of alpha.
cv::Mat random_image() {
    cv::Mat image(58, 84, CV_32FC3);
    cv::RNG{1}.fill(image, cv::RNG::UNIFORM, 0.1, 0.9);
    return image;
}

test::Image to_host(const cv::Mat& image) {
    return {image.cols, image.rows, [&](int x, int y) {
                const auto& color = image.at<cv::Vec3f>(y, x);
                return test::Color{color[0], color[1], color[2], 1};
            }};
}

double error_of(const ImageBuffer& actual, const cv::Mat& expected) {
    return max_error(actual, to_host(expected));
}

}  // namespace

TEST_CASE("geometry equals OpenCV's") {
    const cv::Mat image = random_image();
    const ImageBuffer source = to_host(image).upload(test::context());
    cv::Mat expected;
    const auto resize_error = [&](int width, int height, Interpolation method, int flag) {
        cv::resize(image, expected, {width, height}, 0, 0, flag);
        return error_of(clkit::resize(source, width, height, method), expected);
    };
    CHECK(resize_error(252, 116, Interpolation::nearest, cv::INTER_NEAREST) == 0);
    CHECK(resize_error(201, 77, Interpolation::bilinear, cv::INTER_LINEAR) < 2e-5);
    CHECK(resize_error(42, 29, Interpolation::area, cv::INTER_AREA) < 1e-5);
    CHECK(resize_error(31, 17, Interpolation::area, cv::INTER_AREA) < 1e-5);

    CHECK(error_of(clkit::crop(source, {3, 5, 20, 11}), image({3, 5, 20, 11})) == 0);
    cv::flip(image, expected, 1);
    CHECK(error_of(clkit::flip(source, clkit::Flip::horizontal), expected) == 0);
    cv::rotate(image, expected, cv::ROTATE_90_CLOCKWISE);
    CHECK(error_of(clkit::rotate_quarter_turns(source, 1), expected) == 0);

    // OpenCV rounds positions to 1/32 of a pixel, which these are already. Its pixel centres are whole
    // numbers.
    const clkit::Affine back{0.75, -0.375, 9.25, 0.5, 1.125, -20};
    const cv::Matx23d by_index{0.75, -0.375, 9.25 + (0.75 - 0.375 - 1) / 2,
                               0.5,  1.125,  -20 + (0.5 + 1.125 - 1) / 2};
    cv::warpAffine(image, expected, by_index, image.size(), int{cv::INTER_LINEAR} | cv::WARP_INVERSE_MAP,
                   cv::BORDER_REFLECT);
    CHECK(error_of(clkit::warp_affine(source, back.inverse(), Interpolation::bilinear, clkit::Border::mirror),
                   expected) < 1e-5);
}

TEST_CASE("colour and statistics equal OpenCV's") {
    const cv::Mat image = random_image();
    const ImageBuffer source = to_host(image).upload(test::context());
    cv::Mat expected;
    cv::transform(image, expected, cv::Matx34f{0.5F, 0.25F, -1, 0.1F, 0, 0, 2, 0, 1, 1, 0, -0.5F});
    CHECK(error_of(clkit::color_matrix(source, {{0.5F, 0.25F, -1, 0, 0.1F}, {0, 0, 2}, {1, 1, 0, 0, -0.5F}}),
                   expected) < 1e-5);
    cv::normalize(image, expected, 0, 1, cv::NORM_MINMAX);
    CHECK(error_of(clkit::auto_levels(source, {.clip = 0}), expected) < 1e-5);

    // OpenCV's gray has other weights, so the threshold is compared on what is gray already.
    cv::Mat green;
    cv::Mat gray;
    cv::extractChannel(image, green, 1);
    cv::cvtColor(green, gray, cv::COLOR_GRAY2RGB);
    const float level = green.at<float>(0, 0);
    cv::threshold(gray, expected, level, 1, cv::THRESH_BINARY);
    CHECK(error_of(clkit::threshold(to_host(gray).upload(test::context()), level), expected) == 0);

    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(green, mean, deviation);
    const clkit::Statistics found = clkit::channel_statistics(source).g;
    CHECK(found.mean == doctest::Approx(mean[0]).epsilon(1e-6));
    CHECK(found.standard_deviation == doctest::Approx(deviation[0]).epsilon(1e-6));

    cv::Mat counts;
    cv::calcHist(std::vector{green}, {0}, {}, counts, {64}, {0, 1});
    CHECK(clkit::histogram(source, {.bins = 64}).g ==
          std::vector<std::uint64_t>(counts.begin<float>(), counts.end<float>()));
}

#else

TEST_CASE("geometry, colour and statistics equal OpenCV's") {
    test::skip("OpenCV was not found when the tests were configured");
}

#endif

// Usage: clkit_bench_photo_opencv INPUT OUTPUT
//
// Blurs floats of linear light, as clkit does.
#include "job.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <vector>

namespace {

constexpr int max_code = 255;

cv::Mat to_light(const cv::Mat& codes) {
    std::vector<float> table;
    for (int code = 0; code <= max_code; ++code) {
        table.push_back(
            static_cast<float>(bench::photo::srgb_to_linear(static_cast<double>(code) / max_code)));
    }
    cv::Mat light;
    cv::LUT(codes, table, light);
    return light;
}

/// OpenCV has no function for this. A table on all cores is faster than its pow().
void to_codes(const cv::Mat& light, cv::Mat& codes) {
    constexpr int steps = 1 << 14;
    std::vector<uchar> table;
    for (int step = 0; step <= steps; ++step) {
        table.push_back(cv::saturate_cast<uchar>(
            max_code * bench::photo::linear_to_srgb(static_cast<double>(step) / steps)));
    }
    cv::parallel_for_({0, light.rows}, [&](const cv::Range& rows) {
        std::transform(light.ptr<float>(rows.start),
                       light.ptr<float>(rows.start) + light.step1() * rows.size(), codes.ptr(rows.start),
                       [code_at = table.data()](float value) {
                           return code_at[std::clamp(cvRound(value * steps), 0, int{steps})];
                       });
    });
}

}  // namespace

int main(int argc, char** argv) {
    using namespace bench::photo;
    if (argc != 3) {
        return 2;
    }
    cv::Mat codes = cv::imread(argv[1]);
    const cv::Mat sharp = to_light(codes);
    cv::Mat soft;
    cv::GaussianBlur(sharp, soft, {2 * radius + 1, 2 * radius + 1}, sigma, sigma, cv::BORDER_REPLICATE);
    to_codes(soft, codes);
    return cv::imwrite(argv[2], codes, {cv::IMWRITE_JPEG_QUALITY, quality}) ? 0 : 1;
}

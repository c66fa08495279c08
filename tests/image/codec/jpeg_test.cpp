// JPEG files of many blocks, and the faults that libjpeg by itself would pass over.
#include "image/codec/picture.hpp"

#include <cmath>

namespace {

using namespace test;

constexpr std::string_view frame_marker = "\xFF\xC0";
constexpr std::string_view scan_marker = "\xFF\xDA";
constexpr std::string_view end_marker = "\xFF\xD9";

/// Smooth, so that little is lost, and different in each channel.
Picture waves(std::size_t width, std::size_t height) {
    Picture result{width, height, {}};
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            const auto across = static_cast<double>(x);
            const auto down = static_cast<double>(y);
            result.colours.push_back({0.5 + 0.4 * std::sin(across / 31), 0.5 + 0.4 * std::cos(down / 23),
                                      0.5 + 0.4 * std::sin((across + down) / 41), 1});
        }
    }
    return result;
}

std::string jpeg_of(const Picture& source, int quality) {
    std::vector<clkit::Pixel> pixels;
    pixels.reserve(source.colours.size());
    for (const Colour& colour : source.colours) {
        pixels.push_back(
            {static_cast<float>(colour[0]), static_cast<float>(colour[1]), static_cast<float>(colour[2]), 1});
    }
    const TemporaryFolder folder;
    clkit::save_image(image_of(source.width, source.height, pixels), folder.path() / "a.jpg",
                      {.raw = true, .jpeg_quality = quality});
    return contents_of(folder.path() / "a.jpg");
}

void check_load_refused(const std::string& contents, std::string_view cause) {
    check_refused<clkit::ImageError>([&] { return clkit::load_image_from_memory(context(), contents); },
                                     {cause});
}

}  // namespace

TEST_CASE("JPEG keeps a picture of any shape, and above quality 90 all its colour") {
    constexpr std::size_t luma_sampling_offset = 11;
    for (const Picture& source : {waves(701, 533), waves(65500, 1)}) {
        for (const int quality : {90, 91, 100}) {
            CAPTURE(quality);
            const std::string file = jpeg_of(source, quality);
            CHECK(file[file.find(frame_marker) + luma_sampling_offset] == (quality > 90 ? 0x11 : 0x22));
            CHECK(mean_difference(reference_jpeg(file), source) < 1.5);
            CHECK(mean_difference(load_raw(file), source) < 1.5);
        }
    }
}

TEST_CASE("a JPEG file that lacks pixels is refused, even with its end in place") {
    const std::string file = jpeg_of(waves(64, 48), 90);
    check_cuts_refused(file);
    const std::size_t middle = (file.find(scan_marker) + file.size()) / 2;
    check_load_refused(file.substr(0, middle).append(end_marker), "damaged");
}

TEST_CASE("a JPEG file without a scan for each component is refused") {
    constexpr std::size_t full_header_bytes = 14;
    const std::string luma_only{"\xFF\xDA\0\x08\x01\x01\0\0\x3F\0", 10};
    std::string file = jpeg_of(waves(8, 8), 100);
    check_load_refused(file.replace(file.find(scan_marker), full_header_bytes, luma_only), "no scan");
}

TEST_CASE("a JPEG file beyond the decoder's limits names them") {
    constexpr std::size_t width_offset = 7;
    const std::string file = jpeg_of(waves(8, 8), 90);
    check_load_refused(
        std::string{file}.replace(file.find(frame_marker) + width_offset, 2, big_endian(2, {65501})),
        "65500");

    const std::size_t scan = file.find(scan_marker);
    std::string repeated = file.substr(0, scan);
    for (int count = 0; count < 501; ++count) {
        repeated += file.substr(scan, file.size() - end_marker.size() - scan);
    }
    check_load_refused(repeated.append(end_marker), "501 scans");
}

// JPEG files of many blocks, and the faults that libjpeg by itself would pass over.
#include "image/codec/file_parts.hpp"

namespace {

using namespace test;

constexpr std::string_view frame_marker = "\xFF\xC0";
constexpr std::string_view tables_marker = "\xFF\xC4";
constexpr std::string_view scan_marker = "\xFF\xDA";
constexpr std::string_view end_marker = "\xFF\xD9";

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

    const std::string progressive = jpeg_by_libjpeg(waves(8, 8), {.progressive = true});
    const std::size_t scan = progressive.find(scan_marker);
    const std::string first_scan = progressive.substr(scan, progressive.find(tables_marker, scan) - scan);
    std::string repeated = progressive.substr(0, scan);
    for (int count = 0; count < 501; ++count) {
        repeated += first_scan;
    }
    check_load_refused(repeated.append(end_marker), "scans exceed the limit for its size of 500");
    check_load_refused(std::string{file}.replace(file.find(frame_marker), 2, "\xFF\xC7"), "lossless");
}

TEST_CASE("JPEG loads the same with any entropy coding, and without its tables or its end") {
    const Picture source = waves(40, 24);
    const std::string baseline = jpeg_by_libjpeg(source);
    const Picture expected = load_raw(baseline);
    CHECK(mean_difference(expected, source) < 1);
    for (const bool progressive : {false, true}) {
        const std::string huffman = jpeg_by_libjpeg(source, {.progressive = progressive});
        const std::string arithmetic =
            jpeg_by_libjpeg(source, {.progressive = progressive, .arithmetic = true});
        CHECK(max_difference(load_raw(arithmetic), expected) == 0);
        CHECK(max_difference(load_raw(huffman.substr(0, huffman.size() - end_marker.size())), expected) == 0);
        check_cuts_refused(huffman);
        check_cuts_refused(arithmetic);
    }
    const std::size_t tables = baseline.find(tables_marker);
    const std::string webcam = std::string{baseline}.erase(tables, baseline.find(scan_marker) - tables);
    CHECK(max_difference(load_raw(webcam), expected) == 0);
}

TEST_CASE("JPEG's inks load from CMYK and YCCK") {
    // The samples are the inverse of the inks.
    const Picture inks{8, 8, std::vector(64, Colour{1, 0.5, 0.25, 0.8})};
    const Picture expected{8, 8, std::vector(64, Colour{0.8, 0.4, 0.2, 1})};
    for (const auto space : {JpegCoding::cmyk, JpegCoding::ycck}) {
        CHECK(max_difference(load_raw(jpeg_by_libjpeg(inks, {.quality = 100, .space = space})), expected) <
              2);
    }
}

TEST_CASE("a JPEG file with a million segments loads") {
    std::string comments;
    for (int count = 0; count < 1'000'000; ++count) {
        comments += {'\xFF', '\xFE', 0, 2};
    }
    CHECK(load_raw(with_segments(jpeg_by_libjpeg(waves(8, 8)), comments)).width == 8);
}

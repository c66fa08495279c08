// Loading files that are built here, byte by byte.
#include "image/codec/file_parts.hpp"

namespace {

using clkit::ImageError;
using namespace std::string_literals;
using namespace test;

void check_cause(std::string_view contents, std::initializer_list<std::string_view> parts,
                 const clkit::LoadOptions& options = {}) {
    check_refused<ImageError>([&] { return clkit::load_image_from_memory(context(), contents, options); },
                              parts);
}

/// Loads it whole, with other bytes after it, and cut short.
void check_file(const std::string& contents, const Picture& expected) {
    check_loads_as(contents, expected);
    check_loads_as(contents + "\ntrailing \xFF\xD8\xFF bytes", expected);
    check_cuts_refused(contents);
}

std::string exif(int orientation, bool big) {
    const auto number = big ? big_endian : little_endian;
    return (big ? "MM" : "II") + number(2, {42}) + number(4, {8}) + number(2, {1, 0x112, 3}) +
           number(4, {1}) + number(2, {orientation, 0}) + number(4, {0});
}

/// The stored rows {0, 1, 2} and {3, 4, 5}, as each orientation shows them.
const std::vector<std::vector<int>> upright_orders{{0, 1, 2, 3, 4, 5}, {2, 1, 0, 5, 4, 3}, {5, 4, 3, 2, 1, 0},
                                                   {3, 4, 5, 0, 1, 2}, {0, 3, 1, 4, 2, 5}, {3, 0, 4, 1, 5, 2},
                                                   {5, 2, 4, 1, 3, 0}, {2, 5, 1, 4, 0, 3}};

Picture upright(const Picture& stored, int orientation) {
    Picture result{orientation < 5 ? 3U : 2U, orientation < 5 ? 2U : 3U};
    for (const int index : upright_orders.at(orientation - 1)) {
        result.colours.push_back(stored.colours.at(index));
    }
    return result;
}

void check_float_file(const std::string& contents, const Picture& expected) {
    CHECK(max_difference(load_raw(contents), expected) == 0);
    CHECK(clkit::load_image_from_memory(context(), contents).read() ==
          clkit::load_image_from_memory(context(), contents, {.raw = true}).read());
    check_cuts_refused(contents);
}

}  // namespace

TEST_CASE("PNM loads in all six forms, with any maximum value") {
    const Picture bits = picture(3, 2, {0, 1, 0, 1, 1, 0}, 1);
    check_file("P1\n# a comment\n3 2\n101\n0 0 1", bits);
    check_file("P4 3 2\n\xA0\x20", bits);
    check_file("P2\n2 # width\n1\n#max\n1000\n7\t1000", picture(2, 1, {7, 1000}, 1000));
    check_file("P3 1 1 15 1 2 15", picture(1, 1, {1, 2, 15}, 15));
    check_file("P5 2 1 100\n\x0A\x64", picture(2, 1, {10, 100}, 100));
    check_file("P5\r\n2 1\r\n255\r\n\x0A\x20", picture(2, 1, {10, 32}));
    check_file("P5 2 1 255# late\n#\x20", picture(2, 1, {'#', 32}));
    check_file("P5 4 1 65535\n" + big_endian(2, {1, 256, 257, 65535}),
               picture(4, 1, {1, 256, 257, 65535}, 65535));
    check_file("P6 1 1 1023\n" + big_endian(2, {1, 512, 1023}), picture(1, 1, {1, 512, 1023}, 1023));

    check_cause("P5 1 1 100\n\x65", {"maximum of 100"});
    check_cause("P5 1 1 0\n\x01", {"maximum value is 0"});
    check_cause("P2 1 1 255 x\n", {"needs a number"});
    check_cause("P2 0 1 255 ", {"0x1", "no pixels"});
}

TEST_CASE("BMP loads under each kind of header") {
    const Picture two = picture(1, 2, {3, 2, 1, 6, 5, 4});
    const std::string top = bytes({1, 2, 3, 0});
    const std::string bottom = bytes({4, 5, 6, 0});
    check_file(bmp(bmp_header(40, 1, 2, 24), "", bottom + top), two);
    check_file(bmp(bmp_header(40, 1, -2, 24), "", top + bottom), two);
    check_file(bmp(bmp_header(40, 1, 2, 32), "a gap.", bottom + top), two);
    check_file(bmp(bmp_header(40, 1, 2, 8), top + bottom, little_endian(4, {1, 0})), two);
    const std::string os2 = little_endian(4, {12}) + little_endian(2, {1, 2, 1, 1});
    check_file(bmp(os2, bytes({1, 2, 3, 4, 5, 6}), little_endian(4, {0x80, 0})), two);
    const std::string masks = little_endian(4, {0xFF000000, 0xFF0000, 0xFF00, 0xFF});
    check_file(bmp(bmp_header(56, 1, 1, 32, 3) + masks, "", bytes({9, 1, 2, 3})),
               picture(1, 1, {3, 2, 1, 9}));
}

TEST_CASE("BMP loads with runs of bytes and of nibbles") {
    const std::string palette = little_endian(4, {0, 0x0A0A0A, 0x141414, 0x1E1E1E});
    // From the bottom: a run and three literals, a row that ends early, and a move to the last pixel.
    const Picture expected = picture(5, 3, {0, 0, 0, 0, 20, 30, 0, 0, 0, 0, 10, 10, 30, 20, 10});
    const std::string rest = bytes({0, 0, 0, 2, 4, 0});
    check_file(bmp(bmp_header(40, 5, 3, 8, 1), palette,
                   bytes({2, 1, 0, 3, 3, 2, 1, 0, 0, 0, 1, 3}) + rest + bytes({1, 2, 0, 1})),
               expected);
    check_file(bmp(bmp_header(40, 5, 3, 4, 2), palette,
                   bytes({2, 0x11, 0, 3, 0x32, 0x10, 0, 0, 1, 0x30}) + rest + bytes({9, 0x21})),
               expected);
    check_cause(bmp(bmp_header(40, 5, 3, 8, 1), palette, bytes({5, 1, 0, 0})), {"cut short"});
}

TEST_CASE("a TGA file's footer says what its fourth channel is") {
    const std::string start = tga_header(2, 1, 1, 32, 8) + bytes({1, 2, 3, 51});
    const auto with_attributes = [&](int type) {
        return start + little_endian(2, {495}) + std::string(492, '\0') + bytes({type}) +
               little_endian(4, {std::ssize(start), 0}) + "TRUEVISION-XFILE.\0"s;
    };
    for (const int type : {0, 1, 2}) {
        check_loads_as(with_attributes(type), picture(1, 1, {3, 2, 1}));
    }
    check_loads_as(with_attributes(3), picture(1, 1, {3, 2, 1, 51}));
    CHECK(clkit::load_image_from_memory(context(), with_attributes(4)).read().at(0).r ==
          doctest::Approx(srgb_to_linear(15.0 / 255) * 0.2).scale(0));
}

TEST_CASE("TGA loads from any corner, with or without alpha") {
    const std::string gray = bytes({0, 1, 2, 3, 4, 5});
    const Picture stored = picture(3, 2, {0, 1, 2, 3, 4, 5});
    for (const auto& [descriptor, orientation] : {std::pair{0x20, 1}, {0x30, 2}, {0x10, 3}, {0x00, 4}}) {
        check_file(tga_header(3, 3, 2, 8, descriptor) + gray, upright(stored, orientation));
    }
    check_file(tga_header(11, 2, 2, 8, 0x20) + bytes({0x82, 7, 0, 9}), picture(2, 2, {7, 7, 7, 9}));
    check_file(tga_header(2, 1, 1, 32, 0) + bytes({1, 2, 3, 0}), picture(1, 1, {3, 2, 1}));
    check_file(tga_header(2, 1, 1, 32, 8) + bytes({1, 2, 3, 0}), picture(1, 1, {3, 2, 1, 0}));
}

TEST_CASE("a GIF is transparent around a small first frame") {
    const std::string screen = "GIF89a" + little_endian(2, {2, 1}) + bytes({0x80, 1, 0, 9, 8, 7, 200, 0, 0});
    const std::string frame = "," + little_endian(2, {1, 0, 1, 1}) + bytes({0, 2, 2, 0x44, 1, 0});
    check_file(screen + frame + ";", picture(2, 1, {0, 0, 0, 0, 9, 8, 7, 255}));
    check_cause(screen + ";", {"no GIF frame"});
    for (const std::string& whole : {frame, frame.substr(0, frame.size() - 1), '\0' + frame + ",cut"}) {
        check_loads_as(screen + whole, picture(2, 1, {0, 0, 0, 0, 9, 8, 7, 255}));
    }
    const std::string codes = bytes({0, 2, 2, 0x44, 1, 0});
    check_loads_as(screen + "," + little_endian(2, {2, 0, 1, 1}) + codes,
                   picture(3, 1, {0, 0, 0, 0, 0, 0, 0, 0, 9, 8, 7, 255}));
    check_cause(screen + "," + little_endian(2, {0, 0, 2, 1}) + codes + ";", {"damaged"});
    check_cause(screen + "," + little_endian(2, {0, 0, 60000, 60000}) + codes, {"60000x60000"});
}

TEST_CASE("PNG keeps 16 bits, and notices damage") {
    std::string file = png_start(4, 1, 16) + png_end('\0' + big_endian(2, {1, 256, 257, 65535}));
    check_file(file, picture(4, 1, {1, 256, 257, 65535}, 65535));
    file[file.find("IDAT") + 8] ^= 1;
    check_cause(file, {"IDAT", "checksum"});
}

TEST_CASE("a PNG file loads if its pixels are all there") {
    const std::string start = png_start(1, 1, 8, 6);
    const std::string data = zlib_packed(bytes({0, 1, 2, 3, 4}));
    const std::string pixels = png_chunk("IDAT" + data);
    const std::string end = png_chunk("IEND");
    std::string damaged_text = png_chunk("tEXtTitle\0old"s);
    damaged_text.back() ^= 1;
    const std::vector<std::string> endings{
        pixels, pixels + end.substr(0, 9), png_chunk("tRNS" + big_endian(2, {1, 2, 3})) + pixels + end,
        damaged_text + png_chunk("iCCPx") + png_chunk("STRY") + pixels + png_chunk("PLTEabc") + end,
        png_chunk("IDAT" + data.substr(0, 4)) + damaged_text + png_chunk("IDAT" + data.substr(4)) + end};
    for (const std::string& chunks : endings) {
        check_loads_as(start + chunks, picture(1, 1, {1, 2, 3, 4}));
    }
    check_cause(png_start(1, 2, 8, 6) + pixels + end, {"damaged"});
    check_cause(png_start(8000, 8000, 16, 6) + pixels + end, {"cut short"});
}

TEST_CASE("every EXIF orientation is applied, in both byte orders") {
    const TemporaryFolder folder;
    const std::string rows = bytes({0, 0, 50, 100, 0, 150, 200, 250});
    const Picture stored = picture(3, 2, {0, 50, 100, 150, 200, 250});
    clkit::save_image(clkit::load_image_from_memory(context(), png_start(3, 2, 8) + png_end(rows)),
                      folder.path() / "plain.jpg", {.jpeg_quality = 100});
    const std::string jpeg = contents_of(folder.path() / "plain.jpg");
    const auto with_exif = [&](const std::string& tiff) {
        return "\xFF\xD8\xFF\xE1" + big_endian(2, {std::ssize(tiff) + 8}) + "Exif\0\0"s + tiff +
               jpeg.substr(2);
    };
    for (const bool big : {false, true}) {
        for (int orientation = 0; orientation <= 9; ++orientation) {
            CAPTURE(orientation);
            const Picture expected = upright(stored, orientation % 9 == 0 ? 1 : orientation);
            CHECK(max_difference(load_raw(with_exif(exif(orientation, big)) + "more"), expected) < 2.5);
            check_loads_as(png_start(3, 2, 8) + png_chunk("eXIf" + exif(orientation, big)) + png_end(rows),
                           expected);
        }
    }
    CHECK(max_difference(load_raw(with_exif("damaged")), stored) < 2.5);
    // The end of a thumbnail is not the end of the file.
    check_cuts_refused(with_exif(exif(6, true) + jpeg));
}

TEST_CASE("HDR loads with each kind of run and each orientation") {
    const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
    const std::string planar = bytes({2, 2, 0, 8, 136, 128, 136, 64, 4, 0, 0, 0, 0, 132, 0, 136, 130});
    const std::string repeated = bytes({128, 64, 0, 130, 1, 1, 1, 7});
    check_float_file(header + "-Y 2 +X 8\n" + planar + repeated, {8, 2, std::vector(16, Colour{2, 1, 0, 1})});
    check_cause(header + "-Y 1 +X 8\n" + bytes({2, 2, 0, 8, 137, 0}), {"damaged"});
    check_cause("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n", {"XYZE"});

    std::string pixels;
    for (int value = 2; value < 8; ++value) {
        pixels += bytes({value, value, value, 136});
    }
    int orientation = 0;
    for (const char* axes : {"-Y 2 +X 3", "-Y 2 -X 3", "+Y 2 -X 3", "+Y 2 +X 3", "+X 2 -Y 3", "-X 2 -Y 3",
                             "-X 2 +Y 3", "+X 2 +Y 3"}) {
        check_float_file(std::string{header}.append(axes).append("\n").append(pixels),
                         upright(picture(3, 2, {2, 3, 4, 5, 6, 7}, 1), ++orientation));
    }
}

TEST_CASE("an image above a limit is refused from its header") {
    constexpr int side = 60000;
    for (const std::string& header :
         {png_start(side, side, 8), "P6 60000 60000 255\n"s, "#?RGBE\n\n-Y 60000 +X 60000\n"s,
          bmp(bmp_header(40, side, -side, 24), "", ""), tga_header(2, side, side, 24, 0),
          "GIF89a" + little_endian(2, {side, side}),
          "\xFF\xD8\xFF\xC0" + big_endian(2, {17}) + '\x08' + big_endian(2, {side, side}) + '\x03'}) {
        check_cause(header, {"60000x60000", "268435456", "max_pixels"});
    }
    check_cause("P5 200000000 200000000 255\n", {"largest allocation"}, {.max_pixels = UINT64_MAX});
    check_cause("P5 3 1 255\nabc", {"3x1", "limit of 2"}, {.max_pixels = 2});
    CHECK(clkit::load_image_from_memory(context(), "P5 3 1 255\nabc"s, {.max_pixels = 3}).width() == 3);

    const TemporaryFolder folder;
    const auto large = folder.write("large.pgm", "P5 2000 1000 255\n" + std::string(2'000'000, 'x'));
    check_refused<ImageError>([&] { return clkit::load_image(context(), large, {.max_pixels = 9}); },
                              {"large.pgm", "2000x1000"});
    CHECK(clkit::load_image(context(), large).height() == 1000);
}

TEST_CASE("the format comes from the contents, and errors name the file") {
    const TemporaryFolder folder;
    CHECK(clkit::load_image(context(), folder.write(u8"größe 画像.jpg", "P5 3 1 255\nabc")).width() == 3);

    const auto check_path = [](const std::filesystem::path& file, std::string_view cause) {
        check_refused<ImageError>([&] { return clkit::load_image(context(), file); },
                                  {file.filename().string(), cause});
    };
    check_path(folder.path() / "missing.png", "No such file");
    check_path(folder.path(), "directory");
    check_path(folder.write("nothing.png", ""), "empty");
    check_path(folder.write("short.pgm", "P5 3 1 255\nab"), "cut short");
    check_path(folder.write("text.png", "Some words that are no picture at all"), "not an image");
}

// TIFF files that libtiff writes here, and clkit's own as libtiff reads them.
#include "image/codec/formats/checks.hpp"

#include <tiffio.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <functional>

namespace clkit::detail {
std::string encode_tiff(const HostImage& image, const Storage& storage);
}

namespace {

using namespace std::string_literals;
using namespace test;

struct TiffPage {
    std::uint32_t width = 37;
    std::uint32_t height = 21;
    int channels = 3;
    int bits = 8;
    int photometric = PHOTOMETRIC_RGB;
    int compression = COMPRESSION_NONE;
    int number_format = SAMPLEFORMAT_UINT;
    int extra = EXTRASAMPLE_UNASSALPHA;  ///< Of the last of an even number of channels, or -1 for no tag.
    bool planar = false;
    std::uint32_t tile = 0;
    const char* mode = "w";
    int pages = 1;
    std::function<void(TIFF*)> add_tags = [](TIFF*) {};

    [[nodiscard]] double white() const { return std::ldexp(1.0, bits) - 1; }
    [[nodiscard]] Picture picture() const { return ramps(width, height, channels, white()); }
    [[nodiscard]] std::string contents() const {
        return contents(samples_of<std::uint64_t>(picture(), channels, white() + (bits == 1 ? 1e-9 : 0)));
    }

    [[nodiscard]] std::string contents(const std::vector<std::uint64_t>& codes) const {
        const TemporaryFolder folder;
        TIFF* tiff = TIFFOpen((folder.path() / "a.tif").string().c_str(), mode);
        for (int page = 0; page < pages; ++page) {
            set_tags(tiff);
            write_blocks(tiff, codes);
            REQUIRE(TIFFWriteDirectory(tiff) == 1);
        }
        TIFFClose(tiff);
        return contents_of(folder.path() / "a.tif");
    }

    void set_tags(TIFF* tiff) const {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, channels);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, number_format);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
        if (const auto kind = static_cast<std::uint16_t>(extra); channels % 2 == 0 && extra >= 0) {
            TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind);
        }
        if (tile != 0) {
            TIFFSetField(tiff, TIFFTAG_TILEWIDTH, tile);
        }
        TIFFSetField(tiff, tile != 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, tile != 0 ? tile : 16);
        add_tags(tiff);
    }

    void write_blocks(TIFF* tiff, const std::vector<std::uint64_t>& codes) const {
        const std::size_t across = tile != 0 ? tile : width;
        const std::size_t down = tile != 0 ? tile : 16;
        const std::size_t step = planar ? 1 : channels;
        const std::size_t pitch = (across * step * bits + 7) / 8;
        std::uint32_t number = 0;
        for (std::size_t plane = 0; plane < channels / step; ++plane) {
            for (std::size_t top = 0; top < height; top += down) {
                for (std::size_t left = 0; left < width; left += across) {
                    const std::size_t rows = std::min(down, height - top);
                    std::vector<std::uint8_t> block(pitch * (tile != 0 ? down : rows));
                    for (std::size_t y = 0; y < rows; ++y) {
                        for (std::size_t at = 0; at < std::min(across, width - left) * step; ++at) {
                            const std::size_t pixel = (top + y) * width + left + at / step;
                            put(&block[y * pitch], at, codes[pixel * channels + plane + at % step]);
                        }
                    }
                    const auto write = tile != 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
                    REQUIRE(write(tiff, number++, block.data(), std::ssize(block)) > 0);
                }
            }
        }
    }

    void put(std::uint8_t* row, std::size_t index, std::uint64_t code) const {
        static_assert(std::endian::native == std::endian::little);
        if (bits % 8 == 0) {
            std::memcpy(row + index * bits / 8, &code, bits / 8);
        }
        for (std::size_t at = index * bits, left = bits; bits % 8 != 0 && left-- > 0; ++at) {
            row[at / 8] |= static_cast<std::uint8_t>((code >> left & 1) << (7 - at % 8));
        }
    }
};

/// A file as libtiff reads it.
class TiffByLibtiff {
public:
    explicit TiffByLibtiff(std::string_view contents)
        : tiff_{TIFFOpen(folder_.write("a.tif", contents).string().c_str(), "r"), TIFFClose} {
        REQUIRE(tiff_);
    }

    template <class Value = std::uint16_t>
    [[nodiscard]] Value field(std::uint32_t tag) const {
        Value value{};
        TIFFGetField(tiff_.get(), tag, &value);
        return value;
    }

    [[nodiscard]] std::string text(std::uint32_t tag) const {
        const char* value = field<const char*>(tag);
        return value != nullptr ? value : "";
    }

    [[nodiscard]] std::string block(std::uint32_t tag) const {
        std::uint32_t size = 0;
        const char* data = "";
        TIFFGetField(tiff_.get(), tag, &size, &data);
        return {data, size};
    }

    template <class Sample>
    [[nodiscard]] std::vector<Sample> samples() const {
        const std::size_t row = TIFFScanlineSize(tiff_.get()) / sizeof(Sample);
        std::vector<Sample> all(row * field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
        for (std::uint32_t y = 0; y * row < all.size(); ++y) {
            REQUIRE(TIFFReadScanline(tiff_.get(), &all[y * row], y) == 1);
        }
        return all;
    }

    void go_to_exif() const {
        REQUIRE(TIFFReadEXIFDirectory(tiff_.get(), field<toff_t>(TIFFTAG_EXIFIFD)) == 1);
    }

private:
    TemporaryFolder folder_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_;
};

/// Little-endian, with fields of one LONG each, and then 64 bytes of zeros at offset 200.
std::string tiff_of_fields(std::initializer_list<std::array<std::int64_t, 2>> fields) {
    std::string file = "II*\0"s + little_endian(4, {8}) + little_endian(2, {std::ssize(fields)});
    for (const auto& [tag, value] : fields) {
        file += little_endian(2, {tag, TIFF_LONG}) + little_endian(4, {1, value});
    }
    file.resize(264);
    return file;
}

std::string rewritten_tiff(std::string_view contents) {
    const clkit::detail::HostImage image = decoded(contents);
    CHECK(image.metadata.unwritable.empty());
    return encode_tiff(image, image.metadata.storage);
}

void use_ycbcr_jpeg(TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_JPEGQUALITY, 93);
    TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 2, 1);
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}

}  // namespace

TEST_CASE("TIFF loads at every depth, in strips, tiles and planes") {
    for (const int bits : {1, 2, 4, 8, 10, 12, 14, 16, 20, 24, 32}) {
        for (int layout = 0; layout < 4; ++layout) {
            CAPTURE(bits);
            CAPTURE(layout);
            const int channels = 1 + (bits / 2 + layout) % 4;
            const TiffPage page{
                .channels = channels,
                .bits = bits,
                .photometric = channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB,
                .compression = std::array{COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_PACKBITS,
                                          COMPRESSION_ADOBE_DEFLATE}[layout],
                .planar = layout % 2 == 1,
                .tile = layout < 2 ? 0U : 16U,
                .mode = std::array{"wl", "wb", "wb8", "wl8"}[layout]};
            CHECK(max_difference(load_raw(page.contents()), page.picture()) < 1e-4);
        }
    }
    for (const int bits : {8, 12, 32}) {
        const TiffPage page{.bits = bits};
        Picture light = page.picture();
        for (Colour& colour : light.colours) {
            colour = {srgb_to_linear(colour[0]), srgb_to_linear(colour[1]), srgb_to_linear(colour[2]), 1};
        }
        CHECK(max_difference(load_light(page.contents()), light) < 1e-2);
    }
}

TEST_CASE("TIFF loads floats of every width, and signed integers") {
    const Picture expected{2, 1, {{-1.5, -1.5, -1.5, 1}, {6, 6, 6, 1}}};
    TiffPage page{2, 1, 1, 16, PHOTOMETRIC_MINISBLACK, COMPRESSION_ADOBE_DEFLATE, SAMPLEFORMAT_IEEEFP};
    const auto check_codes = [&](int bits, const std::vector<std::uint64_t>& codes) {
        page.bits = bits;
        CHECK(max_difference(load_light(page.contents(codes)), expected) == 0);
    };
    check_codes(16, {0xBE00, 0x4600});
    check_codes(24, {0xBF8000, 0x418000});
    check_codes(32, {std::bit_cast<std::uint32_t>(-1.5F), std::bit_cast<std::uint32_t>(6.0F)});
    check_codes(64, {std::bit_cast<std::uint64_t>(-1.5), std::bit_cast<std::uint64_t>(6.0)});

    page.bits = 16;
    page.number_format = SAMPLEFORMAT_INT;
    check_loads_as(page.contents({0x8000, 0x7FFF}), picture(2, 1, {0, 1}, 1));
}

TEST_CASE("TIFF loads palettes, faxes, YCbCr, CMYK and Lab") {
    for (const int scale : {1, 256, 257}) {
        const TiffPage page{2, 1, 1, 1, PHOTOMETRIC_PALETTE};
        TiffPage with_map = page;
        with_map.add_tags = [&](TIFF* tiff) {
            std::array<std::uint16_t, 6> map{10, 20, 30, 40, 50, 255};
            for (std::uint16_t& entry : map) {
                entry = static_cast<std::uint16_t>(entry * scale);
            }
            TIFFSetField(tiff, TIFFTAG_COLORMAP, map.data(), &map[2], &map[4]);
        };
        check_loads_as(with_map.contents({1, 0}), picture(2, 1, {20, 40, 255, 10, 30, 50}));
    }
    for (const int fax : {COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4}) {
        const TiffPage page{3, 2, 1, 1, PHOTOMETRIC_MINISWHITE, fax};
        check_loads_as(page.contents({1, 0, 0, 0, 1, 1}), picture(3, 2, {0, 1, 1, 1, 0, 0}, 1));
    }
    for (const std::uint32_t tile : {0, 16}) {
        const TiffPage jpeg{.photometric = PHOTOMETRIC_YCBCR,
                            .compression = COMPRESSION_JPEG,
                            .tile = tile,
                            .add_tags = use_ycbcr_jpeg};
        CHECK(mean_difference(load_raw(jpeg.contents()), jpeg.picture()) < 1.5);
    }
    const TiffPage ycbcr{
        .width = 1, .height = 2, .photometric = PHOTOMETRIC_YCBCR, .add_tags = [](TIFF* tiff) {
            TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
        }};
    CHECK(max_difference(load_raw(ycbcr.contents({76, 85, 255, 90, 128, 128})),
                         picture(1, 2, {254, 0, 0, 90, 90, 90})) < 1.1);

    const TiffPage cmyk{
        .width = 2, .height = 1, .channels = 4, .photometric = PHOTOMETRIC_SEPARATED, .extra = -1};
    CHECK(max_difference(load_light(cmyk.contents({255, 0, 0, 0, 0, 0, 0, 255})),
                         picture(2, 1, {0, 1, 1, 0, 0, 0}, 1)) < 0.01);

    // sRGB's red is (54.29, 80.81, 69.89) under D50.
    const TiffPage lab{.width = 2, .height = 1, .bits = 16, .photometric = PHOTOMETRIC_CIELAB};
    CHECK(max_difference(load_light(lab.contents({35579, 20687, 17892, 65535, 0, 0})),
                         picture(2, 1, {1, 0, 0, 1, 1, 1}, 1)) < 0.2);
}

TEST_CASE("TIFF has either kind of alpha, and every orientation") {
    TiffPage page{.width = 1, .height = 1, .channels = 4};
    const auto red_with = [&](int extra) {
        page.extra = extra;
        const Colour colour = load_light(page.contents({51, 0, 0, 51})).colours[0];
        return std::pair{colour[0], colour[3]};
    };
    CHECK(red_with(EXTRASAMPLE_ASSOCALPHA).first == doctest::Approx(0.2));
    CHECK(red_with(EXTRASAMPLE_UNASSALPHA).first == doctest::Approx(0.2 * srgb_to_linear(0.2)));
    CHECK(red_with(-1).second == doctest::Approx(0.2));
    CHECK(red_with(EXTRASAMPLE_UNSPECIFIED).second == 1);
    check_unwritable(page.contents(), "other channels");

    for (int orientation = 1; orientation <= 8; ++orientation) {
        const TiffPage stored{
            .add_tags = [&](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation); }};
        const Picture expected = turned(stored.picture(), orientation);
        CHECK(max_difference(load_raw(stored.contents()), expected) < 1e-4);
        check_info(stored.contents(), clkit::ImageFormat::tiff, expected.width, expected.height);
    }
}

TEST_CASE("TIFF is saved in integers and floats") {
    const Picture source = ramps(37, 21, 4, 65535);
    const TiffPage page{.channels = 4, .bits = 16};
    const clkit::ImageBuffer image = clkit::load_image_from_memory(context(), page.contents());
    const TiffByLibtiff deep{saved(image, "a.TIFF", {.tiff_bits = 16})};
    CHECK(deep.field(TIFFTAG_COMPRESSION) == COMPRESSION_ADOBE_DEFLATE);
    CHECK(deep.samples<std::uint16_t>() == samples_of<std::uint16_t>(source, 4, 65535));
    CHECK(max_difference(load_raw(saved(image, "a.tif")), source) < 0.51);
    CHECK(max_difference(load_light(saved(image, "a.tif", {.tiff_bits = 32})), load_light(page.contents())) <
          1e-3);
    const std::string floats = saved(image_of(1, 1, {{-2, 0.25F, 70, 1}}), "a.tif", {.tiff_bits = 32});
    CHECK(TiffByLibtiff{floats}.samples<float>() == std::vector<float>{-2, 0.25F, 70, 1});
}

TEST_CASE("TIFF is written back with its depth, compression and tags") {
    const TiffPage pages[]{
        {.channels = 1,
         .bits = 1,
         .photometric = PHOTOMETRIC_MINISWHITE,
         .compression = COMPRESSION_CCITTFAX4},
        {.channels = 2, .bits = 16, .photometric = PHOTOMETRIC_MINISWHITE, .mode = "wb"},
        {.bits = 12, .compression = COMPRESSION_PACKBITS, .planar = true},
        {.channels = 4,
         .compression = COMPRESSION_LZW,
         .extra = EXTRASAMPLE_ASSOCALPHA,
         .tile = 16,
         .mode = "w8"},
        {.photometric = PHOTOMETRIC_YCBCR, .compression = COMPRESSION_JPEG, .add_tags = use_ycbcr_jpeg}};
    for (const TiffPage& page : pages) {
        const std::string before = page.contents();
        const std::string after = rewritten_tiff(before);
        CHECK(after.substr(0, 4) == before.substr(0, 4));
        const TiffByLibtiff file{after};
        CHECK(file.field(TIFFTAG_BITSPERSAMPLE) == page.bits);
        CHECK(file.field(TIFFTAG_COMPRESSION) == page.compression);
        CHECK(file.field(TIFFTAG_PHOTOMETRIC) == page.photometric);
        CHECK(file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) == page.tile);
        const bool is_lossy = page.compression == COMPRESSION_JPEG;
        CHECK(mean_difference(load_light(after), load_light(before)) <= (is_lossy ? 0.5 : 0));
        if (is_lossy) {
            CHECK(decoded(after).metadata.storage.quality == 93);
            CHECK(decoded(after).metadata.storage.chroma.value().down == 1);
        }
    }

    const TiffPage tagged{.mode = "wb", .add_tags = [](TIFF* tiff) {
                              TIFFSetField(tiff, TIFFTAG_COPYRIGHT, "Ours");
                              TIFFSetField(tiff, TIFFTAG_PAGENAME, "Cover");
                              const std::string resources = "8BIM" + big_endian(2, {0x40C, 0, 0, 2, 7}) +
                                                            "8BIM" + big_endian(2, {0x404, 0, 0, 0});
                              TIFFSetField(tiff, TIFFTAG_PHOTOSHOP, 26, resources.data());
                              TIFFSetField(tiff, TIFFTAG_XMLPACKET, 6, "<xmp/>");
                              TIFFSetField(tiff, TIFFTAG_ICCPROFILE, 7, "profile");
                              TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
                              TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 100.0);
                              TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 50.0);
                          }};
    const TiffByLibtiff file{rewritten_tiff(tagged.contents())};
    CHECK(file.text(TIFFTAG_COPYRIGHT) == "Ours");
    CHECK(file.text(TIFFTAG_PAGENAME) == "Cover");
    // The thumbnail goes.
    CHECK(file.block(TIFFTAG_PHOTOSHOP) == "8BIM" + big_endian(2, {0x404, 0, 0, 0}));
    CHECK(file.block(TIFFTAG_XMLPACKET) == "<xmp/>");
    CHECK(file.block(TIFFTAG_ICCPROFILE) == "profile");
    CHECK(file.field<float>(TIFFTAG_YRESOLUTION) == 50);
    CHECK(decoded(tagged.contents()).metadata.density.value().y == 127);
    check_unwritable(TiffPage{.pages = 2}.contents(), "more pages");
    CHECK(decoded(tagged.contents()).metadata.unwritable.empty());
    check_unwritable(tagged.contents() + "more", "appended");
}

TEST_CASE("a fax that has gained grays is written back with 8 bits") {
    const clkit::detail::HostImage image = decoded(TiffPage{
        .channels = 1, .bits = 1, .photometric = PHOTOMETRIC_MINISWHITE, .compression = COMPRESSION_CCITTFAX4}
                                                       .contents());
    clkit::detail::HostImage gray =
        clkit::detail::HostImage::allocate(image.size, {.order = clkit::ChannelOrder::gray});
    std::ranges::fill(gray.samples<std::uint8_t>(), 188);
    const std::string after = encode_tiff(gray, image.metadata.storage);
    CHECK(TiffByLibtiff{after}.field(TIFFTAG_BITSPERSAMPLE) == 8);
    CHECK(load_raw(after).colours[0][0] == doctest::Approx(188.0 / 255));
}

TEST_CASE("EXIF passes through TIFF in either byte order") {
    // An orientation and a pointer, to a directory with an exposure time of 1/250.
    const std::string exif =
        "MM" + big_endian(2, {42, 0, 8, 2, 0x112, 3, 0, 1, 6, 0, 0x8769, 4, 0, 1, 0, 38, 0, 0}) +
        big_endian(2, {1, 0x829A, 5, 0, 1, 0, 56, 0, 0}) + big_endian(4, {1, 250});
    for (const char* mode : {"wl", "wb", "wl8"}) {
        clkit::detail::HostImage image = decoded(TiffPage{.mode = mode}.contents());
        image.metadata.exif = exif;
        const TiffByLibtiff file{rewritten_tiff(encode_tiff(image, image.metadata.storage))};
        CHECK(file.field(TIFFTAG_ORIENTATION) == ORIENTATION_TOPLEFT);
        file.go_to_exif();
        CHECK(file.field<float>(EXIFTAG_EXPOSURETIME) == 0.004F);
    }
}

TEST_CASE("a TIFF that lacks pixels is refused") {
    // Width, height, bits, compression, photometric, offset of the strip and its bytes.
    const auto with_strip = [](int height, int compression, int photometric = PHOTOMETRIC_MINISBLACK) {
        return tiff_of_fields({{256, 8},
                               {257, height},
                               {258, 8},
                               {259, compression},
                               {262, photometric},
                               {273, 200},
                               {279, 64}});
    };
    check_loads_as(with_strip(8, COMPRESSION_NONE), picture(8, 8, std::vector(64, 0)));
    check_cuts_refused(with_strip(8, COMPRESSION_NONE));
    check_load_refused(with_strip(9, COMPRESSION_NONE), {"cut short"});
    check_load_refused(with_strip(8, COMPRESSION_LZW), {"damaged"});
    check_load_refused(with_strip(8, COMPRESSION_JP2000), {"compression 34712"});
    check_load_refused(with_strip(8, COMPRESSION_NONE, PHOTOMETRIC_CFA), {"not supported"});
    check_load_refused(tiff_of_fields({{256, 8}, {257, 8}, {273, 200}, {279, 8}, {TIFFTAG_DNGVERSION, 1}}),
                       {"camera raw"});

    for (const TiffPage& page : {TiffPage{37, 12, 1, 1, PHOTOMETRIC_MINISWHITE, COMPRESSION_CCITTFAX4},
                                 TiffPage{37, 12, 3, 8, PHOTOMETRIC_RGB, COMPRESSION_JPEG}}) {
        std::string file = page.contents();
        check_cuts_lose_nothing(file);
        const std::string height = little_endian(2, {TIFFTAG_IMAGELENGTH, TIFF_SHORT, 1, 0});
        file[file.find(height) + height.size()] = 16;
        check_load_refused(file, {"cut short"});
    }
}

TEST_CASE("a large TIFF's size is read from the end of the file") {
    const TemporaryFolder folder;
    const auto file =
        folder.write("large.tif", TiffPage{1100, 1000, 1, 8, PHOTOMETRIC_MINISBLACK}.contents());
    CHECK(clkit::read_image_info(file).width == 1100);
    CHECK(clkit::load_image(context(), file).height() == 1000);
}

TEST_CASE("public TIFF files load") {
    if (const auto file = case_file("made/lzw.tif")) {
        CHECK(max_difference({1, 1, {load_raw(*file).colours[15]}}, picture(1, 1, {60, 160, 90})) < 1e-4);
        for (const char* name : {"public/fax4.tiff", "public/rgb-3c-16b.tiff"}) {
            const std::string contents = case_file(name).value();
            const TiffByLibtiff before{contents};
            CHECK(TiffByLibtiff{rewritten_tiff(contents)}.samples<char>() == before.samples<char>());
        }
    }
}

TEST_CASE("a small TIFF cannot claim much memory" * doctest::test_suite("scale")) {
    check_refused_under_cap(tiff_of_fields({{256, 60000}, {257, 60000}, {273, 200}, {279, 64}}),
                            {"60000x60000"});
    check_refused_under_cap(
        tiff_of_fields({{256, 16000}, {257, 16000}, {258, 8}, {259, 5}, {273, 200}, {278, 1}, {279, 64}}),
        {"cut short"});
    check_refused_under_cap(
        tiff_of_fields(
            {{256, 8}, {257, 8}, {258, 8}, {259, 5}, {322, 32768}, {323, 32768}, {324, 200}, {325, 64}}),
        {"tiles of 32768x32768"});
    check_refused_under_cap(
        tiff_of_fields({{256, 500}, {257, 500}, {258, 8}, {259, 5}, {273, 200}, {277, 60000}, {279, 64}}),
        {"60000 bytes a pixel"});
}

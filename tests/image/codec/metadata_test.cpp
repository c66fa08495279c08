// What files say beside their pixels: reading it, dropping it, keeping it, and saving in place.
#include <clkit/image/decoded_image.hpp>
#include <clkit/image/image_info.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "image/codec/decode.hpp"
#include "image/codec/file_parts.hpp"

#include <fmt/format.h>
#include <libexif/exif-data.h>

#include <cmath>

namespace {

using clkit::ImageBuffer;
using clkit::ImageFormat;
using namespace std::string_literals;
using namespace test;

constexpr int app1 = 0xE1;
const std::string exif_start = "Exif\0\0"s;
const std::string xmp_start = "http://ns.adobe.com/xap/1.0/\0"s;
const std::string old_thumbnail = "\xFF\xD8 an old thumbnail \xFF\xD9";
const std::string maker_note = "a maker's note.";

/// Of a 24x16 photo that is stored on its side, in Adobe RGB if asked.
std::string camera_exif(bool big, bool adobe_rgb = false) {
    const auto number = big ? big_endian : little_endian;
    const auto entry = [&](int tag, int type, std::int64_t count, const std::string& value) {
        return number(2, {tag, type}) + number(4, {count}) + value;
    };
    const auto word = [&](int tag, int value) { return entry(tag, 3, 1, number(2, {value, 0})); };
    const auto pointer = [&](int tag, std::int64_t value) { return entry(tag, 4, 1, number(4, {value})); };
    enum Offset {
        photo = 74,
        interoperability = 140,
        second = 158,
        densities = 188,
        note = 204,
        thumbnail = 219
    };
    return (big ? "MM" : "II") + number(2, {42}) + number(4, {8}) +  //
           number(2, {5}) + word(0x112, 6) + entry(0x11A, 5, 1, number(4, {densities})) +
           entry(0x11B, 5, 1, number(4, {densities + 8})) + entry(0x8298, 2, 4, "Ann\0"s) +
           pointer(0x8769, photo) + number(4, {second}) +  //
           number(2, {5}) + entry(0x927C, 7, std::ssize(maker_note), number(4, {note})) +
           word(0xA001, adobe_rgb ? 0xFFFF : 1) + word(0xA002, 24) + pointer(0xA003, 16) +
           pointer(0xA005, interoperability) + number(4, {0}) +                                 //
           number(2, {1}) + entry(1, 2, 4, adobe_rgb ? "R03\0"s : "R98\0"s) + number(4, {0}) +  //
           number(2, {2}) + pointer(0x201, thumbnail) + pointer(0x202, std::ssize(old_thumbnail)) +
           number(4, {0}) + number(4, {300, 1, 150, 1}) + maker_note + old_thumbnail;
}

std::string camera_xmp(int orientation, int width, const std::string& thumbnails = "") {
    return fmt::format(
        "<rdf:Description xmlns:t='http://ns.adobe.com/tiff/1.0/' t:Orientation = '{}' dc:rights='Ann'>"
        "<exif:PixelXDimension>{}</exif:PixelXDimension>{}</rdf:Description>",
        orientation, width, thumbnails);
}

std::string camera_jpeg(const JpegCoding& coding = {}, bool big = false) {
    const std::string xmp = camera_xmp(6, 24, "<xmp:Thumbnails>an old thumbnail</xmp:Thumbnails>");
    return with_segments(
        jpeg_by_libjpeg(waves(24, 16), coding),
        jpeg_segment(app1, exif_start + camera_exif(big)) + jpeg_segment(app1, xmp_start + xmp));
}

clkit::detail::HostImage decoded(std::string_view contents) {
    return clkit::detail::decode_memory(contents, {UINT64_MAX, UINT64_MAX});
}

bool holds(std::string_view contents, std::string_view part) {
    return contents.find(part) != std::string_view::npos;
}

ImageBuffer loaded(std::string_view contents) {
    return clkit::load_image_from_memory(context(), contents);
}

std::string in_memory(const ImageBuffer& image, ImageFormat format, const clkit::SaveOptions& options = {}) {
    const std::vector<std::byte> file = clkit::save_image_to_memory(image, format, options);
    return {reinterpret_cast<const char*>(file.data()), file.size()};
}

/// Under a name that says nothing true about the format.
std::string edited_in_place(const std::string& contents, const clkit::PixelChain& edit = {}) {
    const TemporaryFolder folder;
    const std::filesystem::path file = folder.write("photo.jpg", contents);
    clkit::save_image_in_place(edit.apply(clkit::load_image(context(), file)), file);
    return contents_of(file);
}

/// As libexif shows it.
std::string exif_value(const std::string& tiff, ExifIfd directory, ExifTag tag) {
    const std::string segment = exif_start + tiff;
    ExifData* data = exif_data_new_from_data(reinterpret_cast<const unsigned char*>(segment.data()),
                                             static_cast<unsigned>(segment.size()));
    std::array<char, 100> text{};
    if (ExifEntry* entry = exif_content_get_entry(data->ifd[directory], tag)) {
        exif_entry_get_value(entry, text.data(), text.size());
    }
    exif_data_unref(data);
    return text.data();
}

void check_camera_metadata(const std::string& file) {
    const clkit::detail::Metadata metadata = decoded(file).metadata;
    CHECK(exif_value(metadata.exif, EXIF_IFD_0, EXIF_TAG_ORIENTATION) == "Top-left");
    CHECK(exif_value(metadata.exif, EXIF_IFD_0, EXIF_TAG_COPYRIGHT).starts_with("Ann"));
    CHECK(exif_value(metadata.exif, EXIF_IFD_0, EXIF_TAG_X_RESOLUTION) == "150");
    CHECK(exif_value(metadata.exif, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION) == "16");
    CHECK(exif_value(metadata.exif, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION) == "24");
    CHECK(metadata.exif.find(maker_note) == camera_exif(false).find(maker_note));
    CHECK(metadata.xmp == camera_xmp(1, 16));
    CHECK_FALSE(holds(file, "old thumbnail"));
}

std::string gray_png(const std::string& chunks, const std::string& late_chunks = "") {
    return png_start(2, 1, 8) + chunks + png_chunk("IDAT" + zlib_packed(bytes({0, 50, 200}))) + late_chunks +
           png_chunk("IEND");
}

/// From the frame header up to the tables that follow it.
std::string jpeg_frame(const std::string& file, const char* marker) {
    const std::size_t start = file.find(marker);
    return file.substr(start, static_cast<std::size_t>(file.at(start + 3)) + 2);
}

}  // namespace

TEST_CASE("a PNG file's colour chunks count in the specification's order") {
    const std::string gamma = png_chunk("gAMA" + big_endian(4, {50000}));
    const std::string primaries =
        png_chunk("cHRM" + big_endian(4, {31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000}));
    const std::string srgb = png_chunk("sRGB\0"s);
    const std::string broken_profile = png_chunk("iCCPname\0\0"s + zlib_packed("no profile"));
    const auto light = [](const std::string& file) { return loaded(file).read().at(0).g; };
    const auto near = [](double value) { return doctest::Approx(value).epsilon(1e-3).scale(0); };
    constexpr double code = 50.0 / 255;
    CHECK(light(gray_png(gamma)) == near(code * code));
    CHECK(light(gray_png(gamma + broken_profile)) == near(code * code));
    CHECK(light(gray_png(gamma + srgb)) == near(srgb_to_linear(code)));
    CHECK(light(gray_png("", gamma)) == near(srgb_to_linear(code)));
    CHECK(light(gray_png(srgb + gamma + png_chunk("cICP" + bytes({1, 8, 0, 1})))) == near(code));
    CHECK(decoded(gray_png(primaries)).metadata.color.primaries ==
          clkit::detail::Primaries{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.3127, 0.329}});
}

TEST_CASE("a PNG file of narrow range has black at 16 and white at 235") {
    const std::string narrow = png_chunk("cICP" + bytes({1, 8, 0, 0}));
    for (const int bits : {8, 16}) {
        const std::int64_t step = bits == 8 ? 1 : 256;
        const std::string row = big_endian(bits / 8, {0, 16 * step, 89 * step, 235 * step});
        const std::string file = fmt::format("{}{}{}{}", png_start(4, 1, bits, 0), narrow,
                                             png_chunk("IDAT" + zlib_packed('\0' + row)), png_chunk("IEND"));
        for (const std::string& contents : {file, edited_in_place(file)}) {
            const std::vector<clkit::Pixel> pixels =
                clkit::load_image_from_memory(context(), contents).read();
            CHECK(pixels[0].g == 0);
            CHECK(pixels[1].g == doctest::Approx(0));
            CHECK(pixels[2].g == doctest::Approx(1.0 / 3));
            CHECK(pixels[3].g == doctest::Approx(1));
        }
    }
}

TEST_CASE("EXIF in a PNG file's text turns it upright, before or after the pixels") {
    std::string text = "\nexif\n    100\n";
    for (const unsigned char byte : exif_start + camera_exif(true)) {
        text += fmt::format("{:02x}{}", byte, byte == 1 ? "\n" : "");
    }
    const std::string keyword = "Raw profile type exif\0"s;
    const std::string plain = gray_png(png_chunk("tEXt" + keyword + text));
    const std::string packed = gray_png("", png_chunk("zTXt" + keyword + '\0' + zlib_packed(text)));
    for (const std::string& file : {plain, packed}) {
        check_loads_as(file, picture(1, 2, {50, 200}));
        CHECK(clkit::read_image_info_from_memory(file).height == 2);
        check_loads_as(edited_in_place(file), picture(1, 2, {50, 200}));
    }
}

TEST_CASE("a PNG file's profiles and texts inflate only so far") {
    const std::string bomb = zlib_packed(std::string(std::size_t{33} << 20, 'x'));
    std::string chunks;
    for (int count = 0; count < 200; ++count) {
        chunks += png_chunk("iCCPname\0\0"s + bomb) + png_chunk("zTXtXML:com.adobe.xmp\0\0"s + bomb);
    }
    const clkit::detail::Metadata metadata = decoded(gray_png(chunks)).metadata;
    CHECK(metadata.color.icc_profile.empty());
    CHECK(metadata.xmp.empty());
}

TEST_CASE("a JPEG file's profile is joined from its pieces, and EXIF may say Adobe RGB") {
    const std::string plain = jpeg_by_libjpeg(waves(24, 16));
    const std::string pieces =
        jpeg_segment(0xE2, "ICC_PROFILE\0\2\2file"s) + jpeg_segment(0xE2, "ICC_PROFILE\0\1\2pro"s);
    CHECK(decoded(with_segments(plain, pieces)).metadata.color.icc_profile == "profile");

    const std::string adobe = with_segments(plain, jpeg_segment(app1, exif_start + camera_exif(false, true)));
    const double green = load_raw(adobe).colours.at(0)[1];
    CHECK(loaded(adobe).read().at(0).g == doctest::Approx(std::pow(green, 563.0 / 256)).epsilon(1e-3));
    // The tags must not outlive the space that they name.
    const clkit::SaveOptions as_srgb{
        .jpeg_quality = 100, .color_space = clkit::ColorSpace::srgb, .keep_metadata = true};
    CHECK(decoded(in_memory(loaded(adobe), ImageFormat::jpeg, as_srgb)).metadata.color ==
          clkit::detail::ColorDeclaration{});
    CHECK(decoded(edited_in_place(adobe)).metadata.color == decoded(adobe).metadata.color);
}

TEST_CASE("a new file gets the resolution, and other metadata only if asked") {
    for (const bool big : {false, true}) {
        const ImageBuffer photo = loaded(camera_jpeg({}, big));
        const std::string jpeg = in_memory(photo, ImageFormat::jpeg);
        const std::string png = in_memory(photo, ImageFormat::png);
        CHECK(holds(jpeg, "JFIF\0\1\1\1"s + big_endian(2, {150, 300})));
        CHECK(holds(png, "pHYs" + big_endian(4, {5906, 11811}) + '\1'));
        CHECK(in_memory(loaded(png), ImageFormat::bmp).substr(38, 8) == little_endian(4, {5906, 11811}));
        CHECK_FALSE(holds(jpeg + png, "Ann"));
        check_camera_metadata(in_memory(photo, ImageFormat::jpeg, {.keep_metadata = true}));
        check_camera_metadata(in_memory(photo, ImageFormat::png, {.keep_metadata = true}));
    }
    const ImageBuffer wordy =
        loaded(gray_png(png_chunk("tEXtXML:com.adobe.xmp\0"s + std::string(70'000, ' '))));
    check_refused<clkit::ImageError>(
        [&] { return in_memory(wordy, ImageFormat::jpeg, {.keep_metadata = true}); }, {"XMP", "70000"});
}

TEST_CASE("a saved file embeds its profile, and its codes survive") {
    const std::string p3 =
        in_memory(loaded(camera_jpeg()), ImageFormat::png, {.color_space = clkit::ColorSpace::display_p3});
    const std::string profile = decoded(p3).metadata.color.icc_profile;
    CHECK(profile.substr(36, 4) == "acsp");
    for (const ImageFormat format : {ImageFormat::png, ImageFormat::bmp, ImageFormat::jpeg}) {
        const std::string file = in_memory(loaded(p3), format, {.jpeg_quality = 100});
        CHECK(decoded(file).metadata.color.icc_profile == profile);
        CHECK(max_difference(load_raw(file), load_raw(p3)) <= (format == ImageFormat::jpeg ? 4 : 0));
    }
}

TEST_CASE("saving to memory gives the bytes of the file") {
    const TemporaryFolder folder;
    const ImageBuffer photo = loaded(camera_jpeg());
    for (const auto& [format, name] : {std::pair{ImageFormat::png, "a.png"},
                                       {ImageFormat::jpeg, "a.jpg"},
                                       {ImageFormat::tga, "a.tga"},
                                       {ImageFormat::hdr, "a.hdr"}}) {
        clkit::save_image(photo, folder.path() / name, {.png_bits = 16});
        CHECK(in_memory(photo, format, {.png_bits = 16}) == contents_of(folder.path() / name));
    }
    check_refused<clkit::ImageError>([&] { return in_memory(photo, ImageFormat::gif); }, {"memory", "GIF"});
    check_refused([&] { return in_memory(photo, ImageFormat::png, {.png_bits = 3}); }, {"png_bits"});
}

TEST_CASE("in place, a JPEG file keeps its coding and all its metadata") {
    for (const auto& [coding, marker] :
         {std::pair{JpegCoding{.quality = 60}, "\xFF\xC0"},
          {{.quality = 97, .luma_across = 2}, "\xFF\xC0"},
          {{.quality = 80, .luma_across = 2, .luma_down = 2, .progressive = true}, "\xFF\xC2"},
          {{.arithmetic = true, .space = JpegCoding::gray}, "\xFF\xC9"}}) {
        CAPTURE(coding.quality);
        const std::string before = jpeg_by_libjpeg(waves(32, 32), coding);
        const std::string after = edited_in_place(before);
        // The tables of quantization lie before the frame.
        CHECK(after.substr(0, after.find(marker)) == before.substr(0, before.find(marker)));
        CHECK(jpeg_frame(after, marker) == jpeg_frame(before, marker));
        CHECK(mean_difference(load_raw(after), load_raw(before)) < 0.5);
    }

    const std::string caption = "8BIM\4\4\0\0\0\0\0\4IPTC"s;
    const std::string others = jpeg_segment(0xFE, "a comment") + jpeg_segment(0xE5, "a maker's own");
    const std::string photoshop = "Photoshop 3.0\0"s;
    const std::string after = edited_in_place(with_segments(
        camera_jpeg(),
        others + jpeg_segment(0xED, photoshop + "8BIM\4\x0C\0\0\0\0\0\x0Dold thumbnail\0"s + caption)));
    check_camera_metadata(after);
    CHECK(holds(after, others + jpeg_segment(0xED, photoshop + caption)));
}

TEST_CASE("in place, options can still be changed") {
    const std::string before = jpeg_by_libjpeg(waves(32, 32), {.quality = 75, .luma_across = 2});
    const auto source = clkit::DecodedImage::from_memory(std::as_bytes(std::span{before}));
    clkit::SaveOptions options = source.in_place_options();
    CHECK(options.jpeg_quality == 75);
    options.jpeg_quality = 95;
    const std::string after = in_memory(source.upload(context()), ImageFormat::jpeg, options);
    const std::string expected = jpeg_by_libjpeg(waves(32, 32), {.quality = 95, .luma_across = 2});
    CHECK(after.substr(0, after.find("\xFF\xC4")) == expected.substr(0, expected.find("\xFF\xC4")));
    check_refused([&] { return in_memory(source.upload(context()), ImageFormat::png, options); },
                  {"JPEG", "PNG"});
}

TEST_CASE("in place, a PNG file keeps its kind of pixels and its chunks") {
    const std::string text = png_chunk("tEXtCopyright\0Ann"s);
    const std::string own = png_chunk("prVtdata");
    const std::string gamma = png_chunk("gAMA" + big_endian(4, {62500}));
    const std::string palette = png_chunk("PLTE" + bytes({9, 8, 7, 200, 0, 0})) + png_chunk("tRNS\x80");
    const std::size_t header_bytes = png_start(1, 1, 8).size();
    struct Kind {
        int bits, color_type;
        std::string chunks, row;
    };
    for (const auto& [bits, color_type, chunks, row] :
         {Kind{2, 0, png_chunk("bKGD\0\2"s), "\x60"}, Kind{16, 0, "", "abcd"}, Kind{8, 2, "", "aaabbb"},
          Kind{1, 3, palette + png_chunk("bKGD\1"), "\x80"}, Kind{8, 4, "", "abcd"},
          Kind{8, 6, "", "abc\xFFghi\xFF"}, Kind{16, 6, "", "abcdefghijklmnop"}}) {
        const std::string before =
            fmt::format("{}{}{}{}{}{}{}", png_start(2, 1, bits, color_type), gamma, text, chunks,
                        png_chunk("IDAT" + zlib_packed('\0' + row)), own, png_chunk("IEND"));
        const std::string after = edited_in_place(before);
        CHECK(after.substr(0, after.find("IDAT") - 4) ==
              fmt::format("{}{}{}{}{}", before.substr(0, header_bytes), gamma, text, own, chunks));
        CHECK(max_difference(load_raw(after), load_raw(before)) == 0);
    }

    // A result that no longer fits is widened.
    const std::string tinted = edited_in_place(png_start(2, 1, 1) + png_end("\0\x40"s),
                                               clkit::PixelChain{}.expression("rgb * (float3)(1, 0, 0)"));
    check_loads_as(tinted, picture(2, 1, {0, 0, 0, 255, 0, 0}));
}

TEST_CASE("in place, BMP, TGA and HDR files keep their headers") {
    const std::string palette = little_endian(4, {0x010203, 0x040506});
    const std::string indexed = bmp(bmp_header(40, 2, 1, 1), palette, little_endian(4, {0x80}));
    CHECK(edited_in_place(indexed).substr(14, 20) == indexed.substr(14, 20));
    CHECK(edited_in_place(indexed).substr(54) == indexed.substr(54));

    std::string tga = tga_header(2, 1, 2, 32, 8) + "id" + bytes({1, 2, 3, 255, 4, 5, 6, 255});
    tga[0] = 2;
    tga += little_endian(2, {495}) + "Ann" + std::string(489, '\0') + '\3' +
           little_endian(4, {std::ssize(tga), 0}) + "TRUEVISION-XFILE.\0"s;
    CHECK(edited_in_place(tga) == tga);

    const std::string hdr =
        "#?RADIANCE\n# by Ann\nEXPOSURE=2\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x82";
    CHECK(edited_in_place(hdr) == hdr);
}

TEST_CASE("in place, a file that holds more than can be written back is left alone") {
    const std::string jpeg = jpeg_by_libjpeg(waves(8, 8));
    const std::string gain_map =
        with_segments(jpeg, jpeg_segment(app1, "http://ns.adobe.com/hdr-gain-map/1.0/"));
    const TemporaryFolder folder;
    for (const auto& [contents, reason] : std::initializer_list<std::pair<std::string, const char*>>{
             {jpeg + gain_map, "a gain map"},
             {jpeg + jpeg, "a second image"},
             {jpeg + "\0\0\0\x18"s + "ftypmp42", "an appended video"},
             {jpeg.substr(0, jpeg.size() - 2) + std::string(16, '\0') + "ftypmp42", "an appended video"},
             {gray_png("") + "PK\3\4", "4 bytes of appended data"},
             {jpeg_by_libjpeg(waves(8, 8), {.space = JpegCoding::cmyk}), "CMYK"},
             {gray_png(png_chunk("acTL" + big_endian(4, {2, 0}))), "an animation"},
             {gray_png(png_chunk("prVTdata")), "prVT"},
             {"P5 1 1 255\na", "PNM"}}) {
        const std::filesystem::path file = folder.write("photo.png", contents);
        const ImageBuffer image = clkit::load_image(context(), file);
        check_refused<clkit::ImageError>([&] { clkit::save_image_in_place(image, file); },
                                         {"photo.png", reason});
        CHECK(contents_of(file) == contents);
    }
    CHECK(load_raw(edited_in_place(jpeg + std::string(100, '\0'))).width == 8);
}

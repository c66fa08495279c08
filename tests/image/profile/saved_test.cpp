// Saving converts to the space that an image remembers, or to a chosen one, and declares it.
#include <clkit/clkit.hpp>

#include "image/profile/profiles.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace {

using namespace test;
using clkit::ColorSpace;
using clkit::ImageBuffer;

std::vector<Rgb> colors_of(const ImageBuffer& image) {
    std::vector<Rgb> colors;
    for (const auto [r, g, b, a] : image.read()) {
        colors.push_back({r / a, g / a, b / a});
    }
    return colors;
}

/// What a program that knows only ICC profiles sees in a PNG file.
std::vector<Rgb> light_by_embedded_profile(const std::string& png) {
    std::vector<double> samples;
    for (const Colour& color : load_raw(png).colours) {
        samples.insert(samples.end(), color.begin(), color.begin() + 3);
    }
    return light_by_lcms(profile_in_png(png), samples);
}

std::size_t channels_in(const std::string& file) {
    return clkit::DecodedImage::from_memory(std::as_bytes(std::span{file})).channels();
}

double round_trip_error(const std::string& png, int bits = 8) {
    return max_difference(load_raw(saved(loaded(png), ".png", {.png_bits = bits})), load_raw(png));
}

std::string p3_profile() {
    static const std::string profile = rgb_profile(p3_gamut, srgb_curve());
    return profile;
}

/// Of one colour that sRGB lacks, with 100 pixels a metre across and 200 down.
ImageBuffer green_p3_photo() {
    std::string rows;
    for (int row = 0; row < 8; ++row) {
        rows += '\0';
        for (int column = 0; column < 8; ++column) {
            rows += bytes({20, 200, 40});
        }
    }
    return loaded(png_start(8, 8, 8, 2) + iccp_chunk(p3_profile()) +
                  png_chunk("pHYs" + big_endian(4, {100, 200}) + bytes({1})) + png_end(rows));
}

void check_remembers(const ImageBuffer& image, bool turned = false) {
    const std::string file = saved(image, ".png");
    CHECK((profile_in_png(file) == p3_profile()));
    CHECK(chunk_of(file, "pHYs") == big_endian(4, {turned ? 200 : 100, turned ? 100 : 200}) + bytes({1}));
}

}  // namespace

TEST_CASE("codes and their profile survive a round trip") {
    const auto s_shaped = [](double value) { return value * value * (3 - 2 * value) * 0.9 + 0.1 * value; };
    for (const std::string& profile :
         {p3_profile(), rgb_profile(adobe_gamut, gamma_curve(2.2)),
          rgb_profile(prophoto_gamut, gamma_curve(1.8)), rgb_profile(rec2020_gamut, gamma_curve(1)),
          rgb_profile(srgb_gamut, table_curve(26, srgb_to_linear)),
          rgb_profile(p3_gamut, gamma_curve(1.5), table_curve(256, s_shaped), gamma_curve(2.4))}) {
        const std::string file = png_row(code_grid(), 3, iccp_chunk(profile));
        CHECK(round_trip_error(file) == 0);
        CHECK((profile_in_png(saved(loaded(file), ".png")) == profile));
    }
    CHECK(round_trip_error(png_row(code_grid(65535), 3, iccp_chunk(p3_profile()), 16), 16) == 0);
    CHECK(round_trip_error(png_row({221, 70, 51, 3, 0, 255, 0, 128}, 4, iccp_chunk(p3_profile()))) == 0);

    const std::string jpeg = saved(green_p3_photo(), ".jpg");
    CHECK(jpeg.find(p3_profile()) != std::string::npos);
    CHECK(std::abs(load_raw(jpeg).colours[0][0] * 255 - 20) <= 2);
}

TEST_CASE("a space that had no profile gets one") {
    for (const std::string& chunks : {cicp_chunk(12, 13), cicp_chunk(9, 1), gama_chunk(1),
                                      gama_chunk(1.8) + chrm_chunk(prophoto_gamut)}) {
        const std::string file = png_row(code_grid(), 3, chunks);
        CHECK(round_trip_error(file) == 0);
        CHECK(code_error(loaded(file), light_by_embedded_profile(saved(loaded(file), ".png"))) < 1);
    }
}

TEST_CASE("PQ and HLG stay where code points can say so, and keep their gamut elsewhere") {
    for (const int transfer : {16, 18}) {
        std::vector<int> codes;
        for (int code = 0; code < 65536; code += 97) {
            codes.insert(codes.end(), {code, code * 3 / 4, code * 7 / 8});
        }
        const std::string file = png_row(codes, 3, cicp_chunk(9, transfer), 16);
        CHECK(round_trip_error(file, 16) < 0.005);
        CHECK(chunk_of(saved(loaded(file), ".png"), "cICP") == bytes({9, transfer, 0, 1}));

        const ImageBuffer green = loaded(png_row({40, 130, 40}, 3, cicp_chunk(9, transfer)));
        CHECK(green.read()[0].r < -0.05F);
        CHECK(light_error(loaded(saved(green, ".jpg", {.jpeg_quality = 100})), colors_of(green)) < 0.01);
    }
}

TEST_CASE("a profile with tables is kept if it describes the way back") {
    const std::vector<int> codes{200, 120, 90, 255, 90, 180, 110, 51, 128, 128, 128, 255};
    const std::string profile = profile_with_tables(rgb_profile(p3_gamut, gamma_curve(2)), true);
    const std::string file = png_row(codes, 4, iccp_chunk(profile));
    CHECK(round_trip_error(file) < 2.1);
    CHECK((profile_in_png(saved(loaded(file), ".png")) == profile));

    const ImageBuffer scanned = loaded(
        png_row(codes, 4, iccp_chunk(profile_with_tables(rgb_profile(p3_gamut, gamma_curve(2)), false))));
    CHECK(profile_in_png(saved(scanned, ".png")).empty());
    CHECK(code_error(loaded(saved(scanned, ".png")), colors_of(scanned)) < 0.51);
}

TEST_CASE("an option chooses another space") {
    const ImageBuffer image = loaded(png_row(code_grid(), 3, ""));
    const std::pair<ColorSpace, Gamut> spaces[]{{ColorSpace::display_p3, p3_gamut},
                                                {ColorSpace::adobe_rgb, adobe_gamut},
                                                {ColorSpace::rec2020, rec2020_gamut}};
    for (const auto& [space, gamut] : spaces) {
        const std::string file = saved(image, ".png", {.png_bits = 16, .color_space = space});
        CHECK(code_error(image, light_by_embedded_profile(file)) < 1);
        CHECK(code_error(loaded(file), colors_of(image)) < 1);
        const std::vector<Rgb> green = light_by_lcms(profile_in_png(file), {0, 1, 0});
        CHECK(
            green[0][0] ==
            doctest::Approx(light_by_lcms(rgb_profile(gamut, srgb_curve()), {0, 1, 0})[0][0]).epsilon(1e-3));
    }

    const ImageBuffer red = loaded(png_row({221, 70, 51}, 3, iccp_chunk(p3_profile())));
    for (const std::string& file :
         {saved(red, ".png", {.color_space = ColorSpace::srgb}), saved(red, ".tga")}) {
        CHECK(max_difference(load_raw(file), picture(1, 1, {240, 51, 36})) < 1e-3);
        CHECK(loaded(file).read() == loaded(png_row({240, 51, 36}, 3, "")).read());
    }
}

TEST_CASE("deep linear samples get a curve when they go into 8 bits") {
    const ImageBuffer dark = loaded(png_row({100, 200, 300}, 3, gama_chunk(1) + chrm_chunk(p3_gamut), 16));
    CHECK(code_error(loaded(saved(dark, ".png")), colors_of(dark)) < 1);
}

TEST_CASE("raw numbers keep their profile only while they stay raw") {
    const std::string file = png_row(code_grid(), 3, iccp_chunk(p3_profile()));
    const std::string copy = saved(loaded(file, {.raw = true}), ".png", {.raw = true});
    CHECK(max_difference(load_raw(copy), load_raw(file)) == 0);
    CHECK((profile_in_png(copy) == p3_profile()));
    CHECK(profile_in_png(saved(loaded(file), ".png", {.raw = true})).empty());
    CHECK(profile_in_png(saved(loaded(file, {.raw = true}), ".png")).empty());

    const std::string labelled = saved(loaded(png_row(code_grid(), 3, ""), {.raw = true}), ".png",
                                       {.raw = true, .color_space = ColorSpace::display_p3});
    CHECK(code_error(loaded(labelled), colors_of(loaded(file))) < 1);
}

TEST_CASE("a background shows through in formats without alpha") {
    const ImageBuffer image = image_of(3, 1, {{0, 0, 0, 0}, {0.25F, 0, 0, 0.5F}, {0, 0.5F, 0, 1}});
    const clkit::SaveOptions options{.jpeg_quality = 100, .background = {1, 0.5F, 0.25F}};
    const std::vector<Rgb> expected{{1, 0.5, 0.25}, {0.75, 0.25, 0.125}, {0, 0.5, 0}};
    CHECK(code_error(loaded(saved(image, ".jpg", options)), expected) < 4);
    CHECK(light_error(loaded(saved(image, ".hdr", options)), expected) == 0);
    CHECK(saved(image, ".png", options) == saved(image, ".png"));
    check_refused([&] { saved(image, ".jpg", {.background = {0, NAN, 0}}); }, {"'background'", "finite"});
}

TEST_CASE("a gray image is saved with one channel") {
    const ImageBuffer gray = loaded(png_row({0, 0, 0, 77, 77, 77, 255, 255, 255}, 3, ""));
    for (const char* extension : {".png", ".jpg", ".tga"}) {
        const std::string file = saved(gray, extension, {.jpeg_quality = 100});
        CHECK(channels_in(file) == 1);
        CHECK(code_error(loaded(file), colors_of(gray)) < 1.1);
        CHECK(channels_in(saved(gray, extension, {.allow_gray = false})) == 3);
    }
    CHECK(channels_in(saved(loaded(png_row({0, 0, 0, 77, 77, 78}, 3, "")), ".png")) == 3);
    const std::string translucent = png_row({1000, 65535, 40000, 300}, 2, "", 16);
    CHECK(channels_in(saved(loaded(translucent), ".png", {.png_bits = 16})) == 2);
    CHECK(round_trip_error(translucent, 16) == 0);

    const std::string profile = gray_profile(gamma_curve(1.6));
    const std::string file = png_row({0, 1, 100, 255}, 1, iccp_chunk(profile));
    CHECK(round_trip_error(file) == 0);
    CHECK((profile_in_png(saved(loaded(file), ".png")) == profile));
    const std::string in_color = saved(loaded(file), ".png", {.allow_gray = false});
    CHECK(code_error(loaded(file), light_by_embedded_profile(in_color)) < 1);
}

TEST_CASE("every operation keeps a colour outside sRGB, the profile and the resolution") {
    using namespace clkit;
    const ImageBuffer photo = green_p3_photo();
    const Rgb color = colors_of(photo)[0];
    REQUIRE(color[0] < -0.1);
    const auto check = [&](const char* name, const ImageBuffer& result, bool turned = false) {
        CAPTURE(name);
        CHECK(light_error(result, std::vector(result.pixels().size(), color)) < 1e-4);
        check_remembers(result, turned);
    };
    check("clone", photo.clone());
    check("gaussian_blur", gaussian_blur(photo, 1));
    check("unsharp_mask", unsharp_mask(photo));
    check("resize", resize(photo, 5, 5));
    check("rotate_quarter_turns", rotate_quarter_turns(photo, 3), true);
    check("composite_over", composite_over(photo, ImageBuffer{test::context(), 8, 8}));
    check("exposure", exposure(photo, 0));
    const Pixel mapped = tone_map(photo).read()[0];
    CHECK(mapped.r / mapped.g == doctest::Approx(color[0] / color[1]));
    if (runs_sweep()) {
        check("box_blur", box_blur(photo, 2));
        check("median_filter", median_filter(photo, 1));
        check("bilateral_filter", bilateral_filter(photo));
        check("dilate", dilate(photo, 1));
        check("erode", erode(photo, 1));
        check("crop", crop(photo, {1, 1, 3, 2}));
        check("flip", flip(photo, Flip::vertical));
        check("warp_affine",
              warp_affine(photo, Affine::rotation(90, 4, 4), Interpolation::bicubic, Border::clamp), true);
        check("contrast", contrast(photo, 1));
        check("saturation", saturation(photo, 1));
        check("invert", invert(invert(photo)));
        check("color_matrix", color_matrix(photo, {}));
        check("auto_levels", auto_levels(photo));
        check_remembers(sobel(photo));
        check_remembers(threshold(photo, 0.5F));
    }
}

TEST_CASE("a destination remembers what its last source did") {
    const ImageBuffer photo = green_p3_photo();
    ImageBuffer result{context(), 8, 8};
    {
        const clkit::Context queue = context().with_new_queue();
        context().finish();
        ImageBuffer handle = result.on(queue);
        clkit::rotate_quarter_turns(photo.on(queue), handle, 1);
        queue.finish();
    }
    check_remembers(result, true);
    clkit::rotate_quarter_turns(result, result, 1);
    check_remembers(result);

    clkit::exposure(ImageBuffer{context(), 8, 8}, result, 0);
    CHECK(profile_in_png(saved(result, ".png")).empty());
    result.inherit_metadata(photo);
    check_remembers(result);
}

// Loading converts from the space that a file declares.
#include <clkit/image/decoded_image.hpp>

#include "image/profile/profiles.hpp"

#include <algorithm>
#include <cmath>

namespace {

using namespace test;

std::vector<int> all_grays() {
    std::vector<int> codes(256);
    std::ranges::generate(codes, [code = 0]() mutable { return code++; });
    return codes;
}

void check_like_lcms(const std::string& chunks, const std::string& profile) {
    for (const int bits : {8, 16}) {
        const int white = (1 << bits) - 1;
        const std::vector<int> codes = code_grid(white);
        CHECK(code_error(loaded(png_row(codes, 3, chunks, bits)),
                         light_by_lcms(profile, fractions(codes, white))) < 1);
    }
}

void check_exactly_srgb(const std::string& chunks, int channels = 3) {
    const std::vector<int> codes = code_grid();
    CHECK(loaded(png_row(codes, channels, chunks)).read() == loaded(png_row(codes, channels, "")).read());
}

/// Of ITU-R BT.2100, from nits.
double pq_signal(double nits) {
    const double power = std::pow(nits / 10'000, 0.1593017578125);
    return std::pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
}

/// By the matrix of ITU-R BT.2407.
Rgb from_rec2020(const Rgb& c) {
    return {1.6605 * c[0] - 0.5876 * c[1] - 0.0728 * c[2], -0.1246 * c[0] + 1.1329 * c[1] - 0.0083 * c[2],
            -0.0182 * c[0] - 0.1006 * c[1] + 1.1187 * c[2]};
}

int code_of_16_bits(double signal) {
    return static_cast<int>(std::lround(signal * UINT16_MAX));
}

}  // namespace

TEST_CASE("matrix profiles load as Little CMS converts them") {
    const auto lifted = [](double value) { return 0.01 + 0.99 * value * value; };
    for (const std::string& profile :
         {rgb_profile(p3_gamut, srgb_curve()), rgb_profile(adobe_gamut, gamma_curve(2.2)),
          rgb_profile(prophoto_gamut, gamma_curve(1.8)), rgb_profile(srgb_gamut, gamma_curve(2.2)),
          rgb_profile(rec2020_gamut, gamma_curve(1)), rgb_profile(p3_gamut, table_curve(64, lifted)),
          rgb_profile(p3_gamut, gamma_curve(1.5), table_curve(256, srgb_to_linear), gamma_curve(2.6))}) {
        check_like_lcms(iccp_chunk(profile), profile);
    }
}

TEST_CASE("Display P3 reaches outside sRGB, keeps gray exact, and is converted before alpha") {
    const std::string file = png_row({221, 70, 51, 255, 60, 160, 90, 51, 99, 99, 99, 255}, 4,
                                     iccp_chunk(rgb_profile(p3_gamut, srgb_curve())));
    const double gray = srgb_to_linear(99.0 / 255);
    CHECK(light_error(loaded(file), {{0.872, 0.033, 0.017}, {-0.024, 0.364, 0.084}, {gray, gray, gray}}) <
          1e-3);
    const std::vector<clkit::Pixel> pixels = loaded(file).read();
    CHECK(pixels[1].a == 0.2F);
    CHECK((pixels[2].r == pixels[2].g && pixels[2].g == pixels[2].b));
    CHECK(max_difference(load_raw(file),
                         picture(3, 1, {221, 70, 51, 255, 60, 160, 90, 51, 99, 99, 99, 255})) < 1e-3);
}

TEST_CASE("profiles with tables load as Little CMS converts them") {
    const std::string profile = profile_with_tables(rgb_profile(p3_gamut, gamma_curve(2)), false);
    check_like_lcms(iccp_chunk(profile), profile);

    // Enough pixels for several threads, and a last run that is short.
    std::vector<int> colors;
    std::vector<int> with_alpha;
    for (int pixel = 0; pixel < 9001; ++pixel) {
        colors.insert(colors.end(), {pixel % 256, pixel / 40, pixel * 7 % 256});
        with_alpha.insert(with_alpha.end(), {pixel % 256, pixel / 40, pixel * 7 % 256, 1 + pixel % 255});
    }
    const std::string file = png_row(with_alpha, 4, iccp_chunk(profile));
    const auto decoded = clkit::DecodedImage::from_memory(std::as_bytes(std::span{file}));
    CHECK(decoded.channels() == 4);
    CHECK(decoded.bits_per_sample() == 8);
    const clkit::ImageBuffer image = decoded.upload(context());
    CHECK(code_error(image, light_by_lcms(profile, fractions(colors))) < 1);
    CHECK(image.read()[50].a == doctest::Approx(0.2));
    CHECK(std::ranges::min(image.read(), {}, &clkit::Pixel::r).r < -0.03F);
}

TEST_CASE("gray profiles load as Little CMS converts them") {
    for (const std::string& profile :
         {gray_profile(gamma_curve(1.6)), gray_profile(gamma_curve(1), cmsSigLabData),
          gray_profile(table_curve(32, [](double value) { return value * value; }))}) {
        CHECK(code_error(loaded(png_row(all_grays(), 1, iccp_chunk(profile))),
                         light_by_lcms(profile, fractions(all_grays()))) < 1);
    }
}

TEST_CASE("CMYK goes through its profile, and filters white without one") {
    // JPEG holds the inverse of each ink, and keeps a block of one colour exactly.
    constexpr std::size_t block = 8;
    const Picture patches = waves(40, 1);
    Picture inverted{patches.width * block, 1, {}};
    std::vector<double> inks;
    std::vector<Rgb> filtered;
    for (std::size_t x = 0; x < inverted.width; ++x) {
        Colour passed = patches.colours[x / block];
        std::ranges::for_each(passed, [](double& value) { value = std::round(value * 255) / 255; });
        inverted.colours.push_back(passed);
        const auto [c, m, y, k] = passed;
        inks.insert(inks.end(), {1 - c, 1 - m, 1 - y, 1 - k});
        filtered.push_back({srgb_to_linear(c * k), srgb_to_linear(m * k), srgb_to_linear(y * k)});
    }
    const std::string plain = jpeg_by_libjpeg(inverted, {.quality = 100, .space = JpegCoding::cmyk});
    CHECK(code_error(loaded(plain), filtered) < 0.51);

    const auto with_profile = [&](const std::string& profile) {
        return with_segments(plain, jpeg_segment(0xE2, "ICC_PROFILE" + bytes({0, 1, 1}) + profile));
    };
    const std::string profile = cmyk_profile();
    const clkit::ImageBuffer image = loaded(with_profile(profile));
    CHECK(code_error(image, light_by_lcms(profile, inks)) < 1);
    CHECK(code_error(image, filtered) > 10);
    CHECK(profile_in_png(saved(image, ".png")).empty());
    CHECK(code_error(loaded(with_profile(rgb_profile(p3_gamut, srgb_curve()))), filtered) < 0.51);
}

TEST_CASE("every way to say sRGB gives exactly sRGB") {
    check_exactly_srgb(iccp_chunk(rgb_profile(srgb_gamut, srgb_curve())));
    check_exactly_srgb(iccp_chunk(rgb_profile({0.6401, 0.33, 0.3, 0.6002, 0.15, 0.06, 0.3128, 0.3292},
                                              table_curve(26, srgb_to_linear))));
    check_exactly_srgb(iccp_chunk(profile_with_tables(rgb_profile(srgb_gamut, srgb_curve()), false)));
    check_exactly_srgb(iccp_chunk(gray_profile(table_curve(1024, srgb_to_linear))), 1);
    check_exactly_srgb(gama_chunk(2.2));
    check_exactly_srgb(gama_chunk(1 / 0.45) + chrm_chunk(srgb_gamut));
    check_exactly_srgb(cicp_chunk(1, 13));
    check_exactly_srgb(cicp_chunk(2, 2));
}

TEST_CASE("a declaration that is broken or for other channels is ignored") {
    const std::string profile = rgb_profile(p3_gamut, gamma_curve(1.8));
    for (const std::size_t length : {std::size_t{1}, std::size_t{128}, profile.size() / 2}) {
        check_exactly_srgb(iccp_chunk(profile.substr(0, length)));
    }
    check_exactly_srgb(iccp_chunk(std::string(600, 'x')));
    check_exactly_srgb(iccp_chunk(rgb_profile(p3_gamut, table_curve(8, [](double) { return 0.5; }))));
    std::string flat = profile;
    flat.replace(flat.find("rXYZ") + 4, 4, flat.substr(flat.find("gXYZ") + 4, 4));
    check_exactly_srgb(iccp_chunk(flat));
    check_exactly_srgb(iccp_chunk(profile), 1);
    check_exactly_srgb(iccp_chunk(gray_profile(gamma_curve(1))));
    check_exactly_srgb(iccp_chunk(cmyk_profile()));
    check_exactly_srgb(chrm_chunk({}) + png_chunk("gAMA" + bytes({0, 0, 0, 0})));
    check_exactly_srgb(cicp_chunk(200, 200));
    CHECK(profile_in_png(saved(loaded(png_row(code_grid(), 3, iccp_chunk(flat))), ".png")).empty());

    // The next declaration holds then.
    check_like_lcms(gama_chunk(1) + iccp_chunk(flat), rgb_profile(srgb_gamut, gamma_curve(1)));
}

TEST_CASE("gamma, chromaticities and code points load like the same profile") {
    check_like_lcms(gama_chunk(1), rgb_profile(srgb_gamut, gamma_curve(1)));
    check_like_lcms(chrm_chunk(p3_gamut), rgb_profile(p3_gamut, srgb_curve()));
    check_like_lcms(gama_chunk(2.2) + chrm_chunk(adobe_gamut), rgb_profile(adobe_gamut, gamma_curve(2.2)));
    check_like_lcms(gama_chunk(1.8) + chrm_chunk(prophoto_gamut),
                    rgb_profile(prophoto_gamut, gamma_curve(1.8)));
    check_like_lcms(cicp_chunk(12, 2), rgb_profile(p3_gamut, srgb_curve()));
    const auto video = [](double value) {
        return value < 0.081 ? value / 4.5 : std::pow((value + 0.099) / 1.099, 1 / 0.45);
    };
    check_like_lcms(cicp_chunk(9, 1), rgb_profile(rec2020_gamut, table_curve(1024, video)));

    const std::string adobe = rgb_profile(adobe_gamut, gamma_curve(2.2));
    check_like_lcms(gama_chunk(1) + iccp_chunk(adobe), adobe);
    check_like_lcms(cicp_chunk(12, 13) + iccp_chunk(adobe), rgb_profile(p3_gamut, srgb_curve()));
}

TEST_CASE("PQ puts 203 nits at 1") {
    const std::vector<Rgb> nits{
        {203, 203, 203}, {10'000, 10'000, 10'000}, {0, 0, 0}, {1000, 50, 2}, {0, 203, 0}};
    std::vector<int> codes;
    std::vector<Rgb> expected;
    for (const auto& [r, g, b] : nits) {
        codes.insert(codes.end(), {code_of_16_bits(pq_signal(r)), code_of_16_bits(pq_signal(g)),
                                   code_of_16_bits(pq_signal(b))});
        expected.push_back(from_rec2020({r / 203, g / 203, b / 203}));
    }
    CHECK(light_error(loaded(png_row(codes, 3, cicp_chunk(9, 16), 16)), expected) < 5e-4);
}

TEST_CASE("HLG puts a signal of 75% at 1, and is shown as on a display of 1000 nits") {
    const int white = code_of_16_bits(0.75);
    const int half = code_of_16_bits(0.5);
    const std::string file =
        png_row({white, white, white, 65535, 65535, 65535, half, 0, 0, 0, 0, 0}, 3, cicp_chunk(9, 18), 16);
    const double peak = 1000 / 203.15;
    const double red = peak * std::pow(0.2627 / 12, 0.2) / 12;
    CHECK(light_error(loaded(file), {{1, 1, 1}, {peak, peak, peak}, from_rec2020({red, 0, 0}), {0, 0, 0}}) <
          5e-4);
}

#include <clkit/image/color.hpp>

#include "reference/color.hpp"
#include "reference/frame.hpp"
#include "support/images.hpp"
#include "support/support.hpp"

#include <fmt/format.h>

#include <cmath>
#include <regex>

namespace {

using namespace clkit;
using namespace test;

constexpr std::size_t lut_side = 5;

std::vector<ColorLut::Color> lut_entries() {
    std::vector<ColorLut::Color> entries(lut_side * lut_side * lut_side);
    float next = 0;
    for (ColorLut::Color& entry : entries) {
        std::ranges::generate(entry, [&] { return std::round(std::sin(++next * 7) * 40 + 32) / 64; });
    }
    return entries;
}

std::string cube_text() {
    std::string text =
        "# A look\nTITLE \"caf\xC3\xA9 # 2\"\n\nLUT_3D_SIZE 5\nDOMAIN_MIN 0.0 0.0 0.0\nDOMAIN_MAX 1.0 1.0 "
        "1.0\n";
    for (const auto& [red, green, blue] : lut_entries()) {
        text += fmt::format("{:.6f} {:.6f} {:.6f}\n", red, green, blue);
    }
    return text;
}

/// The red of one opaque gray, looked up as it is.
float looked_up(std::string_view text, float gray) {
    const ImageBuffer pixel{Buffer{test::context(), std::vector<Pixel>{{gray, gray, gray, 1}}}, 1, 1};
    return apply_lut(pixel, ColorLut::from_text(text), TransferCurve::linear).read()[0].r;
}

}  // namespace

TEST_CASE("a cube is interpolated in tetrahedra, in sRGB or in light") {
    const Image image = stepped(Image::random(67, 9),
                                {reference::steps::on_each_color([](double c) { return 1.4 * c - 0.2; })});
    const ColorLut lut{lut_side, lut_entries()};
    for (const Context& context : contexts()) {
        for (const TransferCurve curve : {TransferCurve::srgb, TransferCurve::linear}) {
            const Image expected =
                stepped(image, {reference::steps::apply_lut(lut_side, lut_entries(), curve)});
            CHECK(max_error(apply_lut(image.upload(context), lut, curve), expected) < 2e-5);
        }
    }
}

TEST_CASE("a .cube file reads the same however it was saved") {
    const std::string clean = cube_text();
    const auto replaced = [&](const char* from, const char* to) {
        return std::regex_replace(clean, std::regex{from}, to);
    };
    std::string wide = "\xFF\xFE";
    for (const char letter : clean) {
        wide.append({letter, '\0'});
    }
    const ImageBuffer source = Image::random(20, 9).upload(test::context());
    const std::vector<Pixel> expected = apply_lut(source, ColorLut{lut_side, lut_entries()}).read();
    const TemporaryFolder folder;
    for (const std::string& text :
         {clean, "\xEF\xBB\xBF" + clean, wide, replaced("\n", "\r\n"), replaced("\n", "\r"),
          replaced(" ", " \t"), replaced("\n", " # why\n\n  "), replaced("LUT_3D_SIZE", "lut_3d_size"),
          replaced(" 0\\.", " +."), replaced("0\n", "0e0\n"), clean.substr(0, clean.size() - 1)}) {
        CHECK(apply_lut(source, ColorLut::from_file(folder.write("look.cube", text))).read() == expected);
    }
}

TEST_CASE("domains, curves and video range are followed") {
    const std::string cube = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
    const std::string curves = "0 0 0\n1 1 1\n4 4 4\n";
    using doctest::Approx;
    CHECK(looked_up("LUT_3D_SIZE 2\nDOMAIN_MIN -1 -1 -1\nDOMAIN_MAX 3 3 3\n" + cube, 2) == Approx(0.75));
    CHECK(looked_up("LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n" + cube, 1) == Approx(0.25));
    CHECK(looked_up("LUT_1D_SIZE 3\n" + curves, 0.75F) == Approx(2.5));
    CHECK(looked_up("LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 5\n" +
                        curves + cube,
                    1.5F) == Approx(0.5));
    CHECK(looked_up("LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\n" + cube, 1) == Approx(940.0 / 1023));
    CHECK(looked_up("LUT_3D_SIZE 2\nLUT_OUT_VIDEO_RANGE\n" + cube, 940.0F / 1023) == Approx(1));
    CHECK(looked_up("LUT_3D_SIZE 2\n" + cube, not_a_number) == 0);
    CHECK(looked_up("LUT_3D_SIZE 2\n" + cube, infinity) == 1);
}

TEST_CASE("a bad .cube file is refused with its line and its cause") {
    const auto refused = [](const std::string& text, std::initializer_list<std::string_view> parts) {
        check_refused<Error>([&] { (void)ColorLut::from_text(text); }, parts);
    };
    const std::string start = "LUT_1D_SIZE 2\n0 0 0\n";
    refused("", {"no LUT_3D_SIZE"});
    refused("\x89PNG\r\n", {"line 1", "before any LUT_3D_SIZE"});
    refused(start, {"ends after 1 of the 2"});
    refused(start + "1 1 1\n1 1 1\n", {"line 4", "more than the 2"});
    refused(start + "1 1\n", {"line 3", "3 numbers, but has 2"});
    refused(start + "0,5 1 1\n", {"'0,5'", "point before the decimals"});
    refused(start + "nan 1 1\n", {"'nan' is not a finite number"});
    refused(start + "1 1e39 1\n", {"'1e39'"});
    refused("LUT_3D_SIZE 1000000\n", {"from 2 to 256"});
    refused("LUT_3D_SIZE 2.5\n", {"whole number"});
    refused("LUT_3D_SIZE 2\nLUT_3D_SIZE 3\n", {"line 2", "twice"});
    refused("LUT_IN_VIDEO_RANGE 0\n", {"takes no value"});
    refused("DOMAIN_MAX 1e-40 1 1\n" + start + "1 1 1\n", {"below the maximum"});
    refused("LUT_2D_SIZE 2\n", {"'LUT_2D_SIZE' is not a keyword"});
    refused("DOMAIN_MAX 1 0 1\n" + start + "1 1 1\n", {"below the maximum"});
    check_refused<Error>([] { (void)ColorLut::from_file("no such.cube"); },
                         {"'no such.cube'", "No such file"});
    check_refused([] { return ColorLut{3, lut_entries()}; }, {"125"});
}

// OpenEXR files that its library writes here, and clkit's own as that reads them.
#include "image/codec/formats/checks.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>

#include <map>

namespace clkit::detail {
std::string encode_exr(const HostImage& image, const Storage& storage);
}

namespace {

using namespace std::string_literals;
using namespace test;

/// Exact in halves, and different for each channel and position.
float exr_value(const std::string& channel, int x, int y) {
    const int seed = channel.front() % 8 + channel.back() % 32;
    return static_cast<float>(16 * seed + x + 2 * y + 64) / 512;
}

Imf::Header exr_part(const std::vector<std::string>& channels, Imf::PixelType type = Imf::HALF,
                     const char* name = "") {
    Imf::Header header{24, 10};
    for (const std::string& channel : channels) {
        header.channels().insert(channel, Imf::Channel{type});
    }
    header.setName(name);
    return header;
}

std::string exr_of(std::vector<Imf::Header> parts) {
    Imf::StdOSStream stream;
    for (Imf::Header& part : parts) {
        part.setType(part.hasTileDescription() ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
    }
    {
        Imf::MultiPartOutputFile file{stream, parts.data(), static_cast<int>(parts.size())};
        for (int index = 0; index < std::ssize(parts); ++index) {
            const Imf::Header& part = parts[index];
            const Imath::Box2i window = part.dataWindow();
            Imf::FrameBuffer frame;
            std::map<std::string, std::pair<std::vector<float>, std::vector<Imath::half>>> planes;
            for (auto channel = part.channels().begin(); channel != part.channels().end(); ++channel) {
                auto& [floats, halves] = planes[channel.name()];
                for (int y = window.min.y; y <= window.max.y; ++y) {
                    for (int x = window.min.x; x <= window.max.x; ++x) {
                        halves.emplace_back(floats.emplace_back(exr_value(channel.name(), x, y)));
                    }
                }
                frame.insert(channel.name(), channel.channel().type == Imf::HALF
                                                 ? Imf::Slice::Make(Imf::HALF, halves.data(), window)
                                                 : Imf::Slice::Make(Imf::FLOAT, floats.data(), window));
            }
            if (part.hasTileDescription()) {
                Imf::TiledOutputPart output{file, index};
                output.setFrameBuffer(frame);
                output.writeTiles(0, output.numXTiles() - 1, 0, output.numYTiles() - 1);
            } else {
                Imf::OutputPart output{file, index};
                output.setFrameBuffer(frame);
                output.writePixels(window.size().y + 1);
            }
        }
    }
    return stream.str();
}

/// The display window, from the channels for red, green, blue and perhaps alpha.
Picture exr_picture(const std::vector<std::string>& channels, const Imf::Header& part = Imf::Header{24, 10}) {
    const Imath::Box2i& window = part.displayWindow();
    Picture result{window.size().x + 1U, window.size().y + 1U};
    for (int y = window.min.y; y <= window.max.y; ++y) {
        for (int x = window.min.x; x <= window.max.x; ++x) {
            Colour& colour = result.colours.emplace_back();
            for (std::size_t index = 0; index < 4 && part.dataWindow().intersects(Imath::V2i{x, y});
                 ++index) {
                colour[index] = index >= channels.size()  ? 1
                                : channels[index].empty() ? 0
                                                          : exr_value(channels[index], x, y);
            }
        }
    }
    return result;
}

Imf::Header header_by_openexr(const std::string& contents) {
    Imf::StdISStream stream;
    stream.str(contents);
    return Imf::RgbaInputFile{stream}.header();
}

/// Replaces the start of an attribute's size and value.
std::string with_attribute(std::string file, const std::string& name_and_type, const std::string& start) {
    return file.replace(file.find(name_and_type) + name_and_type.size() + 1, start.size(), start);
}

}  // namespace

TEST_CASE("OpenEXR loads with every compression, in rows and tiles") {
    for (int compression = 0; compression < Imf::NUM_COMPRESSION_METHODS; ++compression) {
        for (const Imf::PixelType type : {Imf::HALF, Imf::FLOAT}) {
            CAPTURE(compression);
            Imf::Header part = exr_part({"R", "G", "B", "A"}, type);
            part.compression() = static_cast<Imf::Compression>(compression);
            part.lineOrder() = compression % 2 == 0 ? Imf::INCREASING_Y : Imf::DECREASING_Y;
            if ((compression + type) % 2 == 0) {
                part.setTileDescription(Imf::TileDescription{16, 8});
            }
            const std::string file = exr_of({part});
            const bool is_lossy = compression > Imf::PXR24_COMPRESSION;
            CHECK(max_difference(load_light(file), exr_picture({"R", "G", "B", "A"})) <= (is_lossy ? 4 : 0));
            check_cuts_lose_nothing(file);
        }
    }
}

TEST_CASE("OpenEXR gives its display window") {
    for (const Imath::Box2i& display : {Imath::Box2i{{-5, -3}, {30, 12}}, Imath::Box2i{{4, 2}, {9, 5}},
                                        Imath::Box2i{{20, 7}, {26, 11}}, Imath::Box2i{{40, 0}, {42, 3}}}) {
        Imf::Header part = exr_part({"R", "G", "B"});
        part.dataWindow().min = {-2, 1};
        part.displayWindow() = display;
        const std::string file = exr_of({part});
        const Picture expected = exr_picture({"R", "G", "B"}, part);
        CHECK(max_difference(load_light(file), expected) == 0);
        check_info(file, clkit::ImageFormat::exr, expected.width, expected.height);
        check_unwritable(file, "window");
    }
}

TEST_CASE("OpenEXR gives its main colour layer, or the one that is asked for") {
    const auto check_layer = [](const std::string& file, const char* layer,
                                const std::vector<std::string>& channels) {
        CAPTURE(std::string_view{layer});
        CHECK(max_difference(load_light(file, {.exr_layer = layer}), exr_picture(channels)) == 0);
    };
    const std::string layers =
        exr_of({exr_part({"a.AO.R", "a.AO.G", "a.AO.B", "b.Combined.R", "b.Combined.G", "b.Combined.B",
                          "c.Normal.X", "c.Normal.Y", "c.Normal.Z", "Z"})});
    check_layer(layers, "", {"bR", "bG", "bB"});
    check_layer(layers, "a.AO", {"aR", "aG", "aB"});
    check_layer(layers, "Normal", {"cX", "cY", "cZ"});
    check_layer(layers, "Z", {"Z", "Z", "Z"});
    check_load_refused(layers, {"'Mist'", "a.AO, b.Combined, c.Normal"}, {.exr_layer = "Mist"});
    check_unwritable(layers, "other channels");

    const std::string parts =
        exr_of({exr_part({"Z"}, Imf::FLOAT, "depth"), exr_part({"r", "g", "b"}, Imf::HALF, "diffuse"),
                exr_part({"R", "G", "B", "A"}, Imf::HALF, "beauty")});
    check_layer(parts, "", {"R", "G", "B", "A"});
    check_layer(parts, "diffuse", {"r", "g", "b"});
    check_layer(parts, "depth", {"Z", "Z", "Z"});
    check_unwritable(parts, "3 parts");

    check_layer(exr_of({exr_part({"Y", "A"})}), "", {"Y", "Y", "Y", "A"});
    check_layer(exr_of({exr_part({"G", "B"})}), "", {"", "G", "B"});
    check_layer(exr_of({exr_part({"U", "V"})}), "", {"U", "V", ""});
}

TEST_CASE("OpenEXR loads luminance and chroma") {
    const Picture source = ramps(64, 48, 3);
    std::vector<Imf::Rgba> pixels;
    pixels.reserve(source.colours.size());
    for (const Colour& colour : source.colours) {
        pixels.emplace_back(static_cast<float>(colour[0]), static_cast<float>(colour[1]),
                            static_cast<float>(colour[2]));
    }
    Imf::StdOSStream stream;
    {
        Imf::RgbaOutputFile file{stream, Imf::Header{64, 48}, Imf::WRITE_YC};
        file.setFrameBuffer(pixels.data(), 1, 64);
        file.writePixels(48);
    }
    CHECK(mean_difference(load_light(stream.str()), source) < 0.7);
    check_unwritable(stream.str(), "chroma");

    // At full resolution, RY is red over luminance, less 1.
    const Colour first = load_light(exr_of({exr_part({"Y", "RY", "BY"})})).colours[0];
    CHECK(first[0] == doctest::Approx(exr_value("Y", 0, 0) * (1 + exr_value("RY", 0, 0))).epsilon(1e-3));
}

TEST_CASE("OpenEXR is saved in halves") {
    const std::string file =
        saved(image_of(2, 1, {{-2, 0.1F, 1000, 1}, {0, 0.25F, 0, 0.5F}}), "a.exr", {.exr_bits = 16});
    CHECK(header_by_openexr(file).channels()["G"].type == Imf::HALF);
    CHECK(max_difference(load_light(file), {2, 1, {{-2, Imath::half{0.1F}, 1000, 1}, {0, 0.25, 0, 0.5}}}) ==
          0);
}

TEST_CASE("OpenEXR is written back with its header") {
    Imf::Header part = exr_part({"view.R", "view.G", "view.B"});
    part.channels().insert("view.A", Imf::Channel{Imf::FLOAT});
    part.dataWindow() = part.displayWindow() = {{3, -2}, {26, 7}};
    part.compression() = Imf::PIZ_COMPRESSION;
    part.setTileDescription(Imf::TileDescription{16, 8});
    Imf::addOwner(part, "Ours");
    Imf::addXDensity(part, 300);
    Imf::addChromaticities(part, {{0.7F, 0.3F}, {0.2F, 0.7F}, {0.1F, 0.05F}, {0.32F, 0.33F}});
    const std::string before = exr_of({part});
    const clkit::detail::HostImage image = decoded(before);
    CHECK(image.metadata.unwritable.empty());
    check_unwritable(before + "more", "appended");
    CHECK(image.metadata.color.primaries.value().blue.y == 0.05F);
    CHECK(image.metadata.density.value().y == 300);
    CHECK(encode_exr(image, image.metadata.storage).size() == before.size());

    const std::string after = encode_exr(image, image.metadata.storage);
    const Imf::Header header = header_by_openexr(after);
    CHECK(header.channels() == part.channels());
    CHECK(header.dataWindow().min.x == 3);
    CHECK(header.compression() == Imf::PIZ_COMPRESSION);
    CHECK(Imf::owner(header) == "Ours");
    CHECK(Imf::chromaticities(header) == Imf::chromaticities(part));
    CHECK(max_difference(load_raw(after), exr_picture({"vR", "vG", "vB", "vA"}, part)) == 0);
}

TEST_CASE("public OpenEXR files load") {
    if (const auto layers = case_file("made/layers.exr")) {
        CHECK(max_difference({1, 1, {load_light(*layers).colours[0]}}, picture(1, 1, {221, 70, 51})) < 1e-3);
        const Picture framed = load_light(case_file("made/display-window.exr").value());
        CHECK(framed.colours.at(3 * 28 + 4)[3] == 0);
        CHECK(framed.colours.at(3 * 28 + 5)[3] == 1);
        CHECK(load_light(case_file("public/t07.exr").value()).width == 481);
        CHECK(load_light(case_file("public/t09.exr").value()).colours == std::vector<Colour>(60000));
        CHECK(load_light(case_file("public/GammaChart.exr").value()).height == 800);
        CHECK(mean_difference(load_light(case_file("public/XYZ_YC.exr").value()),
                              load_light(case_file("public/Rec709_YC.exr").value())) < 1);
    }
}

TEST_CASE("a small OpenEXR file cannot claim much memory" * doctest::test_suite("scale")) {
    Imf::Header part = exr_part({"R", "G", "B"});
    Imf::addOwner(part, "Ours");
    const std::string rows = exr_of({part});
    const auto with_window = [&](const std::string& name, int right, int bottom) {
        return with_attribute(rows, name + "\0box2i"s, little_endian(4, {16, 0, 0, right, bottom}));
    };
    check_refused_under_cap(with_window("displayWindow", 59999, 59999), {"60000x60000", "max_pixels"});
    check_refused_under_cap(with_window("dataWindow", 59999, 59999), {"data window", "max_pixels"});
    check_refused_under_cap(with_window("dataWindow", 0, 200'000'000), {"cut short"});
    check_refused_under_cap(with_window("displayWindow", 15999, 15999), {"not enough memory"});
    check_refused_under_cap(with_attribute(rows, "owner\0string"s, little_endian(4, {2'000'000'000})),
                            {"cut short"});
    part.setTileDescription(Imf::TileDescription{16, 8});
    check_refused_under_cap(
        with_attribute(exr_of({part}), "tiles\0tiledesc"s, little_endian(4, {9, 16000, 16000})),
        {"tiles of 16000x16000"});
}

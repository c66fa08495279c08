#include "image/codec/formats/checks.hpp"

#include "image/codec/decode.hpp"

#include <fmt/ranges.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <fstream>

namespace test {
namespace {

/// What `action` writes to the standard error stream.
template <class Action>
std::string printed_by(const Action& action) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> capture{std::tmpfile(), std::fclose};
    REQUIRE(capture);
    const int original = dup(STDERR_FILENO);
    dup2(fileno(capture.get()), STDERR_FILENO);
    action();
    dup2(original, STDERR_FILENO);
    close(original);
    std::string text(500, '\0');
    text.resize(std::max<ssize_t>(pread(fileno(capture.get()), text.data(), text.size(), 0), 0));
    return text;
}

/// Empty if the contents load.
std::string refusal_of(std::string_view contents, const clkit::LoadOptions& options) {
    std::string message;
    const std::string printed = printed_by([&] {
        try {
            std::ignore = clkit::DecodedImage::from_memory(std::as_bytes(std::span{contents}), options);
        } catch (const clkit::ImageError& error) {
            message = error.what();
        }
    });
    CHECK_MESSAGE(printed.empty(), printed);
    return message;
}

}  // namespace

Picture ramps(std::size_t width, std::size_t height, std::size_t channels, double white) {
    Picture result{width, height};
    for (std::size_t index = 0; index < width * height; ++index) {
        const std::size_t row = index / width;
        const double x = static_cast<double>(index % width) / static_cast<double>(width);
        const double y = static_cast<double>(row) / static_cast<double>(height);
        Colour colour{0.1 + 0.8 * x, 0.8 - 0.6 * y, 0.3 + 0.2 * (x + y), 0.95 - 0.7 * x * y};
        for (double& value : colour) {
            value = std::round(value * white) / white;
        }
        result.colours.push_back({colour[0], colour[channels < 3 ? 0 : 1], colour[channels < 3 ? 0 : 2],
                                  channels % 2 == 0 ? colour[3] : 1});
    }
    return result;
}

Picture turned(const Picture& stored, int orientation) {
    const bool transposes = orientation > 4;
    const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Picture result{transposes ? stored.height : stored.width, transposes ? stored.width : stored.height};
    for (std::size_t y = 0; y < result.height; ++y) {
        for (std::size_t x = 0; x < result.width; ++x) {
            const std::size_t column = transposes ? y : x;
            const std::size_t row = transposes ? x : y;
            result.colours.push_back(
                stored.colours[(from_bottom ? stored.height - 1 - row : row) * stored.width +
                               (from_right ? stored.width - 1 - column : column)]);
        }
    }
    return result;
}

Picture load_light(std::string_view contents, const clkit::LoadOptions& options) {
    const clkit::ImageBuffer image = clkit::load_image_from_memory(context(), contents, options);
    Picture light{image.width(), image.height()};
    for (const auto& [r, g, b, a] : image.read()) {
        light.colours.push_back({r, g, b, a});
    }
    return light;
}

clkit::detail::HostImage decoded(std::string_view contents) {
    return clkit::detail::decode_memory(contents, {UINT64_MAX, UINT64_MAX});
}

void check_unwritable(std::string_view contents, std::string_view reason) {
    check_mentions(fmt::format("{}", fmt::join(decoded(contents).metadata.unwritable, ", ")), {reason});
}

void check_info(std::string_view contents, clkit::ImageFormat format, std::size_t width, std::size_t height) {
    const clkit::ImageInfo info = clkit::read_image_info_from_memory(contents);
    CHECK(info.format == format);
    CHECK(info.width == width);
    CHECK(info.height == height);
}

void check_load_refused(std::string_view contents, std::initializer_list<std::string_view> parts,
                        const clkit::LoadOptions& options) {
    check_mentions(refusal_of(contents, options), parts);
}

void check_refused_under_cap(std::string_view contents, std::initializer_list<std::string_view> parts,
                             const clkit::LoadOptions& options) {
    rlim_t pages = 0;
    if (!(std::ifstream{"/proc/self/statm"} >> pages)) {
        return skip("a cap on memory needs /proc");
    }
    rlimit before{};
    getrlimit(RLIMIT_AS, &before);
    const rlimit capped{pages * sysconf(_SC_PAGESIZE) + (rlim_t{128} << 20), before.rlim_max};
    REQUIRE(setrlimit(RLIMIT_AS, &capped) == 0);
    const std::string message = refusal_of(contents, options);
    setrlimit(RLIMIT_AS, &before);
    check_mentions(message, parts);
}

void check_cuts_lose_nothing(std::string_view contents) {
    const clkit::detail::HostImage whole = decoded(contents);
    constexpr std::size_t dense_bytes = 40;
    const std::size_t stride = contents.size() / 60 + 1;
    for (std::size_t size = 0; size < contents.size();
         size += size + dense_bytes < contents.size() ? stride : 1) {
        CAPTURE(size);
        const std::string cut{contents.substr(0, size)};
        if (refusal_of(cut, {}).empty()) {
            CHECK(std::ranges::equal(decoded(cut).samples<char>(), whole.samples<char>()));
        }
    }
}

std::optional<std::string> case_file(const char* name) {
    const char* images = std::getenv("CLKIT_TEST_IMAGES");
    const auto file = std::filesystem::path{images != nullptr ? images : ""} / ".." / "cases" / name;
    if (images == nullptr || !std::filesystem::exists(file)) {
        skip("there is no folder of cases beside CLKIT_TEST_IMAGES");
        return std::nullopt;
    }
    return contents_of(file);
}

std::string exif_by_ada(int orientation) {
    return "MM" + big_endian(2, {42, 0, 8, 2, 0x112, 3, 0, 1, orientation, 0, 0x13B, 2, 0, 4}) + "Ada" +
           std::string(5, '\0');
}

}  // namespace test

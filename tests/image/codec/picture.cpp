#include "image/codec/picture.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <tuple>

namespace test {
namespace {

Picture values_of(const clkit::ImageBuffer& image) {
    Picture values{image.width(), image.height()};
    values.colours.reserve(image.pixels().size());
    for (const auto& [r, g, b, a] : image.read()) {
        values.colours.push_back({r, g, b, a});
    }
    return values;
}

struct Difference {
    double max = 0;
    double sum = 0;
};

Difference compare(const Picture& a, const Picture& b) {
    if (a.width != b.width || a.height != b.height) {
        return {HUGE_VAL, HUGE_VAL};
    }
    Difference found;
    for (std::size_t i = 0; i < a.colours.size() * 4; ++i) {
        const double difference = 255 * std::abs(a.colours[i / 4][i % 4] - b.colours.at(i / 4)[i % 4]);
        found.max = std::isnan(difference) ? HUGE_VAL : std::max(found.max, difference);
        found.sum += difference;
    }
    return found;
}

}  // namespace

Picture picture(std::size_t width, std::size_t height, const std::vector<int>& samples, int white) {
    Picture result{width, height};
    const std::size_t channels = samples.size() / (width * height);
    for (std::size_t at = 0; at < samples.size(); at += channels) {
        const auto value = [&](std::size_t i) {
            return samples[at + i % channels] / static_cast<double>(white);
        };
        result.colours.push_back({value(0), value(1), value(2), channels == 4 ? value(3) : 1});
    }
    return result;
}

double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

Picture load_raw(std::string_view contents) {
    return values_of(clkit::load_image_from_memory(context(), contents, {.raw = true}));
}

double max_difference(const Picture& a, const Picture& b) {
    return compare(a, b).max;
}

double mean_difference(const Picture& a, const Picture& b) {
    return compare(a, b).sum / static_cast<double>(4 * a.colours.size());
}

void check_loads_as(std::string_view contents, const Picture& expected, double (*to_light)(double)) {
    constexpr double float_rounding = 255 * 2e-7;
    CHECK(max_difference(load_raw(contents), expected) <= float_rounding);
    Picture light = expected;
    for (auto& [r, g, b, a] : light.colours) {
        r = to_light(r) * a;
        g = to_light(g) * a;
        b = to_light(b) * a;
    }
    CHECK(max_difference(values_of(clkit::load_image_from_memory(context(), contents)), light) <=
          float_rounding);
}

void check_cuts_refused(std::string_view contents) {
    const Picture whole = load_raw(contents);
    constexpr std::size_t dense_bytes = 400;
    const std::size_t stride = contents.size() / 100 + 1;
    for (std::size_t size = 0; size < contents.size(); ++size) {
        if (size < dense_bytes || contents.size() - size < dense_bytes / 4 || size % stride == 0) {
            CAPTURE(size);
            // A copy of the exact size lets a sanitizer see any read past the end.
            const std::vector<char> cut{contents.begin(),
                                        contents.begin() + static_cast<std::ptrdiff_t>(size)};
            bool is_refused = false;
            Picture loaded;
            try {
                loaded = load_raw({cut.data(), cut.size()});
            } catch (const clkit::ImageError&) {
                is_refused = true;
            }
            CHECK((is_refused || loaded.colours == whole.colours));
        }
    }
}

clkit::ImageBuffer image_of(std::size_t width, std::size_t height, const std::vector<clkit::Pixel>& pixels) {
    return {clkit::Buffer<clkit::Pixel>{context(), pixels}, width, height};
}

std::string saved(const clkit::ImageBuffer& image, const std::string& ending,
                  const clkit::SaveOptions& options) {
    const TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / ("image" + ending);
    clkit::save_image(image, file, options);
    return contents_of(file);
}

std::string contents_of(const std::filesystem::path& file) {
    std::string contents(std::filesystem::file_size(file), '\0');
    std::ifstream{file, std::ios::binary}.read(contents.data(),
                                               static_cast<std::streamsize>(contents.size()));
    return contents;
}

std::string bytes(std::initializer_list<int> values) {
    return {values.begin(), values.end()};
}

std::string little_endian(unsigned size, std::initializer_list<std::int64_t> values) {
    std::string result;
    for (const std::int64_t value : values) {
        for (unsigned i = 0; i < size; ++i) {
            result.push_back(static_cast<char>(value >> 8 * i));
        }
    }
    return result;
}

std::string big_endian(unsigned size, std::initializer_list<std::int64_t> values) {
    std::string result;
    for (const std::int64_t value : values) {
        const std::string reversed = little_endian(size, {value});
        result.append(reversed.rbegin(), reversed.rend());
    }
    return result;
}

}  // namespace test

#include "image/chain/strips/both_routes.hpp"

#include <clkit/image/decoded_image.hpp>

#include "image/codec/decode.hpp"

#include <algorithm>
#include <random>

namespace test {
namespace {

using clkit::detail::HostImage;

template <class Sample>
double largest_difference(const HostImage& a, const HostImage& b) {
    double largest = 0;
    const std::span others = b.samples<Sample>();
    std::size_t index = 0;
    for (const Sample sample : a.samples<Sample>()) {
        largest = std::max(largest, std::abs(static_cast<double>(sample) - others[index++]));
    }
    return largest;
}

/// Floats count in the codes of 16 bits.
double difference_in_codes(const HostImage& a, const HostImage& b) {
    switch (a.format.sample_bytes()) {
        case 1: return largest_difference<std::uint8_t>(a, b);
        case 2: return largest_difference<std::uint16_t>(a, b);
        default: return largest_difference<float>(a, b) * UINT16_MAX;
    }
}

void check_same_metadata(const clkit::detail::Metadata& found, const clkit::detail::Metadata& expected) {
    CHECK((found.color == expected.color));
    CHECK((found.exif == expected.exif));
    CHECK(found.xmp == expected.xmp);
    CHECK((found.storage.format == expected.storage.format &&
           found.storage.quality == expected.storage.quality));
    CHECK(found.storage.blocks.size() == expected.storage.blocks.size());
    const auto density = found.density.value_or(clkit::detail::PixelDensity{});
    const auto expected_density = expected.density.value_or(clkit::detail::PixelDensity{});
    CHECK((density.x == expected_density.x && density.y == expected_density.y));
}

}  // namespace

std::string png_of(int width, int height, int channels, int bits, const std::string& chunks,
                   const std::function<int(int, int, int)>& sample) {
    constexpr std::array color_types{0, 4, 2, 6};
    std::string rows;
    for (int y = 0; y < height; ++y) {
        rows += '\0';
        for (int index = 0; index < width * channels; ++index) {
            rows += big_endian(bits / 8, {sample(index / channels, y, index % channels)});
        }
    }
    return png_start(width, height, bits, color_types.at(channels - 1)) + chunks + png_end(rows);
}

std::string noisy_png(int width, int height, int channels, int bits, const std::string& chunks) {
    std::minstd_rand random{static_cast<unsigned>(height)};
    const int white = (1 << bits) - 1;
    return png_of(width, height, channels, bits, chunks, [&](int /*x*/, int /*y*/, int channel) {
        // Near an alpha of 0, rounding decides the colour.
        const bool is_alpha = channels % 2 == 0 && channel == channels - 1;
        return std::uniform_int_distribution{is_alpha ? white / 2 : 0, white}(random);
    });
}

std::string exif_with_orientation(int orientation) {
    const auto entry = [](int tag, int type, std::int64_t value) {
        return big_endian(2, {tag, type}) + big_endian(4, {1, value});
    };
    constexpr int fractions_at = 8 + 2 + 3 * 12 + 4;
    return std::string{"MM\0*", 4} + big_endian(4, {8}) + big_endian(2, {3}) +
           entry(0x112, 3, orientation << 16) + entry(0x11A, 5, fractions_at) +
           entry(0x11B, 5, fractions_at + 8) + big_endian(4, {0, 300, 1, 150, 1});
}

std::string jpeg_with_exif(const std::string& jpeg, const std::string& exif) {
    return with_segments(jpeg, jpeg_segment(0xE1, std::string{"Exif\0\0", 6} + exif));
}

std::size_t check_routes_agree(const Job& job, const clkit::Context& context) {
    const TemporaryFolder folder;
    const std::filesystem::path input = folder.write("input", job.input);
    const std::filesystem::path strips = folder.path() / ("strips" + job.extension);
    const std::filesystem::path whole = folder.path() / ("whole" + job.extension);
    const std::vector<clkit::Measurement> measured =
        filter_file(context, input, job.chain, strips, job.options);

    const auto decoded = clkit::DecodedImage::from_file(input, job.options.load);
    clkit::ImageBuffer image = decoded.upload(test::context());
    CHECK((job.chain.apply(image, image) == measured));
    const auto& choose = job.options.choose_save;
    save_image(image, whole,
               choose ? choose({.in_place_options = decoded.in_place_options()}) : job.options.save);

    const HostImage found = clkit::detail::decode_file(strips, {UINT32_MAX, UINT64_MAX});
    const HostImage expected = clkit::detail::decode_file(whole, {UINT32_MAX, UINT64_MAX});
    REQUIRE((found.size.width == expected.size.width && found.size.height == expected.size.height));
    REQUIRE((found.format.order == expected.format.order && found.format.type == expected.format.type));
    CHECK(difference_in_codes(found, expected) <= job.tolerance);
    check_same_metadata(found.metadata, expected.metadata);
    return found.format.channels();
}

}  // namespace test

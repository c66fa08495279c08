#include "image/photo/camera.hpp"

#include <clkit/image/host_pixels.hpp>
#include <clkit/image/image_file.hpp>

#include "support/comparison.hpp"
#include "support/parallel.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <jpeglib.h>
#include <png.h>

namespace bench::camera {
namespace {

using Rgb = std::array<float, channels>;
using Scene = std::function<Rgb(int x, int y)>;

/// From -1 to 1, and the same for the same arguments.
float random_at(int x, int y, int layer) {
    std::uint64_t bits =
        (static_cast<std::uint64_t>(layer) << 40 | static_cast<std::uint64_t>(y) << 20 | x) + 1;
    for (int round = 0; round < 3; ++round) {
        bits *= 0x9E37'79B9'7F4A'7C15;
        bits ^= bits >> 32;
    }
    return static_cast<float>(static_cast<std::int32_t>(bits)) / 0x1p31F;
}

/// Interpolates between random values that are `spacing` pixels apart.
float smooth_noise(int x, int y, int spacing, int layer) {
    const auto fraction = [&](int at) {
        return static_cast<float>(at % spacing) / static_cast<float>(spacing);
    };
    const auto along = [&](int row) {
        return std::lerp(random_at(x / spacing, row, layer), random_at(x / spacing + 1, row, layer),
                         fraction(x));
    };
    return std::lerp(along(y / spacing), along(y / spacing + 1), fraction(y));
}

/// Objects with sharp outlines, whose texture comes and goes as if with the focus.
Rgb made_up_scene(int x, int y) {
    const float focus = std::clamp(0.6F + smooth_noise(x, y, 900, 0), 0.0F, 1.0F);
    const bool is_object = smooth_noise(x, y, 170, 1) + 0.2F * smooth_noise(x, y, 23, 2) > 0;
    float luma = (is_object ? 150.0F : 95.0F) + 40 * smooth_noise(x, y, 310, 3);
    for (const int spacing : {2, 3, 7, 19, 53}) {
        luma += 20 * focus * smooth_noise(x, y, spacing, 10 + spacing);
    }
    const float warmth =
        35 * smooth_noise(x, y, 260, is_object ? 4 : 5) + 9 * focus * smooth_noise(x, y, 11, 6);
    const float green = 18 * smooth_noise(x, y, 140, is_object ? 7 : 8);
    return {luma + warmth, luma + green, luma - warmth};
}

Scene tiled_photo(const char* file) {
    const clkit::ImageBuffer photo = clkit::load_image(context(), file);
    std::vector<std::uint8_t> rgb(photo.width() * photo.height() * channels);
    clkit::read_pixels(photo, rgb, {.order = clkit::ChannelOrder::rgb});
    return [rgb = std::move(rgb), columns = photo.width(), rows = photo.height()](int x, int y) {
        const std::uint8_t* const pixel = &rgb[(y % rows * columns + x % columns) * channels];
        return Rgb{static_cast<float>(pixel[0]), static_cast<float>(pixel[1]), static_cast<float>(pixel[2])};
    };
}

/// The noise has a standard deviation of about 2.5 codes, most of which all channels share.
std::vector<std::uint8_t> photograph(const Scene& scene) {
    constexpr int noise_layer = 100;
    std::vector<std::uint8_t> rgb(row_bytes * height);
    in_parts(height, [&](std::size_t first_row, std::size_t end_row) {
        std::uint8_t* sample = rgb.data() + first_row * row_bytes;
        for (int y = static_cast<int>(first_row); y < static_cast<int>(end_row); ++y) {
            for (int x = 0; x < width; ++x) {
                const float shared = 3.5F * random_at(x, y, noise_layer);
                int layer = noise_layer;
                for (const float value : scene(x, y)) {
                    const float noisy = value + shared + 2.5F * random_at(x, y, ++layer);
                    *sample++ = static_cast<std::uint8_t>(std::lround(std::clamp(noisy, 0.0F, 255.0F)));
                }
            }
        }
    });
    return rgb;
}

}  // namespace

const std::vector<std::uint8_t>& samples() {
    static const char* const file = std::getenv("CLKIT_BENCH_PHOTO");
    static const std::vector<std::uint8_t> rgb =
        photograph(file != nullptr ? tiled_photo(file) : made_up_scene);
    return rgb;
}

std::string jpeg_by_libjpeg(std::span<const std::uint8_t> rgb, const JpegSettings& settings) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    unsigned char* memory = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &memory, &size);
    jpeg.image_width = width;
    jpeg.image_height = height;
    jpeg.input_components = channels;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, settings.quality, TRUE);
    jpeg.comp_info->h_samp_factor = jpeg.comp_info->v_samp_factor = settings.subsamples ? 2 : 1;
    jpeg.restart_in_rows = settings.has_restart_markers ? 1 : 0;
    jpeg_start_compress(&jpeg, TRUE);
    for (std::size_t start = 0; start < rgb.size(); start += row_bytes) {
        auto* row = const_cast<JSAMPROW>(&rgb[start]);
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    std::string file{memory, memory + size};
    jpeg_destroy_compress(&jpeg);
    std::free(memory);
    return file;
}

std::string png_by_libpng(std::span<const std::uint8_t> rgb) {
    std::string file;
    const auto append = [](png_structp png, png_bytep bytes, std::size_t count) {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
    };
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB | PNG_FILTER_UP);
    png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (std::size_t start = 0; start < rgb.size(); start += row_bytes) {
        png_write_row(png, &rgb[start]);
    }
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

}  // namespace bench::camera

// Loading and saving a 24-megapixel photo in a running program. clkit's pixels are floats of linear light,
// and those of the peers have 8 bits.
#include <clkit/image/blur.hpp>
#include <clkit/image/decoded_image.hpp>
#include <clkit/image/filter_file.hpp>
#include <clkit/image/host_pixels.hpp>

#include "image/photo/camera.hpp"
#include "image/photo/job.hpp"
#include "support/comparison.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/nvjpeg.hpp"
#endif

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>

namespace {

namespace camera = bench::camera;
namespace fs = std::filesystem;
using Samples = std::vector<std::uint8_t>;

Samples samples_of(const clkit::ImageBuffer& image) {
    Samples rgb(image.width() * image.height() * camera::channels);
    clkit::read_pixels(image, rgb, {.order = clkit::ChannelOrder::rgb});
    return rgb;
}

clkit::ImageBuffer camera_image() {
    clkit::ImageBuffer image{bench::context(), camera::width, camera::height};
    clkit::write_pixels(image, camera::samples(), {.order = clkit::ChannelOrder::rgb});
    return image;
}

/// By libjpeg or libpng.
template <class Contents>
clkit::ImageBuffer decoded_on_host(const Contents& file) {
    return clkit::DecodedImage::from_memory(std::as_bytes(std::span{file})).upload(bench::context());
}

std::string read_whole(const fs::path& file) {
    std::string contents(fs::file_size(file), '\0');
    std::ifstream{file, std::ios::binary}.read(contents.data(), std::ssize(contents));
    return contents;
}

void write_whole(const fs::path& file, std::string_view contents) {
    std::ofstream{file, std::ios::binary}.write(contents.data(), std::ssize(contents));
}

struct TemporaryFile {
    fs::path path;

    explicit TemporaryFile(const std::string& extension)
        : path{fs::temp_directory_path() /
               ("clkit-bench-" + std::to_string(std::random_device{}()) + extension)} {}
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() {
        std::error_code ignored;
        fs::remove(path, ignored);
    }
};

/// For a result that went through JPEG's losses, or through a peer's own rounding and resampling of chroma.
void require_close(const Samples& result, const Samples& expected, const std::string& who) {
    constexpr double tolerance = 2.5;
    double difference = 0;
    for (std::size_t at = 0; at < std::min(result.size(), expected.size()); ++at) {
        difference += std::abs(result[at] - expected[at]);
    }
    bench::require(
        result.size() == expected.size() && difference < tolerance * static_cast<double>(result.size()), who);
}

#ifdef CLKIT_CUDA_PEERS
constexpr std::pair<bench::cuda::JpegBackend, const char*> nvjpeg_backends[] = {
    {bench::cuda::JpegBackend::kernels, "nvJPEG"}, {bench::cuda::JpegBackend::hardware, "nvJPEG, hardware"}};

bench::cuda::RgbImage peer_image(const Samples& rgb = Samples(camera::row_bytes * camera::height)) {
    return {camera::width, camera::height, bench::cuda::Array<std::uint8_t>{rgb}};
}
#endif

/// From a file's bytes to pixels on the device.
void compare_jpeg_loads(bench::Comparison& comparison, const camera::JpegSettings& settings) {
    const std::string file = camera::jpeg_by_libjpeg(camera::samples(), settings);
    const Samples expected = samples_of(decoded_on_host(file));
    std::optional<clkit::ImageBuffer> image;
    comparison.time_queued("clkit", [&] { image = clkit::load_image_from_memory(bench::context(), file); });
    bench::require(samples_of(image.value()) == expected, "clkit");
#ifdef CLKIT_CUDA_PEERS
    for (const auto& [backend, name] : nvjpeg_backends) {
        if (const auto decode = bench::cuda::jpeg_decoder(backend)) {
            const bench::cuda::RgbImage result = peer_image();
            comparison.time_cuda(name, [&] { decode(file, result); });
            require_close(result.samples.read(), expected, name);
        }
    }
#endif
    comparison.time_queued("libjpeg-turbo", [&] { image = decoded_on_host(file); });
}

/// From pixels on the device to a file's bytes.
void compare_jpeg_saves(bench::Comparison& comparison, const camera::JpegSettings& settings) {
    const clkit::ImageBuffer image = camera_image();
    std::vector<std::byte> file;
    comparison.time("clkit", [&] {
        file =
            clkit::save_image_to_memory(image, clkit::ImageFormat::jpeg, {.jpeg_quality = settings.quality});
    });
#ifdef CLKIT_CUDA_PEERS
    const bench::cuda::RgbImage source = peer_image(camera::samples());
    const auto encode = bench::cuda::jpeg_encoder(settings.quality, settings.subsamples);
    std::string peer_file;
    comparison.time("nvJPEG", [&] { peer_file = encode(source); });
    require_close(samples_of(decoded_on_host(peer_file)), samples_of(decoded_on_host(file)), "nvJPEG");
#endif
    std::string expected;
    comparison.time("libjpeg-turbo",
                    [&] { expected = camera::jpeg_by_libjpeg(camera::samples(), settings); });
    bench::require(std::ranges::equal(file, std::as_bytes(std::span{expected})), "clkit");
}

/// From file to file. Only clkit waits for the disk.
void compare_jpeg_jobs(bench::Comparison& comparison, const camera::JpegSettings& settings) {
    using namespace bench::photo;
    const TemporaryFile input{".jpg"};
    const TemporaryFile output{".jpg"};
    write_whole(input.path, camera::jpeg_by_libjpeg(camera::samples(), settings));
    comparison.time("clkit", [&] {
        clkit::save_image(clkit::gaussian_blur(clkit::load_image(bench::context(), input.path), sigma),
                          output.path, {.jpeg_quality = quality});
    });
    const Samples blurred = samples_of(clkit::gaussian_blur(decoded_on_host(read_whole(input.path)), sigma));
    bench::require(read_whole(output.path) == camera::jpeg_by_libjpeg(blurred, {quality, true}), "clkit");
    const clkit::PixelChain chain = clkit::PixelChain{}.gaussian_blur(sigma);
    comparison.time("filter_file", [&] {
        clkit::filter_file(bench::context(), input.path, chain, output.path,
                           {.save = {.jpeg_quality = quality}});
    });
    require_close(samples_of(decoded_on_host(read_whole(output.path))), blurred, "filter_file");
#ifdef CLKIT_CUDA_PEERS
    const bench::cuda::RgbImage sharp = peer_image();
    const bench::cuda::RgbImage soft = peer_image();
    const auto blur = bench::cuda::rgb_blur(sigma, radius);
    const auto encode = bench::cuda::jpeg_encoder(quality, true);
    for (const auto& [backend, name] : nvjpeg_backends) {
        if (const auto decode = bench::cuda::jpeg_decoder(backend)) {
            comparison.time(std::string{name} + " with NPP", [&] {
                const std::string file = read_whole(input.path);
                decode(file, sharp);
                blur(sharp, soft);
                write_whole(output.path, encode(soft));
            });
            require_close(samples_of(decoded_on_host(read_whole(output.path))), blurred, name);
        }
    }
#endif
}

void compare_png_saves(bench::Comparison& comparison) {
    constexpr double max_growth = 1.05;
    const clkit::ImageBuffer image = camera_image();
    const TemporaryFile output{".png"};
    comparison.time("clkit", [&] { clkit::save_image(image, output.path); });
    const std::string file = read_whole(output.path);
    comparison.time("libpng", [&] { write_whole(output.path, camera::png_by_libpng(samples_of(image))); });
    bench::require(samples_of(decoded_on_host(file)) == camera::samples(), "clkit");
    bench::require(
        static_cast<double>(file.size()) <= max_growth * static_cast<double>(fs::file_size(output.path)),
        "the size of clkit's file");
}

void add_jpeg_row(const std::string& work, void (*compare)(bench::Comparison&, const camera::JpegSettings&),
                  const camera::JpegSettings& settings) {
    bench::add("codec/jpeg/" + work + "/q" + std::to_string(settings.quality) +
                   (settings.subsamples ? "/420" : "/444") +
                   (settings.has_restart_markers ? "/restarts" : ""),
               [=](bench::Comparison& comparison) { compare(comparison, settings); });
}

const bench::Suite codec_suite{[] {
    for (camera::JpegSettings settings :
         {camera::JpegSettings{75, true}, {90, true}, {97, true}, {97, false}}) {
        for (const bool has_restart_markers : {false, true}) {
            settings.has_restart_markers = has_restart_markers;
            add_jpeg_row("load", compare_jpeg_loads, settings);
        }
    }
    for (const camera::JpegSettings settings : {camera::JpegSettings{75, true}, {90, true}, {97, false}}) {
        add_jpeg_row("save", compare_jpeg_saves, settings);
    }
    for (const camera::JpegSettings settings :
         {camera::JpegSettings{75, true}, {90, true}, {90, true, true}, {97, true}}) {
        add_jpeg_row("load_blur_save", compare_jpeg_jobs, settings);
    }
    bench::add("codec/png/save", compare_png_saves);
}};

}  // namespace

// Loading a 24-megapixel JPEG file, blurring it and saving it, as a whole process, against OpenCV.
#include <clkit/image/geometry.hpp>
#include <clkit/image/image_file.hpp>

#include "image/photo/job.hpp"
#include "image/picture.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace {

namespace fs = std::filesystem;

constexpr int width = 6000;
constexpr int height = 4000;

/// Colour that changes every few pixels, which takes about as many bytes as a detailed photo.
void save_input(const fs::path& file) {
    constexpr int enlargement = 6;
    const clkit::ImageBuffer small = bench::make_picture(width / enlargement, height / enlargement,
                                                         [noise = bench::picture().view()](int x, int y) {
                                                             bench::Color color = noise.at(x, y);
                                                             color[3] = 1;
                                                             return color;
                                                         })
                                         .upload();
    clkit::save_image(clkit::resize(small, width, height), file, {.jpeg_quality = bench::photo::quality});
}

void run(const fs::path& program, const fs::path& input, const fs::path& output) {
    const auto word = [](const fs::path& path) { return '"' + path.string() + "\" "; };
    const std::string command = word(program) + word(input) + word(output);
    bench::require(std::system(command.c_str()) == 0, command);  // NOLINT(bugprone-command-processor)
}

/// JPEG turns a difference in rounding into one of a few codes, so the mean is compared.
void require_alike(const fs::path& own_file, const fs::path& peer_file) {
    constexpr double tolerance = 0.002;
    const std::vector<clkit::Pixel> own = clkit::load_image(bench::context(), own_file).read();
    const std::vector<clkit::Pixel> peer = clkit::load_image(bench::context(), peer_file).read();
    double difference = 0;
    for (std::size_t at = 0; at < std::min(own.size(), peer.size()); ++at) {
        difference += std::max({std::abs(own[at].r - peer[at].r), std::abs(own[at].g - peer[at].g),
                                std::abs(own[at].b - peer[at].b)});
    }
    bench::require(own.size() == peer.size() && difference < tolerance * width * height, "the saved photo");
}

void compare(bench::Comparison& comparison) {
    const fs::path folder = fs::path{CLKIT_PHOTO_PROGRAM}.parent_path();
    const fs::path input = folder / "input.jpg";
    save_input(input);
    comparison.time("clkit", [&] { run(CLKIT_PHOTO_PROGRAM, input, folder / "clkit.jpg"); });
    comparison.time("OpenCV", [&] { run(OPENCV_PHOTO_PROGRAM, input, folder / "opencv.jpg"); });
    require_alike(folder / "clkit.jpg", folder / "opencv.jpg");
}

const bench::Suite suite{[] { bench::add("photo/jpeg/6000x4000", compare); }};

}  // namespace

#include "image/codec/encode.hpp"
#include "image/codec/picture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <future>
#include <random>

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <csignal>
#endif

namespace {

namespace fs = std::filesystem;
using clkit::ImageBuffer;
using clkit::ImageError;
using clkit::Pixel;
using namespace test;

constexpr std::array extensions{".png", ".jpg", ".bmp", ".tga", ".hdr", ".exr"};

ImageBuffer image_of(const Picture& stored) {
    std::vector<Pixel> pixels;
    for (const Colour& colour : stored.colours) {
        const auto light = [&](int i) { return static_cast<float>(srgb_to_linear(colour[i]) * colour[3]); };
        pixels.push_back({light(0), light(1), light(2), static_cast<float>(colour[3])});
    }
    return test::image_of(stored.width, stored.height, pixels);
}

/// Every code in each colour, a column at a time, under each of `alphas`.
Picture all_codes(int white, const std::vector<int>& alphas) {
    std::vector<int> samples;
    for (const int alpha : alphas) {
        for (int code = 0; code <= white; ++code) {
            samples.insert(samples.end(), {code, white - code, code * 7 % (white + 1), alpha});
        }
    }
    return picture(white + 1, alphas.size(), samples, white);
}

ImageBuffer noise(std::size_t width, std::size_t height) {
    std::mt19937 random{1};
    std::uniform_real_distribution<float> value;
    std::vector<Pixel> pixels(width * height);
    std::ranges::generate(pixels, [&] { return Pixel{value(random), value(random), value(random), 1}; });
    return test::image_of(width, height, pixels);
}

std::ptrdiff_t file_count(const TemporaryFolder& folder) {
    return std::distance(fs::directory_iterator{folder.path()}, {});
}

}  // namespace

TEST_CASE("every code survives saving and loading") {
    const TemporaryFolder folder;
    for (const Picture& codes : {all_codes(255, {255}), all_codes(255, {1, 2, 128, 254, 255})}) {
        for (const char* name : {"a.png", "b.BMP", "c.Tga"}) {
            CAPTURE(name);
            clkit::save_image(image_of(codes), folder.path() / name);
            clkit::save_image(clkit::load_image(context(), folder.path() / name), folder.path() / name);
            check_loads_as(contents_of(folder.path() / name), codes);
        }
        CHECK(max_difference(reference_png(folder.path() / "a.png"), codes) < 1e-9);
    }
    for (const Picture& codes : {all_codes(65535, {65535}), all_codes(65535, {1, 40000})}) {
        const fs::path file = folder.path() / u8"größe.png";
        clkit::save_image(image_of(codes), file, {.png_bits = 16});
        clkit::save_image(clkit::load_image(context(), file), file, {.png_bits = 16});
        CHECK(max_difference(reference_png(file), codes) < 1e-9);
    }
}

TEST_CASE("raw values survive, even under alpha 0") {
    const TemporaryFolder folder;
    const fs::path file = folder.path() / "normals.png";
    for (const int bits : {8, 16}) {
        const Picture codes = all_codes((1 << bits) - 1, {0, 100});
        std::vector<Pixel> pixels;
        pixels.reserve(codes.colours.size());
        for (const auto& [r, g, b, a] : codes.colours) {
            pixels.push_back(
                {static_cast<float>(r), static_cast<float>(g), static_cast<float>(b), static_cast<float>(a)});
        }
        clkit::save_image(test::image_of(codes.width, 2, pixels), file, {.raw = true, .png_bits = bits});
        CHECK(max_difference(reference_png(file), codes) < 1e-9);
        CHECK(clkit::load_image(context(), file, {.raw = true}).read() == pixels);
    }
}

TEST_CASE("values that a format cannot hold are clamped") {
    const TemporaryFolder folder;
    const ImageBuffer image = test::image_of(
        5, 1, {{NAN, INFINITY, -INFINITY, 1}, {-1, 6, 3, 3}, {1, 1, 1, 0}, {1, 1, 1, NAN}, {1, 1, 1, -1}});
    clkit::save_image(image, folder.path() / "a.png");
    CHECK(max_difference(reference_png(folder.path() / "a.png"),
                         picture(5, 1, {0, 1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 1)) ==
          0);
    clkit::save_image(image, folder.path() / "a.hdr");
    const std::vector<Pixel> radiance = clkit::load_image(context(), folder.path() / "a.hdr").read();
    CHECK(radiance[0] == Pixel{0, 0x1.fep126F, 0, 1});
    CHECK(radiance[1] == Pixel{0, 6, 3, 1});

    for (const char* name : {"blank.png", "blank.bmp", "blank.tga", "blank.exr"}) {
        clkit::save_image(ImageBuffer{context(), 2, 1}, folder.path() / name);
        CHECK(clkit::load_image(context(), folder.path() / name).read() == std::vector<Pixel>(2));
    }
}

TEST_CASE("JPEG shows the image over black, at the chosen quality") {
    const TemporaryFolder folder;
    const fs::path file = folder.path() / "a.JPEG";
    clkit::save_image(test::image_of(1, 1, {{0.5F, 0.25F, 0, 0.5F}}), file, {.jpeg_quality = 100});
    CHECK(max_difference(reference_jpeg(contents_of(file)), picture(1, 1, {188, 137, 0})) < 2.5);

    clkit::save_image(noise(64, 64), file, {.jpeg_quality = 10});
    const auto small = fs::file_size(file);
    clkit::save_image(noise(64, 64), file);
    CHECK(fs::file_size(file) > 2 * small);
}

TEST_CASE("HDR keeps 8 bits of the brightest channel, and OpenEXR every bit") {
    const TemporaryFolder folder;
    const ImageBuffer image = noise(37, 19);
    clkit::save_image(image, folder.path() / "a.hdr");
    clkit::save_image(image, folder.path() / "a.exr");
    CHECK(max_difference(load_raw(contents_of(folder.path() / "a.hdr")),
                         load_raw(contents_of(folder.path() / "a.exr"))) < 1);

    std::mt19937 random{2};
    std::vector<Pixel> pixels = image.read();
    const auto any_float = [&] { return std::bit_cast<float>(static_cast<std::uint32_t>(random())); };
    std::generate_n(pixels.begin(), 500, [&] {
        return Pixel{any_float(), any_float(), any_float(), any_float()};
    });
    pixels[0] = {NAN, -INFINITY, -0.0F, 1e-42F};
    pixels[1] = {1e-42F, 2, 3, 0};
    clkit::save_image(test::image_of(37, 19, pixels), folder.path() / "a.exr");
    const std::vector<Pixel> loaded = clkit::load_image(context(), folder.path() / "a.exr").read();
    CHECK(std::ranges::equal(std::as_bytes(std::span{loaded}), std::as_bytes(std::span{pixels})));
}

TEST_CASE("a saved file is refused when cut short") {
    const TemporaryFolder folder;
    for (const std::string extension : extensions) {
        CAPTURE(extension);
        clkit::save_image(noise(33, 17), folder.path() / ("a" + extension));
        check_cuts_refused(contents_of(folder.path() / ("a" + extension)));
    }
}

TEST_CASE("a refused save leaves the old file alone") {
    const TemporaryFolder folder;
    const auto check_save = [&](const ImageBuffer& image, const std::string& name, std::string_view cause) {
        const fs::path file = folder.write(name, "old");
        check_refused<ImageError>([&] { clkit::save_image(image, file); }, {name, cause});
        CHECK(contents_of(file) == "old");
        CHECK(file_count(folder) == 1);
        fs::remove(file);
    };
    const ImageBuffer image = noise(2, 2);
    check_save(image, "a.psd", ".png, .jpg");
    check_save(image, "plain", "no extension");
    check_save(ImageBuffer{context(), 0, 3}, "a.png", "empty");
    check_save(ImageBuffer{context(), 65501, 1}, "a.jpg", "65500");
    check_save(ImageBuffer{context(), 1, 65536}, "a.tga", "65535");

    const fs::path file = folder.path() / "a.png";
    check_refused<ImageError>([&] { clkit::save_image(image, folder.path() / "no" / "a.png"); },
                              {"no/a.png", "No such"});
    check_refused([&] { clkit::save_image(image, file, {.png_bits = 12}); }, {"png_bits", "12"});
    check_refused([&] { clkit::save_image(image, file, {.jpeg_quality = 0}); }, {"jpeg_quality"});
    CHECK(file_count(folder) == 0);
    fs::create_directory(file);
    check_refused<ImageError>([&] { clkit::save_image(image, file); }, {"not a regular file"});
}

TEST_CASE("threads save and load one file at once") {
    const TemporaryFolder folder;
    const fs::path file = folder.path() / "shared.exr";
    const ImageBuffer image = noise(40, 30);
    std::vector<std::future<std::vector<Pixel>>> results(4);
    for (auto& result : results) {
        result = std::async(std::launch::async, [&] {
            clkit::save_image(image, file);
            return clkit::load_image(context(), file).read();
        });
    }
    for (auto& result : results) {
        CHECK(result.get() == image.read());
    }
    CHECK(file_count(folder) == 1);
}

#ifndef _WIN32
namespace {

constexpr int refused_status = 3;

/// Saves in a child process that has run `prepare`, and returns its exit status, or minus the signal that
/// ended it. A child cannot use the device, so this is the host's half of a save.
int save_in_child(const fs::path& file, void (*prepare)()) {
    using namespace clkit::detail;
    const HostImage image = HostImage::allocate({64, 64}, format_for_file(file, {64, 64}, {}));
    const pid_t child = fork();
    if (child == 0) {
        prepare();
        try {
            encode_file(image, file, {});
        } catch (const ImageError&) {
            _exit(refused_status);
        }
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

void die_while_writing() {
    const rlimit none{0, 0};
    const rlimit few_bytes{20, 20};
    setrlimit(RLIMIT_CORE, &none);
    setrlimit(RLIMIT_FSIZE, &few_bytes);
    std::signal(SIGXFSZ, SIG_DFL);
}

void run_out_of_space() {
    die_while_writing();
    std::signal(SIGXFSZ, SIG_IGN);
}

void be_an_ordinary_user() {
    constexpr uid_t nobody = 65534;
    if (geteuid() == 0 && setuid(nobody) != 0) {
        _exit(1);
    }
}

}  // namespace

TEST_CASE("a save that fails or is killed while writing leaves the old file whole") {
    for (const std::string extension : extensions) {
        CAPTURE(extension);
        const TemporaryFolder folder;
        const fs::path file = folder.write("a" + extension, "old");
        CHECK(save_in_child(file, run_out_of_space) == refused_status);
        CHECK(file_count(folder) == 1);
        CHECK(save_in_child(file, die_while_writing) == -SIGXFSZ);
        CHECK(contents_of(file) == "old");
    }
}

TEST_CASE("a read-only file or folder is not written") {
    const TemporaryFolder folder;
    const fs::path file = folder.write("a.png", "old");
    for (const auto& [of_folder, of_file] : {std::pair{0555, 0666}, {0777, 0444}}) {
        fs::permissions(folder.path(), static_cast<fs::perms>(of_folder));
        fs::permissions(file, static_cast<fs::perms>(of_file));
        CHECK(save_in_child(file, be_an_ordinary_user) == refused_status);
        CHECK(contents_of(file) == "old");
        CHECK(file_count(folder) == 1);
    }
}

TEST_CASE("saving keeps permissions and follows links") {
    const TemporaryFolder folder;
    const ImageBuffer image = noise(2, 2);
    const fs::path target = folder.write("inner/target.png", "old");
    fs::permissions(target, fs::perms{0640});
    fs::create_symlink("inner/target.png", folder.path() / "link.png");
    fs::create_symlink("inner/new.png", folder.path() / "dangling.png");
    fs::create_symlink("cycle.png", folder.path() / "cycle.png");
    for (const char* name : {"link.png", "dangling.png"}) {
        clkit::save_image(image, folder.path() / name);
        CHECK(fs::is_symlink(folder.path() / name));
    }
    CHECK(reference_png(target).width == 2);
    CHECK(reference_png(folder.path() / "inner/new.png").width == 2);
    CHECK(fs::status(target).permissions() == fs::perms{0640});
    check_refused<ImageError>([&] { clkit::save_image(image, folder.path() / "cycle.png"); },
                              {"symbolic links"});
}
#else
TEST_CASE("a save that is cut short, refused or made through a link") {
    skip("these tests need POSIX");
}
#endif

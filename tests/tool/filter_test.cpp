// `clkit filter`, `clkit devices` and the tool as a whole.
#include <clkit/core/backends.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "filter/measurements.hpp"
#include "image/codec/decode.hpp"
#include "tool/process.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>
#include <limits>
#include <numeric>

namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::check_mentions;
using test::Codes;
using test::Outcome;
using test::Workspace;

const Codes red_blue{255, 0, 0, 255, 0, 0, 255, 255};
const Codes blue_red{0, 0, 255, 255, 255, 0, 0, 255};

TEST_CASE("help, the version and bad command lines") {
    const Workspace here;
    const Outcome version = here.run({"--version"});
    CHECK(version.status == 0);
    CHECK(version.out == "clkit " CLKIT_TOOL_VERSION "\n");
    check_mentions(here.run({"--help"}).out, {"devices", "filter", "run", "check"});
    const Outcome help = here.run({"filter", "--help"});
    CHECK(help.status == 0);
    check_mentions(help.out, {clkit::PixelChain::steps_help(), "tif, webp"});
    check_mentions(help.out, {"[:sigma-color=0.1]", "[:pivot=0.18]", "[:clip=0.001]", "[:amount=1]"});

    here.fails(2, {}, {"Usage"});
    here.fails(2, {"paint"}, {"paint", "--help"});
    here.fails(2, {"filter", "a.png"}, {"--output", "--in-place"});
    here.fails(2, {"filter", "a.png", "b.png", "-o", "c.png"}, {"--output-dir"});
    here.fails(2, {"filter", "a.png", "-o", "c.psd"}, {".psd", ".png"});
    here.fails(2, {"filter", "a.png", "-d", "out", "--format", "psd"}, {".psd"});
    here.fails(2, {"filter", "a.png", "-d", "out", "--jpeg-quality", "0"}, {"--jpeg-quality"});
    here.fails(2, {"filter", "a.png", "-d", "out", "-s", "blur"}, {"no step 'blur'"});
    here.fails(2, {"filter", "a.png", "-d", "out", "-s", "median:7"}, {"radius"});
    here.fails(1, {"filter", "a.png", "-d", "out", "-s", "expression:rgb * gain"},
               {"rgb * gain", "undeclared"});
    here.fails(1, {"filter", "a.png", "-d", "out", "--device", "no such thing"},
               {"No OpenCL device matches"});
    CHECK(fs::is_empty(here.path()));
}

TEST_CASE("devices") {
    const Workspace here;
    const clkit::Device& device = test::context().device();
    const auto atomics = atomic_backend(test::context(), clkit::AtomicOperation::add, clkit::AtomicType::f32);
    const Outcome text = here.run({"devices"});
    CHECK(text.status == 0);
    check_mentions(
        text.out,
        {"Device 0\n  index                   0\n", device.name(), "  default                 yes\n",
         fmt::format("\n    local_memory_bytes      {} (", device.limits().local_memory_bytes),
         fmt::format("\n      global\n        f32                     add {}, min ", to_string(atomics))});

    const Outcome outcome = here.run({"devices", "--json"});
    CHECK(outcome.status == 0);
    const json all = json::parse(outcome.out).at("devices");
    REQUIRE(all.size() == clkit::devices().size());
    const auto chosen = std::ranges::find_if(all, [](const json& one) { return one.at("default") == true; });
    REQUIRE(chosen != all.end());
    CHECK(clkit::devices().at(chosen->at("index")) == device);
    CHECK(chosen->at("name") == device.name());
    CHECK(chosen->at("limits").at("global_memory_bytes").is_number_unsigned());
    CHECK(chosen->at("limits").at("max_work_group_size") == device.limits().max_work_group_size);
    CHECK(chosen->at("limits").at("max_image2d_size") == json(device.limits().max_image2d_size));
    CHECK(chosen->at("features").at("fp64") == device.features().fp64);
    CHECK(chosen->at("features").at("spirv") == device.features().spirv);
    const json& paths = chosen->at("paths");
    CHECK(paths.at("sort").get<std::string>() == to_string(kernel_path(test::context())));
    CHECK(paths.at("warp").get<std::string>() == to_string(warp_backend(test::context())));
    CHECK(paths.at("atomics").at("global").at("f32").at("add").get<std::string>() == to_string(atomics));
}

TEST_CASE("steps run in order, in linear light, and measure where they stand") {
    const Workspace here;
    here.write_png("in.png", 3, {255, 0, 0, 255, 0, 0, 255, 255, 9, 9, 9, 255});
    const Outcome outcome =
        here.run({"filter", "-s", "crop:2x1", "-s", "statistics", "-s", "histogram:2", "in.png", "-s",
                  "flip:horizontal", "-s", "expression:rgb / (x + 1)", "-o", "out.png"});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(here.read_codes("out.png") == Codes{0, 0, 255, 255, 188, 0, 0, 255});
    const std::size_t line_end = outcome.out.find('\n');
    CHECK(json::parse(outcome.out.substr(0, line_end)) == json::parse(R"({"file": "in.png", "statistics": {
        "r": {"min": 0, "max": 1, "mean": 0.5, "standard_deviation": 0.5},
        "g": {"min": 0, "max": 0, "mean": 0, "standard_deviation": 0},
        "b": {"min": 0, "max": 1, "mean": 0.5, "standard_deviation": 0.5},
        "a": {"min": 1, "max": 1, "mean": 1, "standard_deviation": 0}}})"));
    CHECK(json::parse(outcome.out.substr(line_end)) ==
          json::parse(
              R"({"file": "in.png", "histogram": {"r": [1, 1], "g": [2, 0], "b": [1, 1], "a": [0, 2]}})"));
}

TEST_CASE("a measurement is valid JSON whatever it holds, and floats keep their short form") {
    const float infinity = std::numeric_limits<float>::infinity();
    clkit::ChannelStatistics statistics{};
    statistics.r = {.min = 0.1F, .max = infinity, .mean = infinity};
    const std::string line = clkit::tool::measurement_line("a\"b\\\n\xFF\xC3\xA9.png", statistics);
    CHECK(line.find('\n') == line.size() - 1);
    const json parsed = json::parse(line);
    CHECK(parsed.at("file") == "a\"b\\\n\xEF\xBF\xBD\xC3\xA9.png");
    CHECK(parsed.at("statistics").at("r").at("min") == 0.1);
    CHECK(parsed.at("statistics").at("r").at("max").is_null());
}

TEST_CASE("a bad file is reported and the rest go on") {
    const Workspace here;
    here.write_png("a.png", 2, red_blue);
    here.write("broken.png", here.contents("a.png").substr(0, 40));
    here.write_png("small.png", 1, {1, 2, 3, 4});
    here.write_png("folder/z z.png", 2, blue_red);
    const Outcome outcome =
        here.run({"filter", "a.png", "broken.png", "absent.png", "small.png", "folder/z z.png", "-d",
                  "new/out", "--format", "bmp", "-s", "crop:2x1", "-s", "rotate:180"});
    CHECK(outcome.status == 1);
    check_mentions(outcome.err,
                   {"'broken.png'", "'absent.png'", "Cannot filter 'small.png'", "3 of 5 files"});
    CHECK(outcome.err.find('\r') == std::string::npos);
    CHECK(outcome.out.empty());
    CHECK(here.read_codes("new/out/a.bmp") == blue_red);
    CHECK(here.read_codes("new/out/z z.bmp") == red_blue);
    CHECK(std::distance(fs::directory_iterator{here.path() / "new/out"}, {}) == 2);
}

TEST_CASE("nothing is overwritten unless asked") {
    const Workspace here;
    for (const char* name : {"a.png", "b.png", "other/a.png"}) {
        here.write_png(name, 2, red_blue);
    }
    fs::create_symlink("a.png", here.path() / "soft.png");
    fs::create_hard_link(here.path() / "a.png", here.path() / "hard.png");
    fs::create_directory_symlink(".", here.path() / "same");
    fs::create_directory(here.path() / "links");
    fs::create_symlink("b.png", here.path() / "links/a.png");

    for (const char* output : {"a.png", "./other/../a.png", "soft.png", "hard.png", "same/a.png"}) {
        here.fails(2, {"filter", "a.png", "-s", "flip:horizontal", "-o", output},
                   {"overwrite", "--in-place"});
    }
    here.fails(2, {"filter", "other/a.png", "b.png", "-d", "absent/.."}, {"overwrite the input 'b.png'"});
    here.fails(2, {"filter", "a.png", "other/a.png", "-d", "out"}, {"Both 'a.png' and 'other/a.png'"});
    here.fails(2, {"filter", "a.png", "a.jpg", "-d", "out", "--format", "png"}, {"Both", "out/a.png"});
    here.fails(2, {"filter", "a.png", "b.png", "-d", "links"}, {"Both"});
    here.fails(2, {"filter", "a.png", "soft.png", "--in-place"}, {"Both"});
    here.fails(2, {"filter", "a.png", "b.png", "--in-place", "-s", "composite:b.png"}, {"the input 'b.png'"});
    CHECK(here.read_codes("a.png") == red_blue);
    CHECK_FALSE(here.has("out"));

    here.succeeds({"filter", "a.png", "b.png", "--in-place", "-s", "flip:horizontal"});
    CHECK(here.read_codes("a.png") == blue_red);
    CHECK(here.read_codes("b.png") == blue_red);
}

TEST_CASE("in place, a file keeps its real format, and one that would lose something is left alone") {
    const Workspace here;
    const Codes see_through{255, 0, 0, 128, 0, 0, 255, 255};
    here.write_png("a.png", 2, see_through);
    const std::string png = here.contents("a.png");
    for (const char* name : {"really-png.jpg", "no-extension"}) {
        here.write(name, png);
        here.succeeds({"filter", name, "--in-place", "-s", "flip:horizontal"});
        CHECK(here.read_codes(name) == Codes{0, 0, 255, 255, 255, 0, 0, 128});
        here.succeeds(
            {"filter", name, "--in-place", "-o", "./" + std::string{name}, "-s", "flip:horizontal"});
        CHECK(here.contents(name) == png);
    }

    const std::string with_video = png + "....ftypmp42";
    here.write("live.png", with_video);
    here.fails(1, {"filter", "live.png", "a.png", "--in-place", "-d", ".", "-s", "flip:horizontal"},
               {"live.png", "appended video", "1 of 2"});
    CHECK(here.contents("live.png") == with_video);
    CHECK(here.contents("a.png") != png);

    const Outcome measured = here.run({"filter", "live.png", "--in-place", "-s", "histogram"});
    CHECK(measured.status == 0);
    check_mentions(measured.out, {"histogram"});
    CHECK(here.contents("live.png") == with_video);
}

TEST_CASE("the options for saving reach the file") {
    const Workspace here;
    here.write_png("clear.png", 1, {0, 0, 0, 0});
    here.succeeds(
        {"filter", "--background", "1,1,1", "clear.png", "-o", "a.jpg", "--jpeg-quality", "55", "--no-gray"});
    const auto stored = [&](const char* name) {
        return clkit::detail::decode_file(here.path() / name, {2, 1024});
    };
    CHECK(here.read_codes("a.jpg") == Codes{255, 255, 255, 255});
    CHECK(stored("a.jpg").format.channels() == 3);
    here.succeeds({"filter", "a.jpg", "--in-place", "-s", "flip:horizontal"});
    CHECK(stored("a.jpg").metadata.storage.quality == 55);
    here.succeeds({"filter", "a.jpg", "--in-place", "--jpeg-quality", "90", "--color-space", "display-p3"});
    CHECK(stored("a.jpg").metadata.storage.quality == 90);
    CHECK_FALSE(stored("a.jpg").metadata.color.icc_profile.empty());

    const std::string xmp{"\xFF\xE1\0\x22http://ns.adobe.com/xap/1.0/\0Ann", 36};
    here.write("b.jpg", here.contents("a.jpg").insert(2, xmp));
    here.succeeds({"filter", "b.jpg", "-o", "kept.png", "--keep-metadata"});
    CHECK(stored("kept.png").metadata.xmp == "Ann");
}

TEST_CASE("a 16-bit file keeps its depth") {
    const Workspace here;
    here.write("deep.pgm", "P2 2 1 65535 1 40001\n");
    here.succeeds({"filter", "deep.pgm", "-o", "deep.png"});
    const auto image = clkit::detail::decode_file(here.path() / "deep.png", {2, 1024});
    REQUIRE(image.format.type == clkit::detail::SampleType::uint16);
    CHECK(image.samples<std::uint16_t>().front() == 1);
    CHECK(image.samples<std::uint16_t>().back() == 40001);
}

TEST_CASE("progress shows on a terminal") {
    const Workspace here;
    const auto terminal = Workspace::Errors::to_terminal;
    check_mentions(here.run({"filter", "a.png", "b.png", "-d", "out"}, terminal).err, {"] 0/2\r", "] 1/2\r"});
    const std::string quiet = here.run({"filter", "a.png", "b.png", "-d", "out", "-q"}, terminal).err;
    check_mentions(quiet, {"2 of 2 files failed"});
    CHECK(quiet.find("0/2") == std::string::npos);
}

TEST_CASE("a batch that is interrupted in a save leaves whole files and no others") {
    constexpr std::size_t side = 512;
    constexpr std::size_t files = 200;
    const Workspace here;
    Codes codes(side * side * 4);
    std::iota(codes.begin(), codes.end(), std::uint8_t{0});
    here.write_png("in.png", side, codes);
    here.succeeds({"filter", "in.png", "-o", "whole.tga"});
    std::vector<std::string> arguments{"filter", "-d", "out", "--format", "tga", "-j", "4"};
    for (std::size_t file = 0; file < files; ++file) {
        fs::create_hard_link(here.path() / "in.png",
                             here.path() / arguments.emplace_back(fmt::format("{}.png", file)));
    }
    const fs::path out = here.path() / "out";
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        fs::remove_all(out);
        fs::create_directory(out);
        const auto once_a_save_is_open = [&] {
            const auto is_temporary = [](const fs::path& file) { return file.extension() == ".tmp"; };
            return std::any_of(fs::directory_iterator{out}, {}, is_temporary) ? signal : 0;
        };
        CHECK(here.run(arguments, Workspace::Errors::to_file, once_a_save_is_open).signal == signal);
        const std::vector<fs::path> left{fs::directory_iterator{out}, {}};
        CHECK((!left.empty() && left.size() < files));
        for (const fs::path& file : left) {
            CHECK(file.extension() == ".tga");
            CHECK((here.contents(file.string()) == here.contents("whole.tga")));
        }
    }
}

#ifdef __GLIBC__
TEST_CASE("a batch ends if the system refuses some of its threads" * doctest::test_suite("scale")) {
    Workspace here;
    // A thread's stack is as large as the limit for the first one's.
    here.set_limits = [] {
        constexpr rlim_t stack_bytes = rlim_t{1} << 30;
        const rlimit stack{stack_bytes, stack_bytes};
        const rlimit memory{4 * stack_bytes, 4 * stack_bytes};
        setrlimit(RLIMIT_STACK, &stack);
        setrlimit(RLIMIT_AS, &memory);
    };
    if (rlimit stack{}; getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_max != RLIM_INFINITY) {
        return test::skip("this system does not allow large stacks");
    }
    std::vector<std::string> arguments{"filter", "-d", "out", "-j", "8"};
    for (int file = 0; file < 8; ++file) {
        here.write_png(arguments.emplace_back(fmt::format("{}.png", file)), 2, red_blue);
    }
    here.fails(1, arguments, {"Cannot start 8 threads", "Lower --jobs"});
}
#endif

TEST_CASE("the memory for a file does not grow with its height" * doctest::test_suite("scale")) {
    constexpr std::size_t width = 2048;
    constexpr std::size_t height = 32768;
    const Workspace here;
    here.write_png("dots.png", 2, red_blue);
    const auto peak_kib = [&](const std::vector<std::string>& arguments) {
        const Outcome outcome = here.run(arguments);
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        return outcome.peak_kib;
    };
    // The first round fills the cache, so that the compiler's memory does not count.
    std::size_t idle = 0;
    std::size_t busy = 0;
    for (int round = 0; round < 2; ++round) {
        idle = peak_kib({"filter", "dots.png", "-o", "same.png"});
        busy = peak_kib(
            {"filter", "dots.png", "-o", "tall.jpg", "-s", fmt::format("resize:{}x{}", width, height)});
        busy = std::max(busy, peak_kib({"filter", "tall.jpg", "-o", "small.jpg", "-s", "fit:1024x1024"}));
    }
    if (idle == 0) {
        return test::skip("this system does not report a process's peak memory");
    }
    if (test::context().device().type() != clkit::DeviceType::cpu) {
        return test::skip("only a CPU's memory counts as the process's");
    }
    MESSAGE("peak KiB: ", idle, " when idle, ", busy, " for the tall image");
    const std::size_t samples_kib = width * height * 3 / 1024;
    CHECK(busy < idle + samples_kib * 3 / 4);
}

TEST_CASE("a batch's memory does not grow with the number of files" * doctest::test_suite("scale")) {
    constexpr std::size_t side = 512;
    constexpr std::size_t few = 8;
    constexpr std::size_t many = 128;
    const Workspace here;
    Codes tinted(side * side * 4, 128);
    for (std::size_t red = 0; red < tinted.size(); red += 4) {
        tinted[red] = 200;
    }
    here.write_png("0.png", side, tinted);
    for (std::size_t file = 1; file < many; ++file) {
        fs::copy_file(here.path() / "0.png", here.path() / fmt::format("{}.png", file));
    }
    const auto peak_kib = [&](std::size_t count) {
        std::vector<std::string> arguments{"filter", "-d", "out", "-j", "2", "-s", "flip:horizontal"};
        for (std::size_t file = 0; file < count; ++file) {
            arguments.push_back(fmt::format("{}.png", file));
        }
        const Outcome outcome = here.run(arguments);
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        CHECK(here.contents(fmt::format("out/{}.png", count - 1)) == here.contents("0.png"));
        return outcome.peak_kib;
    };
    // The first run fills the driver's cache, so that the compiler's memory hides no growth.
    if (peak_kib(1) == 0) {
        return test::skip("this system does not report a process's peak memory");
    }
    const std::size_t small_batch = peak_kib(few);
    const std::size_t large_batch = peak_kib(many);
    MESSAGE("peak KiB: ", small_batch, " for ", few, " files, ", large_batch, " for ", many);
    const std::size_t samples_kib = (many - few) * side * side * 4 / 1024;
    CHECK(large_batch < small_batch + samples_kib / 4);
}

}  // namespace

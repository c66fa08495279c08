// The command line of the `clkit` tool.
#include <clkit/image/pixel_chain.hpp>

#include "check/check.hpp"
#include "common/messages.hpp"
#include "devices/devices.hpp"
#include "filter/filter.hpp"
#include "run/run.hpp"
#include "tune/tune.hpp"

#include <CLI/CLI.hpp>

#include <iostream>
#include <map>

namespace clkit::tool {
namespace {

constexpr unsigned max_jobs = 256;

/// An option that takes one value each time, so that it does not swallow the files after it.
void add_repeated(CLI::App& app, const char* names, std::vector<std::string>& values, const char* type,
                  const char* help) {
    app.add_option(names, values, help)->type_name(type)->allow_extra_args(false);
}

void add_device(CLI::App& app, std::string& device, const std::string& kinds = "gpu, cpu, remote") {
    app.add_option("--device", device, kinds + ", an index or part of a name; the default is $CLKIT_DEVICE")
        ->type_name("DEVICE");
}

void add_files(CLI::App& app, FileOptions& files) {
    app.add_flag("--in-place", files.in_place,
                 "Let results replace their inputs, which keep their format, quality and metadata");
    app.add_flag("--raw", files.load.raw,
                 "Use the files' values as they are: no color conversion, no premultiplying");
    app.add_option("--png-bits", files.png_bits, "The default is 16 for a 16-bit input, and otherwise 8")
        ->check(CLI::IsMember({8, 16}));
    app.add_option("--tiff-bits", files.tiff_bits, "The default follows the input; 32 is for floats")
        ->check(CLI::IsMember({8, 16, 32}));
    app.add_option("--exr-bits", files.exr_bits, "The default is 32")->check(CLI::IsMember({16, 32}));
    const CLI::Validator quality = CLI::Range(1, 100).description("1-100");
    app.add_option("--jpeg-quality", files.jpeg_quality,
                   "The default is 90; above it, color keeps its full resolution")
        ->check(quality);
    app.add_option("--webp-quality", files.webp_quality, "The default is 90, and 100 is lossless")
        ->check(quality);
    static const std::map<std::string, ColorSpace> spaces{{"source", ColorSpace::source},
                                                          {"srgb", ColorSpace::srgb},
                                                          {"display-p3", ColorSpace::display_p3},
                                                          {"adobe-rgb", ColorSpace::adobe_rgb},
                                                          {"rec2020", ColorSpace::rec2020}};
    app.add_option_function<std::string>(
           "--color-space", [&files](const std::string& name) { files.color_space = spaces.at(name); },
           "Of the results; the default is the source's")
        ->check(CLI::IsMember(spaces));
    app.add_option("--background", files.background,
                   "Shows through in a format without alpha; in linear light")
        ->delimiter(',')
        ->type_name("R,G,B");
    app.add_flag("--no-gray", files.no_gray, "Store gray results in color all the same");
    app.add_flag("--keep-metadata", files.keep_metadata,
                 "Give new files their input's EXIF and XMP, location included");
    app.add_option("--exr-layer", files.load.exr_layer, "Load this layer in place of the main one")
        ->type_name("NAME");
    app.add_option("--max-pixels", files.load.max_pixels, "Refuse larger inputs")
        ->check(CLI::Range(std::int64_t{1}, INT64_MAX).description(""))
        ->capture_default_str();
}

void add_compiler(CLI::App& app, CompilerOptions& compiler) {
    add_repeated(app, "-D,--define", compiler.defines, "NAME[=TEXT]", "Define a macro");
    add_repeated(app, "-I,--include-dir", compiler.include_folders, "FOLDER", "Also look for includes here");
    add_repeated(app, "--compiler-flag", compiler.flags, "FLAG", "Such as --compiler-flag=-cl-std=CL2.0");
}

void declare(CLI::App& app, DevicesCommand& command) {
    app.add_flag("--json", command.json, "Print JSON");
}

void declare(CLI::App& app, FilterCommand& command) {
    app.add_option("inputs", command.inputs, "Image files")->type_name("FILE")->required();
    add_repeated(app, "-s,--step", command.steps, "STEP", "Add a step; they run in the order given");
    CLI::Option* output =
        app.add_option("-o,--output", command.output, "The result of one input")->type_name("FILE");
    CLI::Option* folder = app.add_option("-d,--output-dir", command.output_folder,
                                         "Put results here, under their inputs' names")
                              ->type_name("FOLDER")
                              ->excludes(output);
    app.add_option("--format", command.format,
                   "The results' extension: png, jpg, tif, webp, exr, hdr, bmp or tga")
        ->type_name("EXTENSION")
        ->needs(folder);
    add_files(app, command.files);
    app.add_option("-j,--jobs", command.jobs,
                   "Files in work at once on a device; the default is one a core, from 2 to 16")
        ->check(CLI::Range(1U, max_jobs).description(""));
    app.add_flag("-q,--quiet", command.quiet, "Show no progress");
    add_device(app, command.device, "all, gpu, cpu, remote");
    app.footer(PixelChain::steps_help() +
               "\nExamples:\n"
               "  clkit filter in.jpg -o out.png -s gaussian-blur:2 -s exposure:0.5\n"
               "  clkit filter *.jpg -d small -s fit:640x640 -s unsharp-mask:amount=0.5");
}

void declare(CLI::App& app, RunCommand& command) {
    app.add_option("source", command.source, "An OpenCL C file")->type_name("FILE")->required();
    app.add_option("input", command.input, "An image file")->type_name("FILE");
    app.add_option("-o,--output", command.output, "The result")->type_name("FILE");
    app.add_option("-k,--kernel", command.kernel, "Which kernel, if there are several")->type_name("NAME");
    add_repeated(app, "-p,--param", command.parameters, "NAME=VALUE",
                 "A parameter: a number, numbers with commas, or an image file");
    app.add_option("--size", command.size, "Of the result; the default is the input's")->type_name("WxH");
    app.add_option("--local", command.local_size, "The size of a work-group")->type_name("WxH");
    app.add_flag("--round-up", command.round_up, "Run whole work-groups; the kernel must check its bounds");
    app.add_flag("--no-check", command.is_unchecked, "Do not watch for writes outside images and buffers");
    add_compiler(app, command.compiler);
    add_files(app, command.files);
    add_device(app, command.device);
    app.footer(
        "One work-item runs for each pixel of the result. An image is a 'global float4*' or an\n"
        "'image2d_t'. Of those that -p does not set, the last writable one is the result and the first\n"
        "other one is the input. If there is no other, the result starts as the input. To choose\n"
        "yourself, give -p NAME=@input or -p NAME=@output. Parameters named width and height get the\n"
        "result's size, and NAME_width and NAME_height that of the image NAME.\n"
        "\nExamples:\n"
        "  clkit run tint.cl in.jpg -o out.png -p color=1,0.8,0.6 -p mask=mask.png\n"
        "  clkit run scene.cl --size 1200x800 -o scene.png");
}

void declare(CLI::App& app, CheckCommand& command) {
    app.add_option("sources", command.sources, "OpenCL C files")->type_name("FILE")->required();
    add_compiler(app, command.compiler);
    add_device(app, command.device);
}

void declare(CLI::App& app, TuneCommand& command) {
    CLI::Option* settings =
        app.add_option("settings", command.settings, "Only these, such as 'blur' or 'sort.wide'")
            ->type_name("NAME");
    CLI::Option* size =
        app.add_option("--size", command.size, "Of the images to time; buffers get as many bytes")
            ->type_name("WxH");
    CLI::Option* show =
        app.add_flag("--show", command.show, "Only print what is stored")->excludes(settings, size);
    app.add_flag("--reset", command.reset, "Only remove what is stored")->excludes(settings, size, show);
    add_device(app, command.device);
    app.footer(
        "Every program that uses clkit on the device then reads the result. Keep the device idle meanwhile.\n"
        "\nSettings: " +
        setting_names());
}

Status run(int argc, char** argv) {
    CLI::App app{"Filters images, and runs your own OpenCL kernels on them.", "clkit"};
    app.set_version_flag("--version", "clkit " CLKIT_TOOL_VERSION);
    app.require_subcommand(0, 1);

    Status status = Status::success;
    const auto add = [&](auto& command, const char* name, const char* summary) {
        CLI::App& subcommand = *app.add_subcommand(name, summary);
        declare(subcommand, command);
        subcommand.callback([&] { status = command.execute(); });
    };
    DevicesCommand list;
    FilterCommand filter;
    RunCommand run_kernel;
    CheckCommand check;
    TuneCommand tune;
    add(list, "devices", "List the devices, their limits and the paths that they take");
    add(filter, "filter", "Apply a chain of steps to one image file or many");
    add(run_kernel, "run", "Apply a kernel from a .cl file to an image");
    add(check, "check", "Compile .cl files, and print errors as file:line:column");
    add(tune, "tune", "Find and store the fastest settings for a device");
    app.footer(
        "'clkit COMMAND --help' describes a command, and 'clkit filter --help' lists the steps.\n"
        "The exit status is 1 if a file, a kernel or the device fails, and 2 for a refused command line.");

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Status::success;
    } catch (const CLI::ParseError& error) {
        throw UsageError{std::string{error.what()} + ". See --help"};
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return Status::usage;
    }
    return status;
}

}  // namespace
}  // namespace clkit::tool

int main(int argc, char** argv) {
    using clkit::tool::Status;
    try {
        return static_cast<int>(clkit::tool::flush_output(clkit::tool::run(argc, argv)));
    } catch (const std::exception& error) {
        std::cerr << clkit::tool::error_line(error.what());
        const bool is_usage = dynamic_cast<const clkit::tool::UsageError*>(&error) != nullptr;
        return static_cast<int>(is_usage ? Status::usage : Status::failure);
    }
}

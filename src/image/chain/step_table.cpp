#include "image/chain/step_table.hpp"

#include "core/support/text.hpp"
#include "image/chain/step.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

namespace clkit {
namespace {

using namespace detail;
using Arguments = const StepText&;

// Each list is in the order of its enum.
constexpr std::array<std::string_view, 4> borders{"clamp", "mirror", "wrap", "zero"};
constexpr std::array<std::string_view, 6> methods{"nearest", "bilinear", "bicubic",
                                                  "lanczos", "area",     "photo"};
constexpr std::array<std::string_view, 3> alpha_modes{"automatic", "filter", "keep"};
constexpr std::array<std::string_view, 2> directions{"horizontal", "vertical"};
constexpr std::array<std::string_view, 2> curves{"reinhard", "aces"};
constexpr std::array<std::string_view, 2> answers{"no", "yes"};
constexpr std::array<std::string_view, 2> map_units{"pixels", "fractions"};
constexpr std::array<std::string_view, 2> encodings{"srgb", "linear"};

Border border_of(Arguments arguments) {
    return arguments.choice<Border>("border");
}

Interpolation method_of(Arguments arguments) {
    return arguments.choice<Interpolation>("method");
}

LayerSource file_layer(const std::filesystem::path& file, const LoadOptions& options) {
    const auto loaded = std::make_shared<const OnDevice<Layer>>([=](const Context& context) {
        const ImageBuffer image = load_image(context, file, options);
        context.finish();
        return Layer{image, provenance_of(image)};
    });
    return [=](const Context& context) { return loaded->on(context); };
}

// Windows

Radius radius_of(Arguments arguments) {
    const std::vector<int> radii = arguments.integers("radius");
    if (radii.size() > 2) {
        arguments.refuse("radius", "one number, or two for x and y");
    }
    return {radii.front(), radii.back()};
}

void add_convolve(Arguments arguments, PixelChain& chain) {
    const auto rows = arguments.rows("weights");
    chain.convolve({rows.front().size(), rows.size(), arguments.cells("weights")}, border_of(arguments),
                   arguments.choice<ConvolveAlpha>("alpha"));
}

void add_convolve_separable(Arguments arguments, PixelChain& chain) {
    chain.convolve_separable(arguments.numbers("x"),
                             arguments.numbers(arguments.text("y").empty() ? "x" : "y"), border_of(arguments),
                             arguments.choice<ConvolveAlpha>("alpha"));
}

void add_unsharp_mask(Arguments arguments, PixelChain& chain) {
    chain.unsharp_mask({arguments.number("sigma"), arguments.number("amount"), arguments.number("threshold"),
                        arguments.choice<bool>("linear")},
                       border_of(arguments));
}

// Geometry

void add_resize(Arguments arguments, PixelChain& chain) {
    const std::string_view text = arguments.text("size");
    const double percent =
        text.ends_with('%') ? finite_number_in(text.substr(0, text.size() - 1)).value_or(0) : 0;
    const Dimensions size = partial_size_in(text);
    if (percent <= 0 && size == Dimensions{}) {
        arguments.refuse("size", "like 640x480, 640x, x480 or 50%");
    }
    if (size.width != 0 && size.height != 0) {
        chain.resize(size.width, size.height, method_of(arguments), border_of(arguments));
        return;
    }
    const auto factor_for = [=](const Dimensions& from) {
        return percent > 0       ? percent / 100
               : size.width != 0 ? static_cast<double>(size.width) / static_cast<double>(from.width)
                                 : static_cast<double>(size.height) / static_cast<double>(from.height);
    };
    ChainStep{scaling_step(factor_for, method_of(arguments), border_of(arguments))}.add_to(chain);
}

void add_warp_affine(Arguments arguments, PixelChain& chain) {
    const auto rows = arguments.rows("matrix");
    if (rows.size() != 2 || rows.front().size() != 3) {
        arguments.refuse("matrix", "2 rows of 3 numbers");
    }
    const Affine transform{rows[0][0], rows[0][1], rows[0][2], rows[1][0], rows[1][1], rows[1][2]};
    if (arguments.text("size").empty()) {
        chain.warp_affine(transform, method_of(arguments), border_of(arguments));
    } else {
        const Dimensions size = arguments.size("size");
        chain.warp_affine(transform, size.width, size.height, method_of(arguments), border_of(arguments));
    }
}

Perspective perspective_of(Arguments arguments) {
    const auto rows = arguments.rows("matrix");
    if (rows.size() != rows.front().size() || (rows.size() != 3 && rows.size() != 4)) {
        arguments.refuse("matrix", "3 rows of 3 numbers, or 4 rows of 4");
    }
    if (rows.size() == 3) {
        Perspective transform;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            std::ranges::copy(rows[row], transform.rows[row].begin());
        }
        return transform;
    }
    Quadrilateral from;
    Quadrilateral to;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        from[row] = {rows[row][0], rows[row][1]};
        to[row] = {rows[row][2], rows[row][3]};
    }
    return Perspective::between(from, to);
}

void add_warp_perspective(Arguments arguments, PixelChain& chain) {
    if (arguments.text("size").empty()) {
        chain.warp_perspective(perspective_of(arguments), method_of(arguments), border_of(arguments));
    } else {
        const Dimensions size = arguments.size("size");
        chain.warp_perspective(perspective_of(arguments), size.width, size.height, method_of(arguments),
                               border_of(arguments));
    }
}

void add_remap(Arguments arguments, PixelChain& chain) {
    const std::filesystem::path file = to_path(arguments.text("file"));
    // Positions are no colours.
    const LayerSource map = file_layer(file, {.raw = true, .max_pixels = arguments.load.max_pixels});
    ChainStep{
        remap_step(map, method_of(arguments), border_of(arguments), arguments.choice<MapUnits>("units")),
        {file}}
        .add_to(chain);
}

// Colour

void add_color_matrix(Arguments arguments, PixelChain& chain) {
    ColorMatrix matrix;
    const std::array rows{&matrix.r, &matrix.g, &matrix.b, &matrix.a};
    const std::vector<float> cells = arguments.cells("matrix");
    const std::size_t height = arguments.rows("matrix").size();
    const std::size_t width = cells.size() / height;
    if (height < 3 || height > rows.size() || width < 3 || width > matrix.r.size()) {
        arguments.refuse("matrix", "3 or 4 rows of 3 to 5 numbers");
    }
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        (*rows[cell / width])[cell % width] = cells[cell];
    }
    chain.color_matrix(matrix);
}

std::array<float, 3> color_of(Arguments arguments, std::string_view name) {
    const std::vector<float> values = arguments.numbers(name);
    if (values.size() != 1 && values.size() != 3) {
        arguments.refuse(name, "one number, or three for red, green and blue");
    }
    return {values.front(), values[values.size() / 2], values.back()};
}

void add_lut(Arguments arguments, PixelChain& chain) {
    const std::filesystem::path file = to_path(arguments.text("file"));
    const auto table = std::make_shared<const DeviceTable>(
        [=](const Context& context) { return Internals::state(ColorLut::from_file(file))->on(context); });
    const bool is_linear = arguments.choice<bool>("encoding");
    ChainStep{lut_step(table, is_linear ? TransferCurve::linear : TransferCurve::srgb), {file}}.add_to(chain);
}

void add_expression(Arguments arguments, PixelChain& chain) {
    std::vector<NamedLayer> layers;
    std::vector<std::filesystem::path> files;
    for (const std::string& image : arguments.repeated()) {
        const std::size_t equals = image.find('=');
        if (equals == std::string::npos || equals + 1 == image.size()) {
            throw ArgumentError{fmt::format("'with' must be like sky=sky.png, but is '{}'", image)};
        }
        files.push_back(to_path(image.substr(equals + 1)));
        layers.push_back({image.substr(0, equals), file_layer(files.back(), arguments.load)});
    }
    ChainStep{expression_step(arguments.text("code"), {}, std::move(layers)), files}.add_to(chain);
}

void add_composite(Arguments arguments, PixelChain& chain) {
    const std::filesystem::path file = to_path(arguments.text("file"));
    const CompositeOptions options{arguments.integer("x"), arguments.integer("y"),
                                   arguments.number("opacity")};
    ChainStep{composite_step(file_layer(file, arguments.load), options), {file}}.add_to(chain);
}

/// A new parameter goes at the end of its list, because values may be given in order.
std::vector<SpelledStep> make_steps() {
    const StepParameter clamp{"border", "clamp", borders};
    const StepParameter zero{"border", "zero", borders};
    const StepParameter photo{"method", "photo", methods};
    const StepParameter bilinear{"method", "bilinear", methods};
    const StepParameter alpha{"alpha", "automatic", alpha_modes};
    const UnsharpOptions unsharp;
    const BilateralOptions bilateral;
    const HistogramOptions bins;
    return {
        {{"gaussian-blur", {{"sigma"}, clamp}},
         "Gaussian blur; sigma is in pixels.",
         [](Arguments given, PixelChain& to) { to.gaussian_blur(given.number("sigma"), border_of(given)); }},
        {{"box-blur", {{"radius"}, clamp}},
         "The mean of a window. A radius of 1 is 3x3 pixels, and 4,0 a row of 9.",
         [](Arguments given, PixelChain& to) { to.box_blur(radius_of(given), border_of(given)); }},
        {{"convolve", {{"weights"}, clamp, alpha}},
         "A weighted sum, such as 0,-1,0/-1,5,-1/0,-1,0. Both sides must be odd.",
         add_convolve},
        {{"convolve-separable", {{"x"}, {"y", ""}, clamp, alpha}},
         "Weights along x, and along y if those differ, such as 0.25,0.5,0.25.",
         add_convolve_separable},
        {{"unsharp-mask",
          {{"sigma", fmt::to_string(unsharp.sigma)},
           {"amount", fmt::to_string(unsharp.amount)},
           {"threshold", fmt::to_string(unsharp.threshold)},
           clamp,
           {"linear", "no", answers}}},
         "Sharpens details of about sigma pixels.",
         add_unsharp_mask},
        {{"sobel", {clamp}},
         "The strength of edges.",
         [](Arguments given, PixelChain& to) { to.sobel(border_of(given)); }},
        {{"median", {{"radius", "1"}, clamp}},
         "The median of 3x3 pixels, or of 5x5 for a radius of 2.",
         [](Arguments given, PixelChain& to) {
             to.median_filter(given.integer("radius"), border_of(given));
         }},
        {{"bilateral",
          {{"sigma-space", fmt::to_string(bilateral.sigma_space)},
           {"sigma-color", fmt::to_string(bilateral.sigma_color)},
           clamp}},
         "Smooths, and keeps edges.",
         [](Arguments given, PixelChain& to) {
             to.bilateral_filter({given.number("sigma-space"), given.number("sigma-color")},
                                 border_of(given));
         }},
        {{"erode", {{"radius"}, clamp}},
         "The minimum of a window.",
         [](Arguments given, PixelChain& to) { to.erode(radius_of(given), border_of(given)); }},
        {{"dilate", {{"radius"}, clamp}},
         "The maximum of a window.",
         [](Arguments given, PixelChain& to) { to.dilate(radius_of(given), border_of(given)); }},

        {{"resize", {{"size"}, photo, clamp}},
         "To 640x480, or in proportion to 640x, x480 or 50%.",
         add_resize},
        {{"fit", {{"size"}, photo, clamp}},
         "Shrinks in proportion to fit within a size. It never enlarges.",
         [](Arguments given, PixelChain& to) {
             const Dimensions box = given.size("size");
             to.resize_to_fit(box.width, box.height, method_of(given), border_of(given));
         }},
        {{"fill", {{"size"}, photo, clamp}},
         "Fills a size with the middle of the image, and crops the rest.",
         [](Arguments given, PixelChain& to) {
             const Dimensions box = given.size("size");
             to.resize_to_fill(box.width, box.height, method_of(given), border_of(given));
         }},
        {{"crop", {{"size"}, {"x", "0"}, {"y", "0"}}},
         "Keeps the part whose top left corner is x, y.",
         [](Arguments given, PixelChain& to) {
             const Dimensions size = given.size("size");
             to.crop({given.count("x"), given.count("y"), size.width, size.height});
         }},
        {{"flip", {{"direction", {}, directions}}},
         "Swaps left and right, or top and bottom.",
         [](Arguments given, PixelChain& to) { to.flip(given.choice<Flip>("direction")); }},
        {{"rotate", {{"degrees"}, bilinear, zero}},
         "Clockwise, in an image that holds the whole result. Quarter turns are exact.",
         [](Arguments given, PixelChain& to) {
             to.rotate(given.real("degrees"), method_of(given), border_of(given));
         }},
        {{"warp-affine", {{"matrix"}, {"size", ""}, bilinear, zero}},
         "Moves each point by xx,xy,dx/yx,yy,dy.",
         add_warp_affine},
        {{"warp-perspective", {{"matrix"}, {"size", ""}, bilinear, zero}},
         "By 3 rows of 3 numbers, or by 4 rows of x,y,new x,new y.",
         add_warp_perspective},
        {{"remap", {{.name = "file", .is_text = true}, bilinear, zero, {"units", "pixels", map_units}}},
         "Takes each pixel from the x and y in a file's red and green. Give the rest by name.",
         add_remap},

        {{"grayscale"}, "Rec. 709 luminance.", [](Arguments, PixelChain& to) { to.grayscale(); }},
        {{"invert"}, "1 - c, in linear light.", [](Arguments, PixelChain& to) { to.invert(); }},
        {{"exposure", {{"stops"}}},
         "Each stop doubles the light.",
         [](Arguments given, PixelChain& to) { to.exposure(given.number("stops")); }},
        {{"contrast", {{"factor"}, {"pivot", fmt::to_string(middle_gray)}}},
         "A factor above 1 adds contrast around the pivot.",
         [](Arguments given, PixelChain& to) { to.contrast(given.number("factor"), given.number("pivot")); }},
        {{"saturation", {{"factor"}}},
         "0 is gray, and 1 changes nothing.",
         [](Arguments given, PixelChain& to) { to.saturation(given.number("factor")); }},
        {{"color-matrix", {{"matrix"}}},
         "Rows for r, g, b and perhaps a. Each weighs r, g, b, then perhaps a and a constant.",
         add_color_matrix},
        {{"threshold", {{"level"}}},
         "White where the luminance is above the level, and black elsewhere.",
         [](Arguments given, PixelChain& to) { to.threshold(given.number("level")); }},
        {{"tone-map", {{"curve", "reinhard", curves}}},
         "Compresses bright light into 0 to 1.",
         [](Arguments given, PixelChain& to) { to.tone_map(given.choice<ToneCurve>("curve")); }},
        {{"levels", {{"black", "0"}, {"white", "1"}}},
         "Stretches black to 0 and white to 1. Each is one number or r,g,b.",
         [](Arguments given, PixelChain& to) {
             to.levels({color_of(given, "black"), color_of(given, "white")});
         }},
        {{"lut", {{.name = "file", .is_text = true}, {"encoding", "srgb", encodings}}},
         "Looks each color up in a .cube file. Give the encoding by name.",
         add_lut},
        {{"expression",
          {{.name = "code", .is_text = true}, {.name = "with", .fallback = "NAME=FILE", .repeats = true}}},
         "OpenCL C for the new color, from rgb, rgba, r, g, b, a, x, y, width, height and each NAME.",
         add_expression},
        {{"auto-levels",
          {{"clip", fmt::to_string(AutoLevelsOptions{}.clip)}, {"per-channel", "no", answers}}},
         "Stretches each image's own range to 0 to 1.",
         [](Arguments given, PixelChain& to) {
             to.auto_levels({given.number("clip"), given.choice<bool>("per-channel")});
         }},
        {{"composite", {{.name = "file", .is_text = true}, {"x", "0"}, {"y", "0"}, {"opacity", "1"}}},
         "Lays another image over this one. Give x, y and opacity by name.",
         add_composite},

        {{"statistics"},
         "Prints each channel's range, mean and deviation as JSON.",
         [](Arguments, PixelChain& to) { to.channel_statistics(); }},
        {{"histogram",
          {{"bins", fmt::to_string(bins.bins)},
           {"low", fmt::to_string(bins.low)},
           {"high", fmt::to_string(bins.high)}}},
         "Prints each channel's histogram as JSON.",
         [](Arguments given, PixelChain& to) {
             to.histogram({given.count("bins"), given.number("low"), given.number("high")});
         }},
    };
}

const SpelledStep& find_step(std::string_view name) {
    std::vector<std::string_view> names;
    for (const SpelledStep& step : spelled_steps()) {
        if (step.syntax.name == name) {
            return step;
        }
        names.push_back(step.syntax.name);
    }
    throw ArgumentError{fmt::format("There is no step '{}'. Write NAME or NAME:VALUE, with one of: {}", name,
                                    fmt::join(names, ", "))};
}

}  // namespace

std::span<const SpelledStep> detail::spelled_steps() {
    static const std::vector<SpelledStep> steps = make_steps();
    return steps;
}

PixelChain& PixelChain::step(std::string_view text, const LoadOptions& options) {
    const SpelledStep& step = find_step(text.substr(0, text.find(':')));
    try {
        step.add({{step.syntax, text}, options}, *this);
    } catch (const ArgumentError& error) {
        throw ArgumentError{fmt::format("Step '{}': {}. Usage: {}", text, error.what(), step.syntax.usage())};
    }
    return *this;
}

std::string PixelChain::steps_help() {
    std::string help = "Steps, whose values go in order (median:2:wrap) or by name (median:border=wrap):\n";
    std::map<std::string_view, std::span<const std::string_view>> choices;
    for (const SpelledStep& step : spelled_steps()) {
        help += fmt::format("  {}\n      {}\n", step.syntax.usage(), step.summary);
        for (const StepParameter& parameter : step.syntax.parameters) {
            if (!parameter.choices.empty()) {
                choices.emplace(parameter.name, parameter.choices);
            }
        }
    }
    help += "\nChoices:\n";
    for (const auto& [name, words] : choices) {
        help += fmt::format("  {}: {}\n", name, fmt::join(words, ", "));
    }
    return help;
}

}  // namespace clkit

#include "filter/steps.hpp"

#include <clkit/clkit.hpp>

#include "common/paths.hpp"
#include "common/status.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace clkit::tool {
namespace {

using Arguments = const StepArguments&;

// Each list is in the order of its enum.
constexpr std::array<std::string_view, 4> borders{"clamp", "mirror", "wrap", "zero"};
constexpr std::array<std::string_view, 6> methods{"nearest", "bilinear", "bicubic",
                                                  "lanczos", "area",     "photo"};
constexpr std::array<std::string_view, 3> alpha_modes{"automatic", "filter", "keep"};
constexpr std::array<std::string_view, 2> directions{"horizontal", "vertical"};
constexpr std::array<std::string_view, 2> curves{"reinhard", "aces"};
constexpr std::array<std::string_view, 2> answers{"no", "yes"};

Border border_of(Arguments arguments) {
    return arguments.choice<Border>("border");
}

Interpolation method_of(Arguments arguments) {
    return arguments.choice<Interpolation>("method");
}

// Windows

void add_gaussian_blur(Arguments arguments, Pipeline& pipeline) {
    pipeline.add([sigma = arguments.number("sigma"), border = border_of(arguments)](ImageBuffer& image) {
        gaussian_blur(image, image, sigma, border);
    });
}

template <void (*Filter)(const ImageBuffer&, ImageBuffer&, Radius, Border)>
void add_with_radius(Arguments arguments, Pipeline& pipeline) {
    const std::vector<int> radii = arguments.integers("radius");
    if (radii.size() > 2) {
        arguments.refuse("radius", "one number, or two for x and y");
    }
    pipeline.add([radius = Radius{radii.front(), radii.back()}, border = border_of(arguments)](
                     ImageBuffer& image) { Filter(image, image, radius, border); });
}

void add_convolve(Arguments arguments, Pipeline& pipeline) {
    const auto rows = arguments.rows("weights");
    const WeightMatrix weights{rows.front().size(), rows.size(), arguments.cells("weights")};
    const Border border = border_of(arguments);
    const auto alpha = arguments.choice<ConvolveAlpha>("alpha");
    pipeline.add([=](ImageBuffer& image) { convolve(image, image, weights, border, alpha); });
}

void add_convolve_separable(Arguments arguments, Pipeline& pipeline) {
    const std::vector<float> along_x = arguments.numbers("x");
    const std::vector<float> along_y = arguments.text("y").empty() ? along_x : arguments.numbers("y");
    const Border border = border_of(arguments);
    const auto alpha = arguments.choice<ConvolveAlpha>("alpha");
    pipeline.add(
        [=](ImageBuffer& image) { convolve_separable(image, image, along_x, along_y, border, alpha); });
}

void add_unsharp_mask(Arguments arguments, Pipeline& pipeline) {
    const UnsharpOptions options{arguments.number("sigma"), arguments.number("amount"),
                                 arguments.number("threshold"), arguments.choice<bool>("linear")};
    const Border border = border_of(arguments);
    pipeline.add([=](ImageBuffer& image) { unsharp_mask(image, image, options, border); });
}

void add_sobel(Arguments arguments, Pipeline& pipeline) {
    pipeline.add([border = border_of(arguments)](ImageBuffer& image) { sobel(image, image, border); });
}

void add_median(Arguments arguments, Pipeline& pipeline) {
    pipeline.add([radius = arguments.integer("radius"), border = border_of(arguments)](ImageBuffer& image) {
        median_filter(image, image, radius, border);
    });
}

void add_bilateral(Arguments arguments, Pipeline& pipeline) {
    const BilateralOptions options{arguments.number("sigma-space"), arguments.number("sigma-color")};
    const Border border = border_of(arguments);
    pipeline.add([=](ImageBuffer& image) { bilateral_filter(image, image, options, border); });
}

// Geometry

/// Rounded, and at least 1. What is too long stays so, for ImageBuffer to refuse.
std::size_t side_of(double length) {
    return static_cast<std::size_t>(std::clamp(std::round(length), 1.0, ImageBuffer::max_side + 1.0));
}

Size scaled(const ImageBuffer& image, double factor) {
    return {side_of(static_cast<double>(image.width()) * factor),
            side_of(static_cast<double>(image.height()) * factor)};
}

/// The largest factor that keeps `image` within `box`, in which a side of 0 sets no bound.
double factor_to_fit(const ImageBuffer& image, Size box) {
    const auto along = [](std::size_t bound, std::size_t side) {
        return bound == 0 ? HUGE_VAL : static_cast<double>(bound) / static_cast<double>(side);
    };
    return std::min(along(box.width, image.width()), along(box.height, image.height()));
}

void add_resize_to(const std::function<Size(const ImageBuffer&)>& size_for, Arguments arguments,
                   Pipeline& pipeline) {
    pipeline.add([=, method = method_of(arguments), border = border_of(arguments)](ImageBuffer& image) {
        if (!image.empty()) {
            const Size size = size_for(image);
            image = resize(image, size.width, size.height, method, border);
        }
    });
}

void add_resize(Arguments arguments, Pipeline& pipeline) {
    const std::string_view text = arguments.text("size");
    const double percent =
        text.ends_with('%') ? parse_finite(text.substr(0, text.size() - 1)).value_or(0) : 0;
    const Size size = parse_partial_size(text).value_or(Size{});
    if (percent <= 0 && size == Size{}) {
        arguments.refuse("size", "like 640x480, 640x, x480 or 50%");
    }
    const auto size_for = [=](const ImageBuffer& image) {
        const bool is_exact = size.width != 0 && size.height != 0;
        return is_exact ? size : scaled(image, percent > 0 ? percent / 100 : factor_to_fit(image, size));
    };
    add_resize_to(size_for, arguments, pipeline);
}

void add_fit(Arguments arguments, Pipeline& pipeline) {
    const auto size_for = [box = arguments.size("size")](const ImageBuffer& image) {
        return scaled(image, std::min(1.0, factor_to_fit(image, box)));
    };
    add_resize_to(size_for, arguments, pipeline);
}

void add_crop(Arguments arguments, Pipeline& pipeline) {
    const Size size = arguments.size("size");
    const Rect rect{arguments.count("x"), arguments.count("y"), size.width, size.height};
    pipeline.add([=](ImageBuffer& image) {
        if (!image.empty()) {
            crop(image, image, rect);
        }
    });
}

void add_flip(Arguments arguments, Pipeline& pipeline) {
    const auto direction = arguments.choice<Flip>("direction");
    pipeline.add([=](ImageBuffer& image) { flip(image, image, direction); });
}

/// An empty image stays empty, but still has its arguments checked.
void warp_to(ImageBuffer& image, Size size, const Affine& transform, Interpolation method, Border border) {
    size = image.empty() ? Size{} : size;
    // Every pixel is written, so the buffer need not be cleared.
    ImageBuffer warped{Buffer<Pixel>{image.context(), size.width * size.height}, size.width, size.height};
    warp_affine(image, warped, transform, method, border);
    image = std::move(warped);
}

void add_rotate(Arguments arguments, Pipeline& pipeline) {
    constexpr double quarter_turn = 90;
    const double degrees = std::fmod(arguments.real("degrees"), 4 * quarter_turn);
    pipeline.add([=, method = method_of(arguments), border = border_of(arguments)](ImageBuffer& image) {
        if (std::fmod(degrees, quarter_turn) == 0) {
            return rotate_quarter_turns(image, image, static_cast<int>(degrees / quarter_turn));
        }
        const auto width = static_cast<double>(image.width());
        const auto height = static_cast<double>(image.height());
        const Affine turn = Affine::rotation(degrees, width / 2, height / 2);
        const double new_width = std::ceil(std::abs(turn.xx) * width + std::abs(turn.xy) * height);
        const double new_height = std::ceil(std::abs(turn.yx) * width + std::abs(turn.yy) * height);
        const Affine center = Affine::translation((new_width - width) / 2, (new_height - height) / 2);
        warp_to(image, {side_of(new_width), side_of(new_height)}, turn.then(center), method, border);
    });
}

void add_warp_affine(Arguments arguments, Pipeline& pipeline) {
    const auto rows = arguments.rows("matrix");
    if (rows.size() != 2 || rows.front().size() != 3) {
        arguments.refuse("matrix", "2 rows of 3 numbers");
    }
    const Affine transform{rows[0][0], rows[0][1], rows[0][2], rows[1][0], rows[1][1], rows[1][2]};
    const auto size = arguments.text("size").empty() ? std::nullopt : std::optional{arguments.size("size")};
    pipeline.add([=, method = method_of(arguments), border = border_of(arguments)](ImageBuffer& image) {
        warp_to(image, size.value_or(Size{image.width(), image.height()}), transform, method, border);
    });
}

// Colour

void add_color_matrix(Arguments arguments, Pipeline& pipeline) {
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
    pipeline.pixels().color_matrix(matrix);
}

std::array<float, 3> color_of(Arguments arguments, std::string_view name) {
    const std::vector<float> values = arguments.numbers(name);
    if (values.size() != 1 && values.size() != 3) {
        arguments.refuse(name, "one number, or three for red, green and blue");
    }
    return {values.front(), values[values.size() / 2], values.back()};
}

void add_auto_levels(Arguments arguments, Pipeline& pipeline) {
    const AutoLevelsOptions options{arguments.number("clip"), arguments.choice<bool>("per-channel")};
    pipeline.add([=](ImageBuffer& image) { auto_levels(image, image, options); });
}

void add_composite(Arguments arguments, Pipeline& pipeline) {
    const CompositeOptions options{arguments.integer("x"), arguments.integer("y"),
                                   arguments.number("opacity")};
    pipeline.add_blend(to_path(arguments.text("file")), [=](const ImageBuffer& layer, ImageBuffer& image) {
        composite_over(layer, image, image, options);
    });
}

// Measuring

void add_statistics(Arguments /*arguments*/, Pipeline& pipeline) {
    pipeline.add_measure([](const ImageBuffer& image) { return channel_statistics(image); });
}

void add_histogram(Arguments arguments, Pipeline& pipeline) {
    const HistogramOptions options{arguments.count("bins"), arguments.number("low"),
                                   arguments.number("high")};
    pipeline.add_measure([=](const ImageBuffer& image) { return histogram(image, options); });
}

/// A new parameter goes at the end of its list, because values may be given in order.
std::vector<Step> make_steps() {
    const StepParameter clamp{"border", "clamp", borders};
    const StepParameter zero{"border", "zero", borders};
    const StepParameter photo{"method", "photo", methods};
    const StepParameter bilinear{"method", "bilinear", methods};
    const StepParameter alpha{"alpha", "automatic", alpha_modes};
    const UnsharpOptions unsharp;
    const BilateralOptions bilateral;
    const HistogramOptions bins;
    return {
        {{"gaussian-blur", {{"sigma"}, clamp}}, "Gaussian blur; sigma is in pixels.", add_gaussian_blur},
        {{"box-blur", {{"radius"}, clamp}},
         "The mean of a window. A radius of 1 is 3x3 pixels, and 4,0 a row of 9.",
         add_with_radius<box_blur>},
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
        {{"sobel", {clamp}}, "The strength of edges.", add_sobel},
        {{"median", {{"radius", "1"}, clamp}},
         "The median of 3x3 pixels, or of 5x5 for a radius of 2.",
         add_median},
        {{"bilateral",
          {{"sigma-space", fmt::to_string(bilateral.sigma_space)},
           {"sigma-color", fmt::to_string(bilateral.sigma_color)},
           clamp}},
         "Smooths, and keeps edges.",
         add_bilateral},
        {{"erode", {{"radius"}, clamp}}, "The minimum of a window.", add_with_radius<erode>},
        {{"dilate", {{"radius"}, clamp}}, "The maximum of a window.", add_with_radius<dilate>},

        {{"resize", {{"size"}, photo, clamp}},
         "To 640x480, or in proportion to 640x, x480 or 50%.",
         add_resize},
        {{"fit", {{"size"}, photo, clamp}},
         "Shrinks in proportion to fit within a size. It never enlarges.",
         add_fit},
        {{"crop", {{"size"}, {"x", "0"}, {"y", "0"}}},
         "Keeps the part whose top left corner is x, y.",
         add_crop},
        {{"flip", {{"direction", {}, directions}}}, "Swaps left and right, or top and bottom.", add_flip},
        {{"rotate", {{"degrees"}, bilinear, zero}},
         "Clockwise, in an image that holds the whole result. Quarter turns are exact.",
         add_rotate},
        {{"warp-affine", {{"matrix"}, {"size", ""}, bilinear, zero}},
         "Moves each point by xx,xy,dx/yx,yy,dy.",
         add_warp_affine},

        {{"grayscale"}, "Rec. 709 luminance.", [](Arguments, Pipeline& to) { to.pixels().grayscale(); }},
        {{"invert"}, "1 - c, in linear light.", [](Arguments, Pipeline& to) { to.pixels().invert(); }},
        {{"exposure", {{"stops"}}},
         "Each stop doubles the light.",
         [](Arguments given, Pipeline& to) { to.pixels().exposure(given.number("stops")); }},
        {{"contrast", {{"factor"}, {"pivot", fmt::to_string(middle_gray)}}},
         "A factor above 1 adds contrast around the pivot.",
         [](Arguments given, Pipeline& to) {
             to.pixels().contrast(given.number("factor"), given.number("pivot"));
         }},
        {{"saturation", {{"factor"}}},
         "0 is gray, and 1 changes nothing.",
         [](Arguments given, Pipeline& to) { to.pixels().saturation(given.number("factor")); }},
        {{"color-matrix", {{"matrix"}}},
         "Rows for r, g, b and perhaps a. Each weighs r, g, b, then perhaps a and a constant.",
         add_color_matrix},
        {{"threshold", {{"level"}}},
         "White where the luminance is above the level, and black elsewhere.",
         [](Arguments given, Pipeline& to) { to.pixels().threshold(given.number("level")); }},
        {{"tone-map", {{"curve", "reinhard", curves}}},
         "Compresses bright light into 0 to 1.",
         [](Arguments given, Pipeline& to) { to.pixels().tone_map(given.choice<ToneCurve>("curve")); }},
        {{"levels", {{"black", "0"}, {"white", "1"}}},
         "Stretches black to 0 and white to 1. Each is one number or r,g,b.",
         [](Arguments given, Pipeline& to) {
             to.pixels().levels({color_of(given, "black"), color_of(given, "white")});
         }},
        {{"expression", {{.name = "code", .is_text = true}}},
         "OpenCL C for the new color, from rgb, rgba, r, g, b, a, x, y, width and height.",
         [](Arguments given, Pipeline& to) { to.pixels().expression(given.text("code")); }},
        {{"auto-levels",
          {{"clip", fmt::to_string(AutoLevelsOptions{}.clip)}, {"per-channel", "no", answers}}},
         "Stretches each image's own range to 0 to 1.",
         add_auto_levels},
        {{"composite", {{.name = "file", .is_text = true}, {"x", "0"}, {"y", "0"}, {"opacity", "1"}}},
         "Lays another image over this one. Give x, y and opacity by name.",
         add_composite},

        {{"statistics"}, "Prints each channel's range, mean and deviation as JSON.", add_statistics},
        {{"histogram",
          {{"bins", fmt::to_string(bins.bins)},
           {"low", fmt::to_string(bins.low)},
           {"high", fmt::to_string(bins.high)}}},
         "Prints each channel's histogram as JSON.",
         add_histogram},
    };
}

const Step& find_step(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Step& step : all_steps()) {
        if (step.syntax.name == name) {
            return step;
        }
        names.push_back(step.syntax.name);
    }
    throw UsageError{fmt::format("There is no step '{}'. Write NAME or NAME:VALUE, with one of: {}", name,
                                 fmt::join(names, ", "))};
}

}  // namespace

std::span<const Step> all_steps() {
    static const std::vector<Step> steps = make_steps();
    return steps;
}

Pipeline parse_steps(std::span<const std::string> steps) {
    Pipeline pipeline;
    for (const std::string_view text : steps) {
        const Step& step = find_step(text.substr(0, text.find(':')));
        try {
            step.add(StepArguments{step.syntax, text}, pipeline);
        } catch (const std::runtime_error& error) {
            throw UsageError{
                fmt::format("Step '{}': {}. Usage: {}", text, error.what(), step.syntax.usage())};
        }
    }
    return pipeline;
}

std::string steps_help() {
    std::string help = "Steps, whose values go in order (median:2:wrap) or by name (median:border=wrap):\n";
    std::map<std::string_view, std::span<const std::string_view>> choices;
    for (const Step& step : all_steps()) {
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

}  // namespace clkit::tool

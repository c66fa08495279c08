#include "reference/color.hpp"

#include "reference/frame.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clkit::reference {

double luminance(const Color& color) {
    return 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2];
}

Step steps::on_each_color(const std::function<double(double)>& curve) {
    return [curve](const Color& c) { return Color{curve(c[0]), curve(c[1]), curve(c[2]), c[3]}; };
}

Step steps::exposure(double stops) {
    return on_each_color([gain = std::exp2(stops)](double v) { return gain * v; });
}

Step steps::contrast(double factor, double pivot) {
    return on_each_color([=](double v) { return v <= 0 ? v : pivot * std::pow(v / pivot, factor); });
}

Step steps::saturation(double factor) {
    return [factor](const Color& c) {
        return on_each_color([&](double v) { return std::lerp(luminance(c), v, factor); })(c);
    };
}

Step steps::invert() {
    return on_each_color([](double v) { return 1 - v; });
}

Step steps::threshold(double level) {
    return [level](const Color& c) {
        return luminance(c) > level ? Color{1, 1, 1, c[3]} : Color{0, 0, 0, c[3]};
    };
}

Step steps::tone_map(ToneCurve curve) {
    const auto compressed = [curve](double v) {
        return curve == ToneCurve::reinhard
                   ? v / (1 + v)
                   : std::min((2.51 * v * v + 0.03 * v) / (2.43 * v * v + 0.59 * v + 0.14), 1.0);
    };
    return [compressed](const Color& c) {
        const double largest = std::max({c[0], c[1], c[2]});
        return on_each_color([&](double v) {
            return v > 0         ? compressed(v)
                   : largest > 0 ? std::max(v / largest, -1.0) * compressed(largest)
                                 : 0;
        })(c);
    };
}

Step steps::color_matrix(const ColorMatrix& matrix) {
    return [matrix](const Color& c) {
        const auto mix = [&](const auto& row) {
            return std::inner_product(c.begin(), c.end(), row.begin(), double{row.back()});
        };
        return Color{mix(matrix.r), mix(matrix.g), mix(matrix.b), std::clamp(mix(matrix.a), 0.0, 1.0)};
    };
}

Step steps::apply_lut(std::size_t side, const std::vector<ColorLut::Color>& entries, TransferCurve curve) {
    return [=](const Color& color) {
        std::array<std::size_t, 3> corner{};
        std::array<std::pair<double, std::size_t>, 3> shares{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double value = curve == TransferCurve::linear ? color[axis] : linear_to_srgb(color[axis]);
            const double position = std::clamp(value, 0.0, 1.0) * static_cast<double>(side - 1);
            corner[axis] = std::min(static_cast<std::size_t>(position), side - 2);
            shares[axis] = {position - static_cast<double>(corner[axis]), axis};
        }
        const auto entry = [&] {
            const ColorLut::Color& found = entries[corner[0] + side * (corner[1] + side * corner[2])];
            return Color{found[0], found[1], found[2], color[alpha_channel]};
        };
        std::ranges::sort(shares, std::greater{});
        Color result = entry();
        for (const auto& [share, axis] : shares) {
            const Color before = entry();
            ++corner[axis];
            result = result + share * (entry() + -1.0 * before);
        }
        return curve == TransferCurve::linear ? result : on_each_color(srgb_to_linear)(result);
    };
}

Image stepped(const Image& image, const std::vector<Step>& chain) {
    return image.derive([=](int x, int y) {
        const auto [r, g, b, a] = image.at(x, y);
        Color c = a > 0 ? Color{r / a, g / a, b / a, a} : Color{};
        for (const Step& step : chain) {
            c = step(c);
        }
        return c[alpha_channel] * Color{c[0], c[1], c[2], 1};
    });
}

Image composited(const Image& foreground, const Image& background, const CompositeOptions& options) {
    return background.derive([=](std::int64_t x, std::int64_t y) {
        const Color top = options.opacity * foreground.at(x - options.x, y - options.y, Border::zero);
        return top + (1 - top[alpha_channel]) * background.at(x, y);
    });
}

}  // namespace clkit::reference

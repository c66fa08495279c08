#include "reference/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clkit::reference {
namespace {

double curve(Interpolation method, double offset) {
    const double d = std::abs(offset);
    const double angle = std::numbers::pi * d;
    switch (method) {
        case Interpolation::bilinear: return std::max(1 - d, 0.0);
        case Interpolation::bicubic:
            return d < 1 ? (1 - d) * (1 + d - 1.5 * d * d) : d < 2 ? -0.5 * (d - 1) * (2 - d) * (2 - d) : 0;
        default: return d == 0 ? 1 : d < 3 ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle) : 0;
    }
}

/// The value at `position` on a line of pixels, for a new pixel that is `scale` of them wide.
Color sample(const auto& line, double position, double scale, Interpolation method) {
    if (method == Interpolation::nearest) {
        return line(static_cast<int>(std::floor(position)));
    }
    const double stretch = std::max(scale, 1.0);
    Color sum{};
    double total = 0;
    const double reach = (method == Interpolation::bilinear ? 1 : 3) * stretch;
    for (auto index = static_cast<int>(std::floor(position - reach)); index < position + reach; ++index) {
        const double covered =
            std::min(index + 1.0, position + scale / 2) - std::max(index + 0.0, position - scale / 2);
        const double weight = method == Interpolation::area
                                  ? std::max(covered, 0.0)
                                  : curve(method, (index + 0.5 - position) / stretch);
        sum = weight == 0 ? sum : sum + weight * line(index);
        total += weight;
    }
    return 1 / total * sum;
}

/// The pixel at `index` when a line of `from` pixels becomes one of `to`.
Color resample(const auto& line, int index, double from, double to, Interpolation method) {
    return sample(line, (index + 0.5) * from / to, from / to, method);
}

double keys_cubic(double d, double a) {
    return d < 1   ? (a + 2) * d * d * d - (a + 3) * d * d + 1
           : d < 2 ? a * (d * d * d - 5 * d * d + 8 * d - 4)
                   : 0;
}

/// The same for Interpolation::photo.
Color resample_photo(const auto& line, int index, double from, double to) {
    if (from == to) {
        return line(index);
    }
    const double position = (index + 0.5) * from / to;
    const double stretch = std::max(from / to, 1.0);
    constexpr double rounding = 1e-9;
    Color sum{};
    double total = 0;
    std::vector<Color> nearest;
    for (auto at = static_cast<int>(std::floor(position - 2 * stretch)); at < position + 2 * stretch; ++at) {
        const double distance = std::abs(at + 0.5 - position) / stretch;
        const double weight = keys_cubic(distance, to < from ? -1 : -0.75);
        const Color color = line(at);
        sum = sum + weight * color;
        total += weight;
        if (distance < 1 - rounding) {
            nearest.push_back(color);
        }
    }
    const auto bounded = [&](double value, const auto& value_of) {
        const auto [low, high] = std::ranges::minmax(nearest, {}, value_of);
        return std::clamp(value, value_of(low), value_of(high));
    };
    for (std::size_t channel = 0; channel < sum.size(); ++channel) {
        sum[channel] = bounded(sum[channel] / total, [=](const Color& color) { return color[channel]; });
    }
    std::erase_if(nearest, [](const Color& color) { return color[alpha_channel] == 0; });
    for (std::size_t channel = 0; channel < alpha_channel && !nearest.empty(); ++channel) {
        sum[channel] = bounded(sum[channel], [&](const Color& color) {
            return color[channel] / color[alpha_channel] * sum[alpha_channel];
        });
    }
    return sum;
}

Image resized_photo(const Image& source, int width, int height, Border border) {
    const auto first_step = [](int from, int to) { return from > 8 * to ? 4 * to : from; };
    const Image image = resized(source, first_step(source.width(), width),
                                first_step(source.height(), height), Interpolation::bilinear, border);
    const Image high = image.derive(image.width(), height, [=](int x, int y) {
        return resample_photo([&](int at) { return image.at(x, at, border); }, y, image.height(), height);
    });
    return high.derive(width, height, [=](int x, int y) {
        return resample_photo([&](int at) { return high.at(at, y, border); }, x, high.width(), width);
    });
}

}  // namespace

Image resized(const Image& image, int width, int height, Interpolation method, Border border) {
    if (method == Interpolation::photo) {
        return resized_photo(image, width, height, border);
    }
    const Image wide = image.derive(width, image.height(), [=](int x, int y) {
        return resample([&](int at) { return image.at(at, y, border); }, x, image.width(), width, method);
    });
    return wide.derive(width, height, [=](int x, int y) {
        return resample([&](int at) { return wide.at(x, at, border); }, y, wide.height(), height, method);
    });
}

Image remapped(const Image& image, int width, int height, const PointMap& back, Interpolation method,
               Border border) {
    return image.derive(width, height, [=](int x, int y) {
        const std::optional<Point> found = back({x + 0.5, y + 0.5});
        if (!found) {
            return Color{};
        }
        const Point from = *found;
        const auto row_at = [&](int row) {
            return sample([&](int column) { return image.at(column, row, border); }, from.x, 1, method);
        };
        return sample(row_at, from.y, 1, method);
    });
}

Image warped(const Image& image, int width, int height, const Affine& back, Interpolation method,
             Border border) {
    const auto map = [=](const Point& to) {
        return Point{back.xx * to.x + back.xy * to.y + back.dx, back.yx * to.x + back.yy * to.y + back.dy};
    };
    return remapped(image, width, height, map, method, border);
}

Image cropped(const Image& image, const Rect& rect) {
    const auto left = static_cast<std::int64_t>(rect.x);
    const auto top = static_cast<std::int64_t>(rect.y);
    return image.derive(static_cast<int>(rect.width), static_cast<int>(rect.height),
                        [=](int x, int y) { return image.at(left + x, top + y); });
}

Image flipped(const Image& image, Flip direction) {
    return image.derive([=](int x, int y) {
        return direction == Flip::horizontal ? image.at(image.width() - 1 - x, y)
                                             : image.at(x, image.height() - 1 - y);
    });
}

Image turned_clockwise(const Image& image) {
    return image.derive(image.height(), image.width(),
                        [=](int x, int y) { return image.at(y, image.height() - 1 - x); });
}

}  // namespace clkit::reference

// Images in double precision on the host, which filters are compared with.
#pragma once

#include <clkit/image/border.hpp>
#include <clkit/image/image_buffer.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

namespace test {

inline constexpr std::array borders{clkit::Border::clamp, clkit::Border::mirror, clkit::Border::wrap,
                                    clkit::Border::zero};

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();

using Color = std::array<double, 4>;

Color operator+(const Color& a, const Color& b);
Color operator*(double factor, const Color& color);

class HostImage {
public:
    HostImage(int width, int height, const std::function<Color(int x, int y)>& color_at);

    /// Premultiplied pixels whose values a float holds exactly.
    static HostImage random(int width, int height, unsigned seed = 1);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] Color at(std::int64_t x, std::int64_t y, clkit::Border border = clkit::Border::clamp) const;
    [[nodiscard]] clkit::ImageBuffer upload(const clkit::Context& context) const;

private:
    int width_;
    int height_;
    std::vector<Color> colors_;
};

/// Infinite if the sizes differ or a pixel is NaN.
double max_error(const clkit::ImageBuffer& actual, const HostImage& expected);

/// Weights run from left to right and from top to bottom.
HostImage filter_separably(const HostImage& image, const std::vector<double>& along_x,
                           const std::vector<double>& along_y, clkit::Border border);

HostImage gaussian_blur(const HostImage& image, double sigma, clkit::Border border);

}  // namespace test

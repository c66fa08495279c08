// How the samples of an RGB or gray colour space relate to an image's linear light.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

namespace clkit::detail {

/// From a sample to light. Both run from 0 to 1.
using Curve = std::function<double(double)>;

using Vector3 = std::array<double, 3>;
/// Row by row.
using Matrix3 = std::array<Vector3, 3>;

/// A sample goes through these steps in order. The default leaves everything to its SampleFormat.
struct ColorEncoding {
    /// One for all channels, or one for each. They replace the format's curve, and only integers can have
    /// any.
    std::vector<Curve> curves;
    /// To sRGB's primaries. None if it has those.
    std::optional<Matrix3> matrix;
    /// Brings reference white to 1, where the samples reach higher.
    double gain = 1;
    /// HLG raises luminance to this power.
    double system_gamma = 1;
};

double srgb_to_linear(double value);

Vector3 transformed(const Matrix3& matrix, const Vector3& vector);
Matrix3 product(const Matrix3& left, const Matrix3& right);
/// Not finite if there is none.
Matrix3 inverse(const Matrix3& matrix);

constexpr Matrix3 diagonal(const Vector3& entries) {
    return {{{entries[0], 0, 0}, {0, entries[1], 0}, {0, 0, entries[2]}}};
}

constexpr Matrix3 transposed(const Matrix3& m) {
    return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

inline constexpr Matrix3 identity_matrix = diagonal({1, 1, 1});

}  // namespace clkit::detail

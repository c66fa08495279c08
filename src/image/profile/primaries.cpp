#include "image/profile/primaries.hpp"

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

/// From XYZ to the cone responses in which ICC profiles adapt to another white.
constexpr Matrix3 bradford{{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
constexpr Vector3 icc_white{0.9642, 1, 0.8249};

/// What rounding, and the different values that people take for D50 and D65, do to an entry of a matrix.
constexpr double profile_rounding = 0.003;

Vector3 with_z(const Chromaticity& color) {
    return {color.x, color.y, 1 - color.x - color.y};
}

Vector3 white_point(const Chromaticity& white) {
    return {white.x / white.y, 1, (1 - white.x - white.y) / white.y};
}

Chromaticity chromaticity_of(const Vector3& xyz) {
    const double sum = xyz[0] + xyz[1] + xyz[2];
    return {xyz[0] / sum, xyz[1] / sum};
}

Matrix3 rgb_to_xyz(const Primaries& primaries) {
    const Matrix3 unscaled =
        transposed({with_z(primaries.red), with_z(primaries.green), with_z(primaries.blue)});
    return product(unscaled, diagonal(transformed(inverse(unscaled), white_point(primaries.white))));
}

Matrix3 adaptation(const Vector3& from, const Vector3& to) {
    const Matrix3 gains =
        product(diagonal(transformed(bradford, to)), inverse(diagonal(transformed(bradford, from))));
    return product(inverse(bradford), product(gains, bradford));
}

Matrix3 srgb_colorants() {
    return product(adaptation(white_point(d65), icc_white), rgb_to_xyz(srgb_primaries));
}

Matrix3 tint_of(const Matrix3& matrix) {
    return diagonal(transformed(matrix, {1, 1, 1}));
}

bool is_near_identity(const Matrix3& matrix) {
    return std::ranges::equal(matrix, identity_matrix, [](const Vector3& row, const Vector3& expected) {
        return std::ranges::equal(row, expected,
                                  [](double a, double b) { return std::abs(a - b) <= profile_rounding; });
    });
}

}  // namespace

Matrix3 matrix_for(const Primaries& primaries) {
    Matrix3 to_xyz = rgb_to_xyz(primaries);
    if (!is_near_identity(to_xyz)) {
        to_xyz = product(adaptation(white_point(primaries.white), white_point(d65)), to_xyz);
    }
    return product(inverse(rgb_to_xyz(srgb_primaries)), to_xyz);
}

Primaries primaries_for(const Matrix3& matrix) {
    const auto [red, green, blue] = transposed(product(rgb_to_xyz(srgb_primaries), matrix));
    return {chromaticity_of(red), chromaticity_of(green), chromaticity_of(blue), d65};
}

Matrix3 matrix_for_colorants(const Matrix3& colorants) {
    const Matrix3 matrix = product(inverse(srgb_colorants()), colorants);
    // A profile's rounding must not tint gray.
    return keeps_gray(matrix) ? product(inverse(tint_of(matrix)), matrix) : matrix;
}

bool keeps_gray(const Matrix3& matrix) {
    return is_near_identity(tint_of(matrix));
}

bool is_usable(const Matrix3& matrix) {
    constexpr double largest_entry = 100;
    const auto is_moderate = [](const Vector3& row) {
        return std::ranges::all_of(row, [](double entry) { return std::abs(entry) < largest_entry; });
    };
    return std::ranges::all_of(matrix, is_moderate) && std::ranges::all_of(inverse(matrix), is_moderate);
}

bool has_srgb_primaries(const Matrix3& matrix) {
    return is_near_identity(matrix);
}

}  // namespace clkit::detail

#include "image/common/color_encoding.hpp"

#include <cmath>

namespace clkit::detail {
namespace {

double dot_product(const Vector3& a, const Vector3& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector3 cross_product(const Vector3& a, const Vector3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace

double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

Vector3 transformed(const Matrix3& matrix, const Vector3& vector) {
    return {dot_product(matrix[0], vector), dot_product(matrix[1], vector), dot_product(matrix[2], vector)};
}

Matrix3 product(const Matrix3& left, const Matrix3& right) {
    const Matrix3 columns = transposed(right);
    return {transformed(columns, left[0]), transformed(columns, left[1]), transformed(columns, left[2])};
}

Matrix3 inverse(const Matrix3& matrix) {
    const Matrix3 cofactors{cross_product(matrix[1], matrix[2]), cross_product(matrix[2], matrix[0]),
                            cross_product(matrix[0], matrix[1])};
    const double scale = 1 / dot_product(matrix[0], cofactors[0]);
    return product(diagonal({scale, scale, scale}), transposed(cofactors));
}

}  // namespace clkit::detail

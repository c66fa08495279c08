// The float formats of the atomics, worked out on the host from their definitions.
#pragma once

#include <clkit/core/backends.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace test {

/// An IEEE format whose numbers are held as doubles, which is exact.
template <class BitsType, int mantissa_bits>
struct Format {
    using Bits = BitsType;
    static constexpr int sign_bit = 8 * sizeof(Bits) - 1;
    static constexpr int bias = (1 << (sign_bit - mantissa_bits - 1)) - 1;
    static constexpr std::uint64_t sign = std::uint64_t{1} << sign_bit;
    static constexpr std::uint64_t unit = std::uint64_t{1} << mantissa_bits;
    static constexpr std::uint64_t infinity = sign - unit;
    static constexpr std::uint64_t quiet_nan = infinity + unit / 2;

    static double decode(std::uint64_t bits) {
        const std::uint64_t size = bits & (sign - 1);
        const auto exponent = static_cast<int>(size / unit);
        const double magnitude =
            size > infinity    ? std::numeric_limits<double>::quiet_NaN()
            : size == infinity ? std::numeric_limits<double>::infinity()
                               : std::ldexp(static_cast<double>(size % unit + (exponent > 0 ? unit : 0)),
                                            std::max(exponent, 1) - bias - mantissa_bits);
        return (bits & sign) != 0 ? -magnitude : magnitude;
    }

    /// Rounds to nearest even.
    static Bits encode(double number) {
        std::uint64_t size = std::isnan(number) ? quiet_nan : infinity;
        if (std::isfinite(number)) {
            const int exponent = std::max(std::ilogb(number), 1 - bias);
            const double steps = std::nearbyint(std::ldexp(std::abs(number), mantissa_bits - exponent));
            size = std::min(
                static_cast<std::uint64_t>(exponent + bias - 1) * unit + static_cast<std::uint64_t>(steps),
                infinity);
        }
        return static_cast<Bits>(size | (std::signbit(number) ? sign : 0));
    }

    static bool is_subnormal(std::uint64_t bits) {
        return (bits & (sign - 1)) != 0 && (bits & infinity) == 0;
    }
};

using Half = Format<std::uint16_t, 10>;
using Single = Format<std::uint32_t, 23>;
using Double = Format<std::uint64_t, 52>;

/// A type of the atomics: `lanes` numbers that travel as one `Word`.
template <clkit::AtomicType atomic_type, class LaneFormat, class WordType>
struct Cell : LaneFormat {
    using Word = WordType;
    static constexpr clkit::AtomicType type = atomic_type;
    static constexpr std::size_t lanes = std::numeric_limits<Word>::digits / (LaneFormat::sign_bit + 1);
};

struct F32 : Cell<clkit::AtomicType::f32, Single, std::uint32_t> {};
struct F64 : Cell<clkit::AtomicType::f64, Double, std::uint64_t> {};
struct F16x2 : Cell<clkit::AtomicType::f16x2, Half, std::uint32_t> {};
struct F16x4 : Cell<clkit::AtomicType::f16x4, Half, std::uint64_t> {};

/// Before rounding. min and max skip NaN, and put -0 below +0.
inline double combine(clkit::AtomicOperation operation, double cell, double value) {
    if (operation == clkit::AtomicOperation::add) {
        return cell + value;
    }
    if (std::isnan(cell) || std::isnan(value)) {
        return std::isnan(value) ? cell : value;
    }
    const bool is_less = value < cell || (value == cell && std::signbit(value));
    return is_less == (operation == clkit::AtomicOperation::min) ? value : cell;
}

}  // namespace test

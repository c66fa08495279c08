#include "core/launch/number_conversion.hpp"

#include "core/support/text.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace clkit::detail {
namespace {

template <class T>
ScalarBytes scalar_bytes_of(T value) noexcept {
    ScalarBytes result;
    std::memcpy(result.bytes.data(), &value, sizeof value);
    return result;
}

template <std::integral Target, class Source>
std::optional<ScalarBytes> to_integer(Source value) noexcept {
    bool exact = false;
    if constexpr (std::integral<Source>) {
        exact = std::in_range<Target>(value);
    } else {
        // Both bounds are powers of two or zero, which a double holds exactly. The largest value is not.
        using Limits = std::numeric_limits<Target>;
        exact = std::trunc(value) == value && value >= static_cast<double>(Limits::min()) &&
                value < std::ldexp(1.0, Limits::digits);
    }
    return exact ? std::optional{scalar_bytes_of(static_cast<Target>(value))} : std::nullopt;
}

template <class Source>
std::optional<ScalarBytes> unless_overflowed(Source value, float rounded, const ScalarBytes& bytes) noexcept {
    return std::isinf(rounded) && !std::isinf(static_cast<double>(value)) ? std::nullopt
                                                                          : std::optional{bytes};
}

template <class Source>
std::optional<ScalarBytes> convert_value(Source value, Scalar target) noexcept {
    switch (target) {
        case Scalar::i8: return to_integer<std::int8_t>(value);
        case Scalar::i16: return to_integer<std::int16_t>(value);
        case Scalar::i32: return to_integer<std::int32_t>(value);
        case Scalar::i64: return to_integer<std::int64_t>(value);
        case Scalar::u8: return to_integer<std::uint8_t>(value);
        case Scalar::u16: return to_integer<std::uint16_t>(value);
        case Scalar::u32: return to_integer<std::uint32_t>(value);
        case Scalar::u64: return to_integer<std::uint64_t>(value);
        case Scalar::f16: {
            const cl_half half = cl_half_from_double(static_cast<double>(value), CL_HALF_RTE);
            return unless_overflowed(value, cl_half_to_float(half), scalar_bytes_of(half));
        }
        case Scalar::f32: {
            const auto single = static_cast<float>(value);
            return unless_overflowed(value, single, scalar_bytes_of(single));
        }
        case Scalar::f64: return scalar_bytes_of(static_cast<double>(value));
        default: return std::nullopt;
    }
}

}  // namespace

std::optional<ScalarBytes> convert(const Number& number, Scalar target) noexcept {
    if (const auto* real = std::get_if<double>(&number)) {
        return convert_value(*real, target);
    }
    if (const auto* integer = std::get_if<std::int64_t>(&number)) {
        return convert_value(*integer, target);
    }
    return convert_value(*std::get_if<std::uint64_t>(&number), target);
}

std::string to_text(const Number& number) {
    return std::visit([](auto value) { return fmt::to_string(value); }, number);
}

}  // namespace clkit::detail

#include "image/common/code_tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clkit::detail {
namespace {

/// In steps between guesses.
constexpr double sqrt_allowance = 0.125;

void append_limits(std::vector<float>& limits, const Curve& curve, unsigned max_code) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    // Black stays code 0 even where a profile's curve starts flat, and the limits never fall.
    float limit = std::numeric_limits<float>::min();
    for (unsigned code = 0; code < max_code; ++code) {
        const double exact = curve((code + 0.5) / max_code);
        const auto rounded = static_cast<float>(exact);
        limit = std::max(limit, rounded < exact ? std::nextafter(rounded, infinity) : rounded);
        limits.push_back(limit);
    }
    limits.push_back(infinity);
}

void append_guesses(CodeSearch& search, std::span<const float> limits) {
    const std::size_t steps = guesses_per_code * (limits.size() - 1);
    const auto advance = [&](std::uint16_t& code, double step) {
        const double root = std::max(step, 0.0) / static_cast<double>(steps);
        while (root * root >= limits[code]) {
            ++code;
        }
    };
    std::uint16_t lowest = 0;
    std::uint16_t highest = 0;
    for (std::size_t step = 0; step <= steps; ++step) {
        advance(lowest, static_cast<double>(step) - sqrt_allowance);
        advance(highest, static_cast<double>(step + 1) + sqrt_allowance);
        search.guesses.push_back(lowest);
        search.shortfall = std::max(search.shortfall, static_cast<unsigned>(highest - lowest));
    }
}

}  // namespace

std::vector<float> code_values(std::span<const Curve> curves, unsigned max_code) {
    std::vector<float> values;
    values.reserve(curves.size() * (max_code + 1));
    for (const Curve& curve : curves) {
        for (unsigned code = 0; code <= max_code; ++code) {
            values.push_back(static_cast<float>(curve(static_cast<double>(code) / max_code)));
        }
    }
    return values;
}

CodeSearch code_search(std::span<const Curve> curves, unsigned max_code) {
    CodeSearch search;
    for (const Curve& curve : curves) {
        append_limits(search.limits, curve, max_code);
        append_guesses(search, std::span{search.limits}.last(max_code + 1));
    }
    return search;
}

}  // namespace clkit::detail

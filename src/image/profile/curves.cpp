#include "image/profile/curves.hpp"

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

constexpr int probe_steps = 255;
constexpr double probe_step = 1.0 / probe_steps;

template <class Condition>
bool holds_throughout(std::span<const Curve> curves, const Condition& condition) {
    return std::ranges::all_of(curves, [&](const Curve& curve) {
        for (int step = 0; step <= probe_steps; ++step) {
            if (const double value = step * probe_step; !condition(value, curve(value))) {
                return false;
            }
        }
        return true;
    });
}

}  // namespace

Curve power_curve(double gamma) {
    return [=](double value) { return std::pow(value, gamma); };
}

double gamma_of(const Curve& curve) {
    return -std::log2(curve(0.5));
}

bool are_same(std::span<const Curve> curves, const Curve& other) {
    constexpr double rounding = 3e-5;
    return holds_throughout(
        curves, [&](double value, double light) { return std::abs(light - other(value)) <= rounding; });
}

bool are_nearly_srgb(std::span<const Curve> curves) {
    return holds_throughout(curves, [](double value, double light) {
        return light >= srgb_to_linear(value - probe_step) && light <= srgb_to_linear(value + probe_step);
    });
}

bool is_rising(const Curve& curve) {
    return curve(1) > curve(0) &&
           holds_throughout({&curve, 1}, [](double /*value*/, double light) { return std::isfinite(light); });
}

}  // namespace clkit::detail

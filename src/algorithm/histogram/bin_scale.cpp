#include "algorithm/histogram/bin_scale.hpp"

#include "core/driver/device_facts.hpp"
#include "core/support/internals.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clkit::detail {
namespace {

/// An estimate rounds five times at most, here and in the kernel, each time by half an epsilon.
constexpr double margin_in_epsilons = 3;

/// Whether `Real` holds every whole multiple of the ends' last digit up to `largest`.
template <class Real>
bool has_digits_for(double largest, double low, double high) {
    const double unit = std::ldexp(1.0, std::ilogb(largest) + 1 - std::numeric_limits<Real>::digits);
    return std::fmod(low, unit) == 0 && std::fmod(high, unit) == 0;
}

template <class Real>
bool has_exact_fma(const Device& device) {
    constexpr cl_device_fp_config needed = CL_FP_FMA | CL_FP_DENORM;
    // OpenCL requires both for doubles.
    return std::same_as<Real, double> || (Internals::facts(device).float_config & needed) == needed;
}

}  // namespace

template <std::floating_point Real>
BinScale bin_scale(const Device& device, Real low, Real high, std::size_t bins) {
    using Limits = std::numeric_limits<Real>;
    constexpr double epsilon = Limits::epsilon();
    constexpr double margin = margin_in_epsilons * epsilon;
    constexpr double headroom = 1 / (epsilon * epsilon);
    const auto count = static_cast<double>(bins);
    const double width = double{high} - low;
    const double magnitude = std::max(std::abs(low), std::abs(high));
    const double step_in_bins = magnitude / width * epsilon * count;
    const double slack = step_in_bins <= 1 ? step_in_bins : 0;

    if (width < count * Limits::min() * headroom || width > Limits::max() / headroom) {
        // Products would overflow or be subnormal, so every bin is searched.
        return {.method = BinMethod::estimate,
                .low = low,
                .high = high,
                .least_per_unit = 0,
                .most_per_unit = Limits::infinity(),
                .slack = slack};
    }
    if (low == 0 && std::ldexp(count, std::ilogb(width / count)) == width) {
        return approximate_bin_scale(low, high, bins);
    }
    const bool has_one_edge_near = bins > 1 && 2 * margin * count + step_in_bins < 1;
    const bool suits_fma = has_exact_fma<Real>(device) && has_one_edge_near &&
                           has_digits_for<Real>(count * std::max(magnitude, width), low, high);
    return {.method = suits_fma ? BinMethod::fma : BinMethod::estimate,
            .low = low,
            .high = high,
            .least_per_unit = count / width * (1 - margin),
            .most_per_unit = count / width * (1 + margin),
            .slack = slack};
}

template BinScale bin_scale(const Device&, float, float, std::size_t);
template BinScale bin_scale(const Device&, double, double, std::size_t);

BinScale approximate_bin_scale(double low, double high, std::size_t bins) {
    const double per_unit = static_cast<double>(bins) / (high - low);
    return {.method = BinMethod::product,
            .low = low,
            .high = high,
            .least_per_unit = per_unit,
            .most_per_unit = per_unit};
}

}  // namespace clkit::detail

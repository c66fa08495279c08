// The bins of a histogram in exact arithmetic, and samples around their edges.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace test {

/// A sum of multiples of doubles, in a fixed point that spans all of them.
class ExactSum {
public:
    void add(double number, std::int64_t times) {
        int exponent = 0;
        double rest = std::frexp(number, &exponent);
        const int top = exponent - lowest_exponent;
        rest = std::ldexp(rest, top % digit_bits);
        for (int digit = top / digit_bits; rest != 0; --digit) {
            const double whole = std::trunc(rest);
            digits_.at(digit) += static_cast<std::int64_t>(whole) * times;
            rest = std::ldexp(rest - whole, digit_bits);
        }
    }

    [[nodiscard]] bool is_negative() const {
        std::int64_t carry = 0;
        for (const std::int64_t digit : digits_) {
            carry = (carry + digit) >> digit_bits;
        }
        return carry < 0;
    }

private:
    static constexpr int digit_bits = 32;
    static constexpr int lowest_exponent = -1074;
    std::array<std::int64_t, 66> digits_{};
};

template <class Real>
struct EqualBins {
    Real low;
    Real high;
    std::int64_t count;

    /// The number of inner edges that `sample` reaches, which is finite.
    [[nodiscard]] std::size_t bin_of(Real sample) const {
        std::int64_t reached = 0;
        for (std::int64_t step = std::int64_t{1} << 24; step > 0; step /= 2) {
            if (const std::int64_t edge = reached + step; edge < count && reaches(sample, edge)) {
                reached = edge;
            }
        }
        return static_cast<std::size_t>(reached);
    }

    /// Whether the sample is not below the edge, or the edge rounds to it.
    [[nodiscard]] bool reaches(Real sample, std::int64_t edge) const {
        using Limits = std::numeric_limits<Real>;
        const auto distance = [&](std::int64_t times) {
            ExactSum sum;
            sum.add(sample, times * count);
            sum.add(low, times * (edge - count));
            sum.add(high, times * -edge);
            return sum;
        };
        if (std::max(-low, high) * Limits::epsilon() > (double{high} - low) / static_cast<double>(count)) {
            return !distance(1).is_negative();
        }
        ExactSum twice_the_gap = distance(-2);
        twice_the_gap.add(std::nextafter(std::abs(sample), Limits::infinity()) - std::abs(sample), -count);
        return twice_the_gap.is_negative();
    }

    /// The five numbers nearest to 0, to both ends, and to each of up to `most_edges` edges.
    [[nodiscard]] std::vector<Real> samples_at_edges(std::int64_t most_edges) const {
        constexpr Real largest = std::numeric_limits<Real>::max();
        std::vector<Real> samples{0, low, high};
        for (std::int64_t edge = 1; edge < count; edge += count / most_edges + 1) {
            const long double share = static_cast<long double>(edge) / static_cast<long double>(count);
            samples.push_back(static_cast<Real>(low * (1 - share) + high * share));
        }
        for (const Real centre : std::vector<Real>{samples}) {
            for (const Real towards : {-largest, largest}) {
                const Real neighbour = std::nextafter(centre, towards);
                samples.insert(samples.end(), {neighbour, std::nextafter(neighbour, towards)});
            }
        }
        return samples;
    }
};

/// Ranges with few and many digits, at the limits of the type, and with bins narrower than its steps.
template <class Real>
std::vector<EqualBins<Real>> awkward_bins() {
    using Limits = std::numeric_limits<Real>;
    const auto tenth = static_cast<Real>(0.1);
    return {{0, 82, 2},
            {0, 82, 1},
            {0, 1, 10},
            {0, 3, 48},
            {-7, 7, 98},
            {0, 255, 255},
            {0, 1, 65535},
            {tenth, 7 * tenth, 6},
            {-tenth, tenth, 1000},
            {-1000 * tenth, -tenth, 999},
            {Limits::min(), 3, 30},
            {-Limits::denorm_min(), 3, 30},
            {1, 1 + 5 * Limits::epsilon(), 77},
            {1, 1 + 100 * Limits::epsilon(), 40},
            {-Limits::max() / 2, Limits::max() / 2, 6},
            {-4 * Limits::min(), 4 * Limits::min(), 24}};
}

}  // namespace test

// What kernels/algorithm/histogram/bins.cl needs to find a sample's bin exactly.
#pragma once

#include <clkit/core/build_options.hpp>
#include <clkit/core/device.hpp>

#include <climits>
#include <concepts>
#include <cstddef>

namespace clkit::detail {

/// Each is slower than the one before, and serves more ranges.
enum class BinMethod {
    /// One product gives the bin. It is exact where the range starts at 0, and a bin's width is a power of
    /// two.
    product,
    /// One fused multiply-add compares the sample with the nearest edge. The range's ends must have so few
    /// digits that each edge times the number of bins is exact.
    fma,
    /// Two products bound the bin, and a binary search in integers decides where they differ.
    estimate,
};

struct BinScale {
    BinMethod method = BinMethod::product;
    double low = 0;
    double high = 0;
    /// The bins for each unit, so far below and above the true number that a product with them is too.
    double least_per_unit = 0;
    double most_per_unit = 0;
    /// A bound in bins on how far an edge moves when it is rounded to the samples' type. It is 0 if edges are
    /// not rounded, because the bins are so narrow that several would coincide.
    double slack = 0;
};

/// `low` is below `high` and both are finite. There are at most 2^24 bins.
template <std::floating_point Real>
BinScale bin_scale(const Device& device, Real low, Real high, std::size_t bins);

/// With this, a sample within rounding of an edge may land on either side.
BinScale approximate_bin_scale(double low, double high, std::size_t bins);

/// `others`, which are BuildOptions or Defines, and the defines of bins.cl.
template <class Options>
Options bin_options(BinMethod method, bool in_doubles, Options others) {
    others.define("BIN_METHOD", static_cast<int>(method))
        .define("REAL", in_doubles ? "double" : "float")
        .define("REAL_BITS", static_cast<int>(CHAR_BIT * (in_doubles ? sizeof(double) : sizeof(float))));
    return others;
}

}  // namespace clkit::detail

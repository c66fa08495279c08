// Measurements of an image. They take in the straight values that are visible and finite.
#pragma once

#include <clkit/image/statistics.hpp>

#include "reference/image.hpp"

namespace clkit::reference {

/// In ascending order.
std::vector<double> sorted_values(const Image& image, std::size_t channel);

/// A colour counts as much as its alpha. The channel must have a value.
Statistics statistics_of(const Image& image, std::size_t channel);

Histogram histogram_of(const Image& image, const HistogramOptions& options = {});

}  // namespace clkit::reference

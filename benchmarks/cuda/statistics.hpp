// Measuring an image in one pass. Each function waits, and returns its result to the host.
#pragma once

#include "cuda/image.hpp"

#include <cstdint>

namespace bench::cuda {

struct Summary {
    clkit::Pixel least;
    clkit::Pixel greatest;
    clkit::Pixel sum;
    clkit::Pixel sum_of_squares;
};

/// Keeps the memory that the kernels need.
class Meter {
public:
    /// `bins` is for each channel, and at most 1024.
    Meter(Image image, int bins);

    [[nodiscard]] Summary summary() const;
    /// One channel's bins after another's. Values outside the range count in the first or last bin.
    [[nodiscard]] std::vector<std::uint32_t> histogram(float low, float high) const;

private:
    Image image_;
    Array<Summary> partial_summaries_;
    Array<Summary> summary_{1};
    Array<std::uint32_t> counts_;
};

}  // namespace bench::cuda

// The checks that the measuring functions share with the steps of their names. Each throws an ArgumentError.
#pragma once

#include <clkit/image/statistics.hpp>

namespace clkit::detail {

void check_options(const HistogramOptions& options);
void check_options(const AutoLevelsOptions& options);

}  // namespace clkit::detail

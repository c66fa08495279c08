// How two runs of device memory lie to each other, also when they came through different handles.
#pragma once

#include <clkit/detail/region.hpp>

namespace clkit::detail {

bool overlap(const Region& a, const Region& b) noexcept;
bool same_bytes(const Region& a, const Region& b) noexcept;

}  // namespace clkit::detail

// How two runs of device memory lie to each other, also when they came through different handles.
#pragma once

#include <clkit/detail/region.hpp>

namespace clkit::detail {

/// An application's sub-buffer counts as a part of its whole buffer.
bool share_buffer(const Region& a, const Region& b) noexcept;
/// Region::handle() for that whole buffer.
cl_mem whole_buffer(const Region& region, Use use);
std::size_t start_in_buffer(const Region& region) noexcept;

bool overlap(const Region& a, const Region& b) noexcept;
bool same_bytes(const Region& a, const Region& b) noexcept;

}  // namespace clkit::detail

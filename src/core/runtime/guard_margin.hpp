// The room that the checked mode leaves around memory.
#pragma once

#include <clkit/core/device.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace clkit::detail {

/// On each side, this much is watched. It is a multiple of every alignment.
constexpr std::size_t guard_zone_bytes = std::size_t{16} << 10;

/// For each side of `bytes`. It is more than the zone, so that a long run of wrong writes does no harm.
inline std::size_t guard_margin(const Device& device, std::size_t bytes) {
    constexpr std::size_t max_margin = std::size_t{4} << 20;
    const std::uint64_t limit = device.limits().max_allocation_bytes;
    const std::uint64_t room = limit > bytes ? (limit - bytes) / 2 : 0;
    const auto margin = static_cast<std::size_t>(std::min<std::uint64_t>({bytes, max_margin, room}));
    return std::max<std::size_t>(margin / guard_zone_bytes, 1) * guard_zone_bytes;
}

}  // namespace clkit::detail

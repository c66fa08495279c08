// Large transfers between pageable host memory and a device with its own. Drivers copy those through a small
// pinned buffer on one thread. Several threads, each with a larger one, keep the bus busy.
#pragma once

#include <clkit/detail/region.hpp>

#include "core/driver/cl_api.hpp"

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>

namespace clkit::detail {

/// The host memory that is known to be pinned: the live mappings of buffers with Placement::host.
class PinnedRanges {
public:
    void add(const void* start, std::size_t bytes);
    void remove(const void* start);
    [[nodiscard]] bool contains(const void* address) const;

private:
    mutable std::mutex mutex_;
    std::multimap<const std::byte*, std::size_t> sizes_;
};

class Staging {
public:
    [[nodiscard]] static bool pays_for(const Region& region, const void* host_memory);

    /// Both wait.
    void write(const Region& destination, const std::byte* source);
    void read(const Region& source, std::byte* destination);

    void clear();

private:
    /// Moves the bytes at `offset` of the transfer through `slot`.
    using Move = std::function<void(std::size_t offset, std::span<std::byte> slot)>;

    void for_each_chunk(const Region& region, const Move& move);

    std::mutex mutex_;
    std::shared_ptr<std::byte> slots_;
};

}  // namespace clkit::detail

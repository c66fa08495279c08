// Memory through which the groups of one launch talk, and which needs no launch to prepare it.
#pragma once

#include <clkit/detail/region.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>

namespace clkit::detail {

/// Words of 64 bits, none of which has `stamp` in its upper half. A launch marks what it writes with the
/// stamp. The first word starts as 0, and each launch leaves it so.
struct StampedWords {
    Region memory;
    std::uint32_t stamp;
};

class StampedWorkspace {
public:
    /// At least `count` words, for one launch.
    [[nodiscard]] StampedWords take(const Context& context, std::size_t count);
    void release();

private:
    std::mutex mutex_;
    std::shared_ptr<Memory> memory_;
    std::size_t bytes_ = 0;
    std::uint32_t last_stamp_ = 0;
};

/// Of the context's queue.
StampedWorkspace& stamped_workspace(const Context& context) noexcept;

}  // namespace clkit::detail

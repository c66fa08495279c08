// The device memory that one queue has finished with, kept for its next allocations. A block comes back while
// commands may still use it, and the queue's order keeps the next user's commands behind those.
#pragma once

#include <clkit/core/buffer_options.hpp>
#include <clkit/core/device.hpp>

#include "core/driver/cl_api.hpp"
#include "core/runtime/backlog.hpp"

#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>

namespace clkit::detail {

enum class Purpose {
    buffer,   ///< Its size is exact, because the application can ask the driver for it.
    scratch,  ///< A larger block will do.
    image,    ///< An RGBA float image.
};

struct BlockSpec {
    Purpose purpose = Purpose::buffer;
    std::size_t bytes = 0;
    Access access = Access::read_write;
    std::size_t image_width = 0;  ///< 0 for a buffer.
};

struct Block {
    cl::Memory memory;
    BlockSpec spec;
};

class MemoryPool {
public:
    /// `backlog` is told of the blocks that are released.
    MemoryPool(const Device& device, Backlog& backlog);

    /// An idle block that fits, which is in use from now on.
    std::optional<Block> take(const BlockSpec& wanted);
    /// Counts a block that was just allocated as in use.
    void add_new(const Block& block);

    /// Keeps a block that only this queue has used, and releases the oldest ones beyond the limits.
    void give_back(Block block);
    /// For a block that was in use, and that others may still reach.
    void forget(const Block& block);

    /// Of the idle blocks that the library itself used last.
    [[nodiscard]] std::size_t scratch_bytes() const;
    /// Releases the idle blocks.
    void clear();

private:
    using Blocks = std::list<Block>;

    /// Returns the next block.
    Blocks::iterator release(Blocks::iterator block);
    void count_in_use(std::size_t bytes);
    void count_idle(const BlockSpec& spec, bool is_idle);

    Backlog& backlog_;
    /// Scratch memory does not count against this, since the next call of an algorithm needs all of it again.
    std::uint64_t max_capped_bytes_;

    mutable std::mutex mutex_;
    Blocks idle_;  ///< The oldest first.
    std::size_t idle_bytes_ = 0;
    std::size_t capped_bytes_ = 0;
    std::size_t used_bytes_ = 0;
    std::size_t peak_used_bytes_ = 0;
};

}  // namespace clkit::detail

#include "core/runtime/memory_pool.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// The pool keeps no more than was once in use at the same time, or this much if that is less.
constexpr std::size_t always_kept_bytes = std::size_t{32} << 20;
/// Keeps the search short.
constexpr std::size_t max_idle_blocks = 256;

/// The pool takes at most one part in so many of the device's memory, and less of what the host needs too.
constexpr std::uint64_t own_memory_parts = 8;
constexpr std::uint64_t unified_memory_parts = 16;

bool is_capped(const BlockSpec& spec) {
    return spec.purpose != Purpose::scratch;
}

bool can_serve(const BlockSpec& idle, const BlockSpec& wanted) {
    const bool may_be_larger = idle.purpose == Purpose::scratch && wanted.purpose == Purpose::scratch;
    return idle.access == wanted.access && idle.image_width == wanted.image_width &&
           (may_be_larger ? idle.bytes >= wanted.bytes : idle.bytes == wanted.bytes);
}

}  // namespace

MemoryPool::MemoryPool(const Device& device, Backlog& backlog)
    : backlog_{backlog},
      max_capped_bytes_{device.limits().global_memory_bytes /
                        (device.features().unified_memory ? unified_memory_parts : own_memory_parts)} {}

std::optional<Block> MemoryPool::take(const BlockSpec& wanted) {
    const std::lock_guard lock{mutex_};
    // The smallest wastes least, and among those the newest is likeliest to be in a cache.
    auto best = idle_.end();
    for (auto at = idle_.begin(); at != idle_.end(); ++at) {
        if (can_serve(at->spec, wanted) && (best == idle_.end() || at->spec.bytes <= best->spec.bytes)) {
            best = at;
        }
    }
    if (best == idle_.end()) {
        // All idle scratch blocks are too small then, and the new one will do their work.
        for (auto at = idle_.begin(); wanted.purpose == Purpose::scratch && at != idle_.end();) {
            at = at->spec.purpose == Purpose::scratch ? release(at) : std::next(at);
        }
        return std::nullopt;
    }
    Block block = std::move(*best);
    idle_.erase(best);
    count_idle(block.spec, false);
    count_in_use(block.spec.bytes);
    block.spec.purpose = wanted.purpose;
    return block;
}

void MemoryPool::add_new(const Block& block) {
    const std::lock_guard lock{mutex_};
    count_in_use(block.spec.bytes);
}

void MemoryPool::give_back(Block block) {
    const std::lock_guard lock{mutex_};
    used_bytes_ -= block.spec.bytes;
    if (is_capped(block.spec) && block.spec.bytes > max_capped_bytes_) {
        return backlog_.add_released(block.spec.bytes);
    }
    count_idle(block.spec, true);
    idle_.push_back(std::move(block));
    for (auto at = idle_.begin(); capped_bytes_ > max_capped_bytes_;) {
        at = is_capped(at->spec) ? release(at) : std::next(at);
    }
    while (idle_bytes_ > std::max(peak_used_bytes_, always_kept_bytes) || idle_.size() > max_idle_blocks) {
        release(idle_.begin());
    }
}

void MemoryPool::forget(const Block& block) {
    const std::lock_guard lock{mutex_};
    used_bytes_ -= block.spec.bytes;
}

std::size_t MemoryPool::scratch_bytes() const {
    const std::lock_guard lock{mutex_};
    std::size_t total = 0;
    for (const Block& block : idle_) {
        total += block.spec.purpose != Purpose::buffer ? block.spec.bytes : 0;
    }
    return total;
}

void MemoryPool::clear() {
    const std::lock_guard lock{mutex_};
    while (!idle_.empty()) {
        release(idle_.begin());
    }
    peak_used_bytes_ = used_bytes_;
}

MemoryPool::Blocks::iterator MemoryPool::release(Blocks::iterator block) {
    count_idle(block->spec, false);
    backlog_.add_released(block->spec.bytes);
    return idle_.erase(block);
}

void MemoryPool::count_in_use(std::size_t bytes) {
    used_bytes_ += bytes;
    peak_used_bytes_ = std::max(peak_used_bytes_, used_bytes_);
}

void MemoryPool::count_idle(const BlockSpec& spec, bool is_idle) {
    const auto count = [&](std::size_t& total) { total = is_idle ? total + spec.bytes : total - spec.bytes; };
    count(idle_bytes_);
    if (is_capped(spec)) {
        count(capped_bytes_);
    }
}

}  // namespace clkit::detail

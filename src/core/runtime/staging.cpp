#include "core/runtime/staging.hpp"

#include "core/driver/status.hpp"
#include "core/runtime/allocation.hpp"
#include "core/runtime/context_state.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <thread>
#include <vector>

namespace clkit::detail {
namespace {

constexpr std::size_t staging_slot_bytes = std::size_t{4} << 20;
constexpr std::size_t min_staged_bytes = 4 * staging_slot_bytes;

/// At least two, so that one copies while another's chunk is on the bus.
std::size_t thread_count() {
    return std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
}

/// Holds the queue and no Context, because the Context owns the result.
std::shared_ptr<std::byte> allocate_pinned(ContextState& state, std::size_t bytes) {
    const cl::Buffer buffer{create_buffer(state, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr)(), true};
    cl_int status = CL_SUCCESS;
    void* memory = state.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes,
                                                nullptr, nullptr, &status);
    check(status, "map {} bytes of pinned memory", bytes);
    return {static_cast<std::byte*>(memory), [buffer, queue = state.queue](std::byte* mapped) {
                if (!is_forked()) {
                    queue.enqueueUnmapMemObject(buffer, mapped);
                }
            }};
}

}  // namespace

void PinnedRanges::add(const void* start, std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    sizes_.emplace(static_cast<const std::byte*>(start), bytes);
}

void PinnedRanges::remove(const void* start) {
    const std::lock_guard lock{mutex_};
    sizes_.erase(sizes_.find(static_cast<const std::byte*>(start)));
}

bool PinnedRanges::contains(const void* address) const {
    const auto* byte = static_cast<const std::byte*>(address);
    const std::lock_guard lock{mutex_};
    const auto after = sizes_.upper_bound(byte);
    return after != sizes_.begin() && std::less{}(byte, std::prev(after)->first + std::prev(after)->second);
}

bool Staging::pays_for(const Region& region, const void* host_memory) {
    require_not_forked();
    const Device& device = region.context.device();
    return region.bytes >= min_staged_bytes && !device.features().unified_memory && !device.is_remote() &&
           !state_of(region.context).pinned->contains(host_memory);
}

void Staging::write(const Region& destination, const std::byte* source) {
    for_each_chunk(destination, [&](std::size_t offset, std::span<std::byte> slot) {
        std::memcpy(slot.data(), source + offset, slot.size());
        destination.slice(offset, slot.size(), 1).write_async(slot.data(), slot.size(), 1).wait();
    });
}

void Staging::read(const Region& source, std::byte* destination) {
    for_each_chunk(source, [&](std::size_t offset, std::span<std::byte> slot) {
        source.slice(offset, slot.size(), 1).read_async(slot.data(), slot.size(), 1).wait();
        std::memcpy(destination + offset, slot.data(), slot.size());
    });
}

void Staging::for_each_chunk(const Region& region, const Move& move) {
    // One wait here, so that the threads do not all spin on earlier kernels.
    region.context.finish();
    const std::lock_guard lock{mutex_};
    if (!slots_) {
        slots_ = allocate_pinned(state_of(region.context), thread_count() * staging_slot_bytes);
    }
    std::atomic<std::size_t> next = 0;
    const auto work = [&](std::byte* slot) {
        for (std::size_t offset = next.fetch_add(staging_slot_bytes); offset < region.bytes;
             offset = next.fetch_add(staging_slot_bytes)) {
            move(offset, {slot, std::min(staging_slot_bytes, region.bytes - offset)});
        }
    };
    std::vector<std::future<void>> others;
    for (std::size_t thread = 1; thread < thread_count(); ++thread) {
        others.push_back(std::async(work, slots_.get() + thread * staging_slot_bytes));
    }
    work(slots_.get());
    for (std::future<void>& other : others) {
        other.get();
    }
}

void Staging::clear() {
    const std::lock_guard lock{mutex_};
    slots_.reset();
}

}  // namespace clkit::detail

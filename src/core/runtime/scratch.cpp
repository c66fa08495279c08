#include "core/runtime/scratch.hpp"

#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

bool is_idle(const std::shared_ptr<Memory>& block) {
    return block.use_count() == 1;
}

}  // namespace

Region ScratchPool::borrow(const Context& context, std::size_t count, std::size_t element_size) {
    const std::lock_guard lock{mutex_};
    // The blocks are kept in order of size, so the first that fits wastes least.
    const auto fitting = std::ranges::find_if(
        blocks_, [&](const auto& block) { return is_idle(block) && block->bytes() / element_size >= count; });
    if (fitting != blocks_.end()) {
        return {context, *fitting, 0, count * element_size};
    }
    // Every idle block is too small. Dropping them keeps growing inputs from piling up memory.
    std::erase_if(blocks_, is_idle);
    Region region = Region::allocate(context, count, element_size, {});
    if (region.memory) {
        blocks_.insert(std::ranges::upper_bound(blocks_, region.bytes, {}, &Memory::bytes), region.memory);
    }
    return region;
}

std::size_t ScratchPool::bytes() const {
    const std::lock_guard lock{mutex_};
    std::size_t total = 0;
    for (const auto& block : blocks_) {
        total += block->bytes();
    }
    return total;
}

void ScratchPool::clear() {
    const std::lock_guard lock{mutex_};
    blocks_.clear();
}

Region borrow_scratch(const Context& context, std::size_t count, std::size_t element_size) {
    return state_of(context).scratch.borrow(context, count, element_size);
}

void add_barrier_workspace(const Context& context) {
    if (capabilities(context).group_progress) {
        state_of(context).barrier_workspace = std::make_shared<Memory>(
            context, std::vector<std::byte>(barrier_workspace_bytes), Access::read_write);
    }
}

BufferView<std::byte> barrier_workspace(const Context& context) {
    return Internals::make<BufferView<std::byte>>(
        Region{context, state_of(context).barrier_workspace, 0, barrier_workspace_bytes});
}

}  // namespace clkit::detail

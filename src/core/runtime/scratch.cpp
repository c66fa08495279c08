#include "core/runtime/scratch.hpp"

#include "core/runtime/allocation.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"

#include <vector>

namespace clkit::detail {

Region borrow_scratch(const Context& context, std::size_t count, std::size_t element_size) {
    if (count == 0) {
        return {context, nullptr, 0, 0};
    }
    const std::size_t bytes = allocation_bytes(context, count, element_size);
    return {context, std::make_shared<Memory>(context, BlockSpec{Purpose::scratch, bytes}), 0, bytes};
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

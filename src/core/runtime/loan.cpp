#include "core/runtime/loan.hpp"

#include "core/driver/status.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace clkit::detail {
namespace {

constexpr std::size_t compared_chunk_bytes = std::size_t{4} << 20;

bool can_use_in_place(const Device& device, const std::byte* host, Access access) {
    // CPU drivers use the memory as it is, and crash on a vector load that is not aligned.
    const bool is_aligned =
        reinterpret_cast<std::uintptr_t>(host) % device.limits().slice_alignment_bytes == 0;
    // A device with its own memory keeps a copy and may store it back, which a read-only page cannot take.
    return is_aligned && (access != Access::read_only || device.features().unified_memory);
}

/// Reports nothing but its own failure: those of earlier commands are for the application's next wait.
void read_lent(const Context& context, Memory& memory, std::size_t offset, std::span<std::byte> destination) {
    const ContextState& state = state_of(context);
    cl::Event read;
    const cl_int status = clEnqueueReadBuffer(state.queue(), memory.handle(), CL_FALSE, offset,
                                              destination.size(), destination.data(), 0, nullptr, &read());
    check(status == CL_SUCCESS ? state.watch->connection().wait(read) : status,
          "bring the memory of a wrapped buffer up to date");
}

/// What the caller's views share.
struct Lender {
    Lender(const Context& owner, std::shared_ptr<Memory> lent) : context{owner}, memory{std::move(lent)} {}
    Lender(const Lender&) = delete;
    Lender& operator=(const Lender&) = delete;
    ~Lender() { memory->loan()->end(context, *memory); }

    Context context;
    std::shared_ptr<Memory> memory;
};

}  // namespace

void Loan::end(const Context& context, Memory& memory) noexcept {
    if (is_forked()) {
        return;
    }
    has_ended_ = true;
    // Reading a buffer into its own host memory is allowed once no other command uses it. A launch that saw
    // the loan alive holds the mutex that finish() begins with.
    for (const auto& queue : memory.queues()) {
        queue->watch->defer(queue->finish(), "finish the work on a wrapped buffer");
    }
    try {
        write_back(context, memory);
    } catch (const Error& error) {
        state_of(context).watch->defer(error);
    }
    memory.release_buffer();
}

void Loan::write_back(const Context& context, Memory& memory) const {
    if (is_const_ || !(may_be_written_ || memory.is_exposed())) {
        return;
    }
    const std::span host{const_cast<std::byte*>(host_.data()), host_.size()};
    if (memory.options().access != Access::read_only) {
        return read_lent(context, memory, 0, host);
    }
    // The pages may be read-only, and a mapping or a handle may have been used only to look.
    std::vector<std::byte> storage(std::min(host.size(), compared_chunk_bytes));
    for (std::size_t offset = 0; offset < host.size(); offset += storage.size()) {
        const std::span chunk = std::span{storage}.first(std::min(storage.size(), host.size() - offset));
        read_lent(context, memory, offset, chunk);
        if (std::memcmp(&host[offset], chunk.data(), chunk.size()) != 0) {
            std::memcpy(&host[offset], chunk.data(), chunk.size());
        }
    }
}

Region without_claim(Region region) {
    if (region.memory) {
        region.memory = region.memory->shared_from_this();
    }
    return region;
}

std::shared_ptr<Memory> lend(const Context& context, std::span<const std::byte> host, Access access,
                             bool is_const) {
    const cl_mem_flags flags =
        (can_use_in_place(context.device(), host.data(), access) ? CL_MEM_USE_HOST_PTR
                                                                 : CL_MEM_COPY_HOST_PTR) |
        (is_const ? CL_MEM_HOST_READ_ONLY : 0);
    const auto memory = std::make_shared<Memory>(context, host.size(), BufferOptions{.access = access}, flags,
                                                 const_cast<std::byte*>(host.data()));
    memory->set_loan(std::make_unique<Loan>(host, is_const));
    return {std::make_shared<Lender>(context, memory), memory.get()};
}

}  // namespace clkit::detail

// One allocation on the device, shared by a buffer and its views.
#pragma once

#include <clkit/core/buffer_options.hpp>
#include <clkit/core/context.hpp>

#include "core/driver/cl_api.hpp"
#include "core/runtime/image_twin.hpp"
#include "core/runtime/loan.hpp"
#include "core/runtime/memory_pool.hpp"

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace clkit::detail {

Access access_of(cl_mem_flags flags) noexcept;

class Memory : public std::enable_shared_from_this<Memory> {
public:
    /// From the queue's pool, to which it returns unless another queue or the application has seen it.
    Memory(const Context& context, const BlockSpec& spec);
    /// Allocated with `flags` and `host_pointer` as `clCreateBuffer` takes them.
    Memory(const Context& context, std::size_t bytes, const BufferOptions& options, cl_mem_flags flags,
           void* host_pointer);
    /// In the middle of a larger buffer, for the checked mode.
    Memory(const Context& context, std::size_t bytes, Access access, std::size_t margin);
    /// With a copy of `contents`.
    Memory(const Context& context, std::span<const std::byte> contents, Access access);
    /// Shares the application's buffer.
    Memory(const Context& context, cl_mem shared);
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory();

    /// For binding the memory. A command that uses it needs prepare() too.
    [[nodiscard]] cl_mem handle() noexcept {
        if (is_replaceable_) [[unlikely]] {
            keep_block();
        }
        return block_.memory();
    }

    /// Comes before each command that uses the buffer, under the same hold of the queue's command mutex.
    void prepare(const Context& queue, Use use) {
        if (twin_) [[unlikely]] {
            update_from_twin(queue, *this, use);
        }
        if (loan_ && use == Use::write) [[unlikely]] {
            loan_->note_write();
        }
    }

    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
    [[nodiscard]] const BufferOptions& options() const noexcept { return options_; }

    /// The buffer that this is part of, and where in it. Only an application's sub-buffer and memory with
    /// margins are not their own roots.
    [[nodiscard]] cl_mem root() noexcept { return parent_ != nullptr ? parent_ : handle(); }
    [[nodiscard]] std::size_t offset_in_root() const noexcept { return offset_in_parent_; }

    [[nodiscard]] bool has_margins() const noexcept { return with_margins_() != nullptr; }

    /// Whether only the library uses the memory, and on one queue.
    [[nodiscard]] bool is_private() const noexcept { return !has_left_first_queue_ && !loan_; }

    /// Only private memory has one.
    [[nodiscard]] const std::shared_ptr<ImageTwin>& twin() const noexcept { return twin_; }
    void set_twin(std::shared_ptr<ImageTwin> twin) noexcept { twin_ = std::move(twin); }

    /// For commands that the application does not know of, and so cannot order its own work behind: whoever
    /// else gets the memory will wait for all that `first` has queued so far.
    void set_fence(ContextState& first);

    /// Lets another queue use the memory.
    void share_with(const Context& queue);
    /// The handle, for an application that may do anything with it from now on.
    [[nodiscard]] cl_mem expose() noexcept;
    /// Those that have used the memory and still exist.
    [[nodiscard]] std::vector<std::shared_ptr<ContextState>> queues();

    [[nodiscard]] bool is_exposed() const noexcept { return is_exposed_; }

    /// Null unless this is the caller's own memory.
    [[nodiscard]] Loan* loan() const noexcept { return loan_.get(); }
    void set_loan(std::unique_ptr<Loan> loan) noexcept { loan_ = std::move(loan); }
    /// At the end of a loan, so that the driver forgets the caller's address.
    void release_buffer() { block_ = {}; }

    /// OpenCL leaves the contents undefined when a command and a mapping overlap and either writes.
    [[nodiscard]] bool blocked_by_mapping(Use use) const noexcept {
        return writing_maps_.load(std::memory_order_relaxed) > 0 ||
               (use == Use::write && reading_maps_.load(std::memory_order_relaxed) > 0);
    }
    void add_mapping(Use use) noexcept { ++mappings(use); }
    void remove_mapping(Use use) noexcept { --mappings(use); }

private:
    enum class Origin { pool, driver, application };

    void keep_block() noexcept;
    /// Comes before anything but the first queue can reach the memory. Returns the fence if it is still
    /// ahead.
    cl::Event leave_first_queue();
    std::atomic<int>& mappings(Use use) noexcept { return use == Use::write ? writing_maps_ : reading_maps_; }

    Origin origin_;
    std::weak_ptr<ContextState> first_queue_;
    cl::Memory with_margins_;
    Block block_;
    std::size_t bytes_ = 0;
    BufferOptions options_;
    cl_mem parent_ = nullptr;
    std::size_t offset_in_parent_ = 0;
    std::unique_ptr<Loan> loan_;
    std::atomic<int> reading_maps_ = 0;
    std::atomic<int> writing_maps_ = 0;
    std::atomic<bool> has_left_first_queue_ = false;
    std::atomic<bool> is_exposed_ = false;

    // Under the first queue's command mutex.
    std::shared_ptr<ImageTwin> twin_;
    cl::Event fence_;

    std::mutex mutex_;
    std::vector<std::weak_ptr<ContextState>> other_queues_;
    /// The block has a fence for its last owner's commands, and nothing has seen its handle yet.
    std::atomic<bool> is_replaceable_ = false;
};

}  // namespace clkit::detail

// One allocation on the device, shared by a buffer and its views.
#pragma once

#include <clkit/core/buffer_options.hpp>
#include <clkit/core/context.hpp>

#include "core/driver/cl_api.hpp"

#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

namespace clkit::detail {

/// What a command does to memory, which decides whether a Mapping is in its way.
enum class Use { read, write };

Access access_of(cl_mem_flags flags) noexcept;

class Memory {
public:
    /// Uses `host_memory` when that is not null.
    Memory(const Context& context, std::size_t bytes, const BufferOptions& options,
           void* host_memory = nullptr);
    /// With a copy of `contents`.
    Memory(const Context& context, std::span<const std::byte> contents, Access access);
    /// Shares the application's buffer.
    Memory(const Context& context, cl_mem shared);
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory();

    [[nodiscard]] cl_mem handle() const noexcept { return buffer_(); }
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
    [[nodiscard]] const BufferOptions& options() const noexcept { return options_; }

    /// The buffer that this is part of, and where in it. Only an application's sub-buffer is not its own
    /// root.
    [[nodiscard]] cl_mem root() const noexcept { return parent_ != nullptr ? parent_ : handle(); }
    [[nodiscard]] std::size_t offset_in_root() const noexcept { return offset_in_parent_; }

    /// Notes a queue whose work must end before the caller's own memory is handed back.
    void add_user(const Context& queue);

    /// OpenCL leaves the contents undefined when a command and a mapping overlap and either writes.
    [[nodiscard]] bool blocked_by_mapping(Use use) const noexcept {
        return writing_maps_.load(std::memory_order_relaxed) > 0 ||
               (use == Use::write && reading_maps_.load(std::memory_order_relaxed) > 0);
    }
    void add_mapping(Use use) noexcept { ++mappings(use); }
    void remove_mapping(Use use) noexcept { --mappings(use); }

private:
    void create(const Context& context, cl_mem_flags flags, void* host_pointer);
    std::atomic<int>& mappings(Use use) noexcept { return use == Use::write ? writing_maps_ : reading_maps_; }

    cl::Buffer buffer_;
    std::size_t bytes_ = 0;
    BufferOptions options_;
    cl_mem parent_ = nullptr;
    std::size_t offset_in_parent_ = 0;
    std::atomic<int> reading_maps_ = 0;
    std::atomic<int> writing_maps_ = 0;

    // Only for the caller's own memory, which must be up to date and idle once the buffer is gone.
    void* host_memory_ = nullptr;
    std::mutex users_mutex_;
    std::vector<Context> users_;
};

}  // namespace clkit::detail

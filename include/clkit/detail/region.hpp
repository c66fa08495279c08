#pragma once

#include <clkit/core/buffer_options.hpp>
#include <clkit/core/context.hpp>
#include <clkit/core/event.hpp>

#include <cstddef>
#include <memory>
#include <utility>

namespace clkit::detail {

class Memory;

enum class MapMode { read, read_write, overwrite };

/// What a command does to memory.
enum class Use { read, write };

/// A run of bytes in device memory: the untyped part of buffers and views. Counts and offsets in the
/// functions below are in elements of `element_size` bytes, which is how errors state them.
struct Region {
    Context context;
    std::shared_ptr<Memory> memory;  ///< Null for an empty buffer.
    std::size_t offset = 0;
    std::size_t bytes = 0;

    static Region allocate(const Context& context, std::size_t count, std::size_t element_size,
                           const BufferOptions& options);

    /// Uses the caller's memory until the last copy of the region is gone.
    static Region wrap(const Context& context, const void* host_memory, std::size_t count,
                       std::size_t element_size, Access access, bool is_const);

    /// Shares the application's buffer.
    static Region from_handle(const Context& context, cl_mem buffer, std::size_t element_size);

    /// Gives the memory away and is left empty.
    Region release() noexcept {
        return {context, std::move(memory), std::exchange(offset, 0), std::exchange(bytes, 0)};
    }

    [[nodiscard]] Region clone() const;
    [[nodiscard]] Region on(const Context& queue) const;
    [[nodiscard]] Region slice(std::size_t first, std::size_t count, std::size_t element_size) const;
    /// This region, after checking that it consists of whole elements of another size.
    [[nodiscard]] Region reinterpreted(std::size_t element_size) const;

    void read(void* destination, std::size_t count, std::size_t element_size) const;
    void write(const void* source, std::size_t count, std::size_t element_size) const;
    [[nodiscard]] Transfer read_async(void* destination, std::size_t count, std::size_t element_size) const;
    [[nodiscard]] Transfer write_async(const void* source, std::size_t count, std::size_t element_size) const;
    /// The pointer's deleter unmaps.
    [[nodiscard]] std::shared_ptr<void> map(MapMode mode) const;

    [[nodiscard]] Access access() const noexcept;
    /// For one of the library's own commands, which is enqueued under the same hold of the queue's mutex.
    [[nodiscard]] cl_mem handle(Use use) const;
    /// The handle for the application, whose use of it the library cannot follow.
    [[nodiscard]] cl_mem expose() const noexcept;
};

}  // namespace clkit::detail

/// @file
/// Device memory with an owner.
#pragma once

#include <clkit/core/buffer_options.hpp>
#include <clkit/core/buffer_view.hpp>

#include <iterator>
#include <span>

namespace clkit {

namespace detail {

/// A temporary container is left out, since it would be gone before its buffer.
template <class Elements, class T>
concept ConstMemoryOf = std::ranges::borrowed_range<Elements> &&
    std::convertible_to<Elements, std::span<const T>> && !std::convertible_to<Elements, std::span<T>>;

}  // namespace detail

/// An array of `T` on a device. It has all of BufferView's functions and goes wherever a view does.
/// It is move-only, and empty after a move. Queued work and views keep the memory alive.
template <class T>
class Buffer : public BufferView<T> {
    static_assert(detail::Mutable<T>, "use BufferOptions::access or read_only() in place of Buffer<const T>");

public:
    /// `count` elements with unspecified contents.
    /// @throws ArgumentError above DeviceLimits::max_allocation_bytes.
    Buffer(const Context& context, detail::Count count, const BufferOptions& options = {})
        : Buffer{detail::Region::allocate(context, count, sizeof(T), options)} {}

    /// A copy of any contiguous range.
    Buffer(const Context& context, std::span<const T> elements, const BufferOptions& options = {})
        : Buffer{context, elements.size(), options} {
        this->write(elements);
    }

    /// A buffer that uses the caller's memory, which must outlive it and its views. Until then, reach the
    /// elements only through the buffer: the driver may keep a copy. Afterwards they hold the last contents
    /// and are never touched again, and a kernel that still has the buffer as an argument refuses to launch.
    /// Only memory aligned to DeviceLimits::slice_alignment_bytes can be used without a copy.
    [[nodiscard]] static Buffer wrap(const Context& context, std::span<T> memory,
                                     Access access = Access::read_write) {
        return Buffer{detail::Region::wrap(context, memory.data(), memory.size(), sizeof(T), access, false)};
    }

    /// The same for const memory, which is never written: the buffer is read-only for the host too.
    template <detail::ConstMemoryOf<T> Elements>
    [[nodiscard]] static Buffer wrap(const Context& context, Elements&& memory,
                                     Access access = Access::read_only) {
        const std::span<const T> elements{std::forward<Elements>(memory)};
        return Buffer{
            detail::Region::wrap(context, elements.data(), elements.size(), sizeof(T), access, true)};
    }

    /// Shares the application's buffer or sub-buffer, and takes a reference of its own.
    /// @throws ArgumentError unless it belongs to the same OpenCL context and holds whole elements.
    [[nodiscard]] static Buffer from_handle(const Context& context, cl_mem buffer) {
        return Buffer{detail::Region::from_handle(context, buffer, sizeof(T))};
    }

    Buffer(Buffer&& other) noexcept : Buffer{other.region_.release()} {}
    Buffer& operator=(Buffer&& other) noexcept {
        this->region_ = other.region_.release();
        return *this;
    }

    /// A new buffer with the same contents and options. Does not wait.
    [[nodiscard]] Buffer clone() const { return Buffer{this->region_.clone()}; }

private:
    friend detail::Internals;
    explicit Buffer(detail::Region region) noexcept : BufferView<T>{std::move(region)} {}
};

template <std::ranges::contiguous_range Elements>
Buffer(const Context&, const Elements&, const BufferOptions& = {})
    -> Buffer<std::ranges::range_value_t<Elements>>;

}  // namespace clkit

/// @file
/// A typed run of device memory: what kernels and algorithms work on.
#pragma once

#include <clkit/core/mapping.hpp>
#include <clkit/detail/count.hpp>
#include <clkit/detail/region.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>
#include <vector>

namespace clkit {

namespace detail {

/// `T` or `const T`: lets an algorithm's input be a buffer or a read-only view.
template <class Input, class T>
concept MaybeConst = std::same_as<std::remove_const_t<Input>, T>;

template <class T>
concept Mutable = !std::is_const_v<T>;

template <class T>
concept TemporaryContainer = !std::ranges::borrowed_range<T>;

}  // namespace detail

/// Some or all of a Buffer's elements. A view is cheap to copy and keeps the memory alive. As with
/// `std::span`, `const` on the view protects nothing: `BufferView<const T>` is the read-only view.
template <class T>
class BufferView {
    static_assert(std::is_trivially_copyable_v<T>, "a buffer's elements must be trivially copyable");

public:
    using value_type = std::remove_const_t<T>;

    // There is no move, so a view or a Buffer that a view was made from stays whole.
    BufferView(const BufferView&) = default;
    BufferView& operator=(const BufferView&) = default;

    /// Any view converts to a read-only one.
    template <std::same_as<value_type> U>
    BufferView(const BufferView<U>& other) : region_{other.region_} {}

    [[nodiscard]] std::size_t size() const noexcept { return region_.bytes / sizeof(T); }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return region_.bytes; }
    [[nodiscard]] bool empty() const noexcept { return region_.bytes == 0; }
    [[nodiscard]] Access access() const noexcept { return region_.access(); }
    [[nodiscard]] const Context& context() const noexcept { return region_.context; }

    /// `count` elements, starting at `offset`. @throws ArgumentError if they reach past the end.
    [[nodiscard]] BufferView slice(detail::Count offset, detail::Count count) const {
        return BufferView{region_.slice(offset, count, sizeof(T))};
    }

    /// A view that binds only to `const` and `constant` parameters.
    [[nodiscard]] BufferView<const T> read_only() const { return *this; }

    /// The same elements, for work on another queue. See Context::with_new_queue().
    [[nodiscard]] BufferView on(const Context& queue) const { return BufferView{region_.on(queue)}; }

    /// The same bytes as elements of another type.
    /// @throws ArgumentError unless the view starts and ends at a multiple of `sizeof(U)`.
    template <class U>
    [[nodiscard]] auto as() const {
        using Element = std::conditional_t<std::is_const_v<T>, const U, U>;
        return BufferView<Element>{region_.reinterpreted(sizeof(U))};
    }

    /// Waits for queued work and returns the elements.
    [[nodiscard]] std::vector<value_type> read() const {
        std::vector<value_type> elements(size());
        read(elements);
        return elements;
    }

    /// The same into memory of exactly size() elements.
    void read(std::span<value_type> destination) const {
        region_.read(destination.data(), destination.size(), sizeof(T));
    }

    /// Starts a read. `destination` holds the elements once the Transfer was waited for or destroyed.
    Transfer read_async(std::span<value_type> destination) const {
        return region_.read_async(destination.data(), destination.size(), sizeof(T));
    }

    /// Replaces the elements with exactly size() others, and waits.
    void write(std::span<const value_type> source) const requires detail::Mutable<T> {
        region_.write(source.data(), source.size(), sizeof(T));
    }

    /// Starts a write. `source` must stay unchanged until the Transfer was waited for or destroyed.
    Transfer write_async(std::span<const value_type> source) const requires detail::Mutable<T> {
        return region_.write_async(source.data(), source.size(), sizeof(T));
    }

    /// A temporary container would be gone before the device has read it.
    template <detail::TemporaryContainer Container>
    Transfer write_async(Container&& source) const = delete;

    /// Waits for queued work and exposes the elements to the host. Changes reach the device at its end.
    Mapping<T> map() const {
        return {region_.map(std::is_const_v<T> ? detail::MapMode::read : detail::MapMode::read_write),
                size()};
    }

    /// Like map(), but skips fetching the old contents: the caller must write every element.
    Mapping<T> map_for_overwrite() const requires detail::Mutable<T> {
        return {region_.map(detail::MapMode::overwrite), size()};
    }

    /// The whole buffer's handle, which is null for an empty one; the view starts offset_bytes() into it.
    [[nodiscard]] cl_mem handle() const noexcept { return region_.expose(); }
    [[nodiscard]] std::size_t offset_bytes() const noexcept { return region_.offset; }

private:
    template <class>
    friend class BufferView;
    template <class>
    friend class Buffer;
    friend detail::Internals;
    friend const detail::Region& region_of(const BufferView& view) noexcept { return view.region_; }

    explicit BufferView(detail::Region region) noexcept : region_{std::move(region)} {}

    detail::Region region_;
};

}  // namespace clkit

#pragma once

#include <clkit/core/buffer_view.hpp>
#include <clkit/detail/element_type.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace clkit::detail {

/// What algorithms compare and add: the integers of 8 to 64 bits, float and double.
template <class T>
concept Arithmetic = std::is_arithmetic_v<T> && !std::same_as<std::remove_const_t<T>, long double> &&
                     !std::same_as<std::remove_const_t<T>, bool> && sizeof(T) <= sizeof(std::uint64_t);

/// A view with its element type erased.
struct Elements {
    template <class T>
    Elements(const BufferView<T>& view) : region{region_of(view)}, type{element_type_of<T>()} {}
    Elements(Region memory, ElementType element) : region{std::move(memory)}, type{element} {}

    [[nodiscard]] std::size_t size() const noexcept { return region.bytes / type.size; }

    Region region;
    ElementType type;
};

}  // namespace clkit::detail

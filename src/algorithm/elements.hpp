// Handing views of any element type to kernels.
#pragma once

#include <clkit/detail/elements.hpp>

#include "algorithm/words.hpp"
#include "core/builtin/builtin.hpp"

#include <cstddef>

namespace clkit::detail {

using Bytes = BufferView<std::byte>;

inline Bytes bytes_of(const Elements& elements) {
    return Internals::make<Bytes>(elements.region);
}

/// For a parameter that a launch does not use.
inline Bytes no_bytes(const Context& context) {
    return Internals::make<Bytes>(Region{context, nullptr, 0, 0});
}

/// The whole buffer, which kernels take together with the view's offset.
inline Bytes buffer_of(const Elements& elements) {
    return from_start(bytes_of(elements));
}

inline Elements scratch_elements(const Context& context, std::size_t count, const ElementType& type) {
    return {borrow_scratch(context, count, type.size), type};
}

inline Elements first_elements(const Elements& elements, std::size_t count) {
    return {elements.region.slice(0, count, elements.type.size), elements.type};
}

inline bool is_float(const ElementType& type) noexcept {
    return type.scalar == Scalar::f32 || type.scalar == Scalar::f64;
}

}  // namespace clkit::detail

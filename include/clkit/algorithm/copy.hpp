/// @file
/// Copying and filling device memory.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/core/buffer_view.hpp>

#include <cstddef>
#include <span>
#include <type_traits>

namespace clkit {

/// The copy kernels, by what one work-item moves. They move bits, so they serve every element type.
enum class CopyKernel {
    automatic,  ///< The fastest way for the device, the length and the offsets.
    float1,
    float2,
    float4,
    float4x2,  ///< Two float4.
    float4x4,  ///< Four float4.
};

namespace detail {

void copy_bytes(const BufferView<const std::byte>& source, const BufferView<std::byte>& destination,
                std::size_t element_size, CopyKernel kernel);
void evaluate_input(const Input& source, const Elements& destination);
void fill_bytes(const BufferView<std::byte>& destination, std::span<const std::byte> pattern);

}  // namespace detail

/// Copies `source` into `destination`, which has the same size and may overlap it. Does not wait.
/// A chosen `kernel` needs the two to start a multiple of its word (4, 8 or 16 bytes) apart.
template <class T, detail::MaybeConst<T> Source>
void copy(const BufferView<Source>& source, const BufferView<T>& destination,
          CopyKernel kernel = CopyKernel::automatic) {
    detail::copy_bytes(source.template as<std::byte>(), destination.template as<std::byte>(), sizeof(T),
                       kernel);
}

/// Computes `source` into `destination`, which has the same size and may be one of its buffers.
/// Does not wait.
template <class T>
void copy(const Expression<T>& source, const BufferView<T>& destination) {
    detail::evaluate_input(source, destination);
}

/// The same for as many elements as the device counts.
template <class T>
void copy(const Counted<T>& source, const BufferView<T>& destination) {
    detail::evaluate_input(source, destination);
}

/// Sets every element to `value`. Does not wait.
template <detail::Mutable T>
void fill(const BufferView<T>& destination, const std::type_identity_t<T>& value) {
    detail::fill_bytes(destination.template as<std::byte>(), std::as_bytes(std::span{&value, 1}));
}

}  // namespace clkit

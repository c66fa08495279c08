// The host's side of kernels/algorithm/key_order.cl.
#pragma once

#include <clkit/algorithm/sort.hpp>

#include <climits>
#include <cstdint>

namespace clkit::detail {

inline bool is_signed_integer(const ElementType& type) noexcept {
    return type.scalar >= Scalar::i8 && type.scalar <= Scalar::i64;
}

/// For ordered(), within the width of the key.
inline std::uint64_t bits_to_flip(const ElementType& key, Order order) {
    const std::uint64_t sign = std::uint64_t{1} << (key.size * CHAR_BIT - 1);
    return (is_signed_integer(key) ? sign : 0) ^ (order == Order::descending ? sign | (sign - 1) : 0);
}

}  // namespace clkit::detail

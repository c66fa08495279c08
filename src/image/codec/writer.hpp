// Numbers as the bytes of a file.
#pragma once

#include <cstdint>
#include <string>

namespace clkit::detail {

/// Each of the values in `Bytes` bytes.
template <unsigned Bytes>
std::string little_endian_bytes(auto... values) {
    std::string bytes;
    for (const std::uint32_t value : {static_cast<std::uint32_t>(values)...}) {
        for (unsigned i = 0; i < Bytes; ++i) {
            bytes.push_back(static_cast<char>(value >> 8 * i));
        }
    }
    return bytes;
}

template <unsigned Bytes>
std::string big_endian_bytes(auto... values) {
    std::string bytes;
    for (const std::uint32_t value : {static_cast<std::uint32_t>(values)...}) {
        for (unsigned i = Bytes; i-- > 0;) {
            bytes.push_back(static_cast<char>(value >> 8 * i));
        }
    }
    return bytes;
}

}  // namespace clkit::detail

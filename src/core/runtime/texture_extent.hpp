// The whole of a texture, as transfers and copies name it.
#pragma once

#include <clkit/core/error.hpp>
#include <clkit/core/texture.hpp>

#include <fmt/format.h>

#include <array>
#include <string_view>

namespace clkit::detail {

using TextureSize = std::array<std::size_t, 3>;

constexpr TextureSize texture_origin{};

inline TextureSize size_of(const Texture& texture) {
    return {texture.width(), texture.height(), texture.depth()};
}

inline void require_same_size(const Texture& texture, std::size_t bytes, std::string_view action) {
    if (bytes != texture.size_bytes()) {
        throw ArgumentError{
            fmt::format("Cannot {} {} bytes: the texture has {}", action, bytes, texture.size_bytes())};
    }
}

}  // namespace clkit::detail

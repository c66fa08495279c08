/// @file
/// OpenCL's own images, which kernels read through the device's texture units.
#pragma once

#include <clkit/core/argument.hpp>
#include <clkit/core/buffer_view.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <span>
#include <vector>

namespace clkit {

/// Channels, and the bits of each: 8 is a byte that kernels see from 0 to 1, 16f a half and 32f a float.
/// Those ending in ui and i are unsigned and signed integers, for `read_imageui` and `read_imagei`.
enum class TextureFormat {
    r8,
    rg8,
    rgba8,
    bgra8,
    r16f,
    rg16f,
    rgba16f,
    r32f,
    rg32f,
    rgba32f,
    other,  ///< Only from Texture::from_handle().
    r8ui,
    rg8ui,
    rgba8ui,
    r16ui,
    rg16ui,
    rgba16ui,
    r32ui,
    rg32ui,
    rgba32ui,
    r8i,
    rg8i,
    rgba8i,
    r16i,
    rg16i,
    rgba16i,
    r32i,
    rg32i,
    rgba32i,
};

/// An argument for an `image1d_t`, `image2d_t` or `image3d_t` parameter, with no copy. It is move-only.
/// Transfers and copies hold the texels in their own format, x first, with no padding.
class Texture {
    using Count = detail::Count;

public:
    /// With unspecified contents. @throws ArgumentError for a size or a format that the device lacks.
    Texture(const Context& context, TextureFormat format, Count width)
        : Texture{context, format, 1, {width, 1, 1}} {}
    Texture(const Context& context, TextureFormat format, Count width, Count height)
        : Texture{context, format, 2, {width, height, 1}} {}
    Texture(const Context& context, TextureFormat format, Count width, Count height, Count depth)
        : Texture{context, format, 3, {width, height, depth}} {}

    /// Shares the application's image, and takes a reference of its own.
    [[nodiscard]] static Texture from_handle(const Context& context, cl_mem image);

    Texture(Texture&&) noexcept = default;
    Texture& operator=(Texture&&) noexcept = default;

    /// The same texels, for work on another queue. See Context::with_new_queue().
    [[nodiscard]] Texture on(const Context& queue) const;

    [[nodiscard]] unsigned dimensions() const noexcept { return object_.dimensions; }
    [[nodiscard]] std::size_t width() const noexcept { return size_[0]; }
    [[nodiscard]] std::size_t height() const noexcept { return size_[1]; }
    [[nodiscard]] std::size_t depth() const noexcept { return size_[2]; }
    [[nodiscard]] std::size_t size_bytes() const noexcept {
        return width() * height() * depth() * texel_bytes_;
    }
    [[nodiscard]] TextureFormat format() const noexcept { return format_; }
    [[nodiscard]] const Context& context() const noexcept { return object_.context; }
    [[nodiscard]] cl_mem handle() const noexcept { return static_cast<cl_mem>(object_.handle.get()); }

    /// Waits for queued work and returns the texels, or their channels, as `T`.
    template <class T>
    [[nodiscard]] std::vector<T> read() const {
        std::vector<T> elements(size_bytes() / sizeof(T));
        read_bytes(std::as_writable_bytes(std::span{elements}));
        return elements;
    }

    /// Replaces the texels with a range of exactly size_bytes(), and waits.
    template <std::ranges::contiguous_range Elements>
    void write(const Elements& source) const {
        write_bytes(std::as_bytes(std::span{source}));
    }

private:
    friend void describe(detail::Argument& argument, const Texture& texture) {
        argument.kind = detail::Argument::Kind::texture;
        argument.object = &texture.object_;
    }

    Texture(const Context& context, TextureFormat format, unsigned dimensions,
            const std::array<std::size_t, 3>& size);
    Texture(const Context& context, std::shared_ptr<void> image);

    void read_bytes(std::span<std::byte> destination) const;
    void write_bytes(std::span<const std::byte> source) const;

    detail::Object object_;
    TextureFormat format_ = TextureFormat::other;
    std::array<std::size_t, 3> size_{};
    std::size_t texel_bytes_ = 0;
};

namespace detail {

void copy_to_texture(const Region& source, const Texture& destination);
void copy_from_texture(const Texture& source, const Region& destination);

}  // namespace detail

/// Copies a buffer of exactly Texture::size_bytes() into a texture. Does not wait.
template <class T>
void copy(const BufferView<T>& source, const Texture& destination) {
    detail::copy_to_texture(region_of(source), destination);
}

/// Copies a texture into a buffer of exactly Texture::size_bytes(). Does not wait.
template <detail::Mutable T>
void copy(const Texture& source, const BufferView<T>& destination) {
    detail::copy_from_texture(source, region_of(destination));
}

}  // namespace clkit

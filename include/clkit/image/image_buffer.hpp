/// @file
/// An image of float pixels on a device.
#pragma once

#include <clkit/core/argument.hpp>
#include <clkit/core/buffer.hpp>
#include <clkit/image/pixel.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace clkit {

namespace detail {
struct ProvenanceSlot;
}

/// Rows of Pixel, top row first, with no padding. It binds to a `global float4*` parameter directly, and to
/// an `image2d_t` through an OpenCL image that is kept in step. It is move-only, and 0 by 0 after a move.
///
/// An image remembers the colour space, resolution and other metadata of the file that it was loaded from.
/// Built-in operations hand them on to their result, and save_image() uses them.
class ImageBuffer {
public:
    /// The longest side, which lets kernels use `int` for coordinates.
    static constexpr std::size_t max_side = std::size_t{1} << 28;

    /// Transparent black. @throws ArgumentError above max_side or the device's largest allocation.
    ImageBuffer(const Context& context, detail::Count width, detail::Count height);

    /// Takes over a buffer of exactly `width * height` pixels.
    ImageBuffer(Buffer<Pixel>&& pixels, detail::Count width, detail::Count height);

    ImageBuffer(ImageBuffer&& other) noexcept;
    ImageBuffer& operator=(ImageBuffer&& other) noexcept;

    [[nodiscard]] ImageBuffer clone() const;
    /// The same pixels, for work on another queue. See Context::with_new_queue().
    [[nodiscard]] ImageBuffer on(const Context& queue) const;

    /// Remembers what `source` does, in place of its own metadata. Call it on the result of your own kernel.
    void inherit_metadata(const ImageBuffer& source);

    [[nodiscard]] std::size_t width() const noexcept { return width_; }
    [[nodiscard]] std::size_t height() const noexcept { return height_; }
    [[nodiscard]] std::size_t row_bytes() const noexcept { return width_ * sizeof(Pixel); }
    [[nodiscard]] bool empty() const noexcept { return pixels_.empty(); }
    [[nodiscard]] const Context& context() const noexcept { return pixels_.context(); }

    /// The pixels as a buffer, for slices, algorithms and non-blocking transfers.
    [[nodiscard]] BufferView<Pixel> pixels() { return pixels_; }
    [[nodiscard]] BufferView<const Pixel> pixels() const { return pixels_; }

    /// Waits for queued work and returns the pixels.
    [[nodiscard]] std::vector<Pixel> read() const { return pixels_.read(); }

    /// Replaces the pixels with exactly `width() * height()` others, and waits.
    void write(std::span<const Pixel> source) { pixels_.write(source); }

    /// Waits for queued work and exposes the pixels to the host: (x, y) is at `y * width() + x`.
    Mapping<Pixel> map() { return pixels().map(); }
    Mapping<const Pixel> map() const { return pixels().map(); }

private:
    friend detail::Internals;
    friend struct detail::ProvenanceSlot;

    friend void describe(detail::Argument& argument, const ImageBuffer& image) {
        detail::describe(argument, image.pixels_);
        argument.kind = detail::Argument::Kind::image;
        argument.count = image.width_;
    }

    std::size_t width_;
    std::size_t height_;
    Buffer<Pixel> pixels_;
    std::shared_ptr<detail::ProvenanceSlot> provenance_;
};

}  // namespace clkit

// An image on the device, of which only the rows that are in use exist.
#pragma once

#include <clkit/image/frame.hpp>

#include "image/common/filter.hpp"

#include <functional>
#include <optional>

namespace clkit::detail {

struct RowRange {
    std::size_t begin;
    std::size_t end;

    [[nodiscard]] std::size_t count() const noexcept { return end - begin; }
};

/// Some rows of an image, without padding.
struct Strip {
    BufferView<std::byte> bytes;
    RowRange rows;
    std::size_t width;
    std::size_t pixel_bytes;

    [[nodiscard]] Strip part(const RowRange& within) const;
    /// For pixels that are those of an ImageBuffer.
    [[nodiscard]] ImageBuffer image() const;
};

/// How many rows are made at a time.
struct Pace {
    /// They start at multiples of this, and end at one or with the image.
    std::size_t unit = 1;
    /// A multiple of `unit`.
    std::size_t most = 1;
};

class RowWindow {
public:
    /// Enqueues filling a strip. Strips come from the top down, but rows that nobody wants are left out.
    using Maker = std::function<void(const Strip&)>;

    RowWindow(Context context, const Dimensions& size, std::size_t pixel_bytes, const Pace& pace, Maker make);
    /// For an image that exists already.
    RowWindow(const Strip& whole, const Pace& pace);

    /// `wanted` must not start above what an earlier call wanted.
    Strip rows(const RowRange& wanted);
    Strip all_rows() { return rows({0, size_.height}); }

    [[nodiscard]] const Dimensions& size() const noexcept { return size_; }
    [[nodiscard]] std::size_t row_bytes() const noexcept { return size_.width * pixel_bytes_; }
    [[nodiscard]] const Pace& pace() const noexcept { return pace_; }

    /// With unspecified pixels.
    static Strip allocate(const Context& context, const RowRange& rows, std::size_t width,
                          std::size_t pixel_bytes);

private:
    Context context_;
    Dimensions size_;
    std::size_t pixel_bytes_;
    Pace pace_;
    Maker make_;
    std::optional<Strip> held_;
};

}  // namespace clkit::detail

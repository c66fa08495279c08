#include "image/chain/strips/row_window.hpp"

#include <clkit/algorithm/copy.hpp>

#include "image/common/allocate.hpp"

#include <algorithm>
#include <utility>

namespace clkit::detail {

Strip Strip::part(const RowRange& within) const {
    const std::size_t row_bytes = width * pixel_bytes;
    return {bytes.slice((within.begin - rows.begin) * row_bytes, within.count() * row_bytes), within, width,
            pixel_bytes};
}

ImageBuffer Strip::image() const {
    return {Internals::make<Buffer<Pixel>>(region_of(bytes)), width, rows.count()};
}

RowWindow::RowWindow(Context context, const Dimensions& size, std::size_t pixel_bytes, const Pace& pace,
                     Maker make)
    : context_{std::move(context)},
      size_{size},
      pixel_bytes_{pixel_bytes},
      pace_{pace},
      make_{std::move(make)} {}

RowWindow::RowWindow(const Strip& whole, const Pace& pace)
    : context_{whole.bytes.context()},
      size_{whole.width, whole.rows.end},
      pixel_bytes_{whole.pixel_bytes},
      pace_{pace},
      held_{whole} {}

Strip RowWindow::allocate(const Context& context, const RowRange& rows, std::size_t width,
                          std::size_t pixel_bytes) {
    const std::uint64_t bytes = pixel_count(width, rows.count()) * pixel_bytes;
    if (const std::uint64_t limit = context.device().limits().max_allocation_bytes; bytes > limit) {
        throw ArgumentError{fmt::format(
            "filter_file: a step needs {}x{} pixels of {} bytes at once, but the largest allocation on {} is "
            "{} bytes. Shrink or crop the image before that step",
            width, rows.count(), pixel_bytes, context.device().name(), limit)};
    }
    return {scratch<std::byte>(context, bytes), rows, width, pixel_bytes};
}

Strip RowWindow::rows(const RowRange& wanted) {
    if (held_ && wanted.end <= held_->rows.end) {
        return held_->part(wanted);
    }
    const bool keeps_rows = held_ && wanted.begin < held_->rows.end;
    std::size_t next = keeps_rows ? held_->rows.end : wanted.begin / pace_.unit * pace_.unit;
    const std::size_t end = std::min(round_up(wanted.end, pace_.unit), size_.height);
    if (!keeps_rows) {
        held_.reset();
    }
    const Strip moved = allocate(context_, {std::min(wanted.begin, next), end}, size_.width, pixel_bytes_);
    if (held_) {
        const RowRange kept{wanted.begin, next};
        copy(held_->part(kept).bytes, moved.part(kept).bytes);
    }
    held_ = moved;
    for (; next < end && size_.width != 0; next += pace_.most) {
        make_(moved.part({next, std::min(next + pace_.most, end)}));
    }
    if (end == size_.height) {
        make_ = {};  // With it go the windows before this one.
    }
    return moved.part(wanted);
}

}  // namespace clkit::detail

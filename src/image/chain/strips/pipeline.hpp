// A chain as a line of windows, each of which makes its rows from those of the one before it.
#pragma once

#include "image/chain/planner.hpp"
#include "image/chain/strips/needed_rows.hpp"
#include "image/chain/strips/row_window.hpp"
#include "image/common/conversion.hpp"

#include <memory>

namespace clkit::detail {

/// How the pixels of a window are stored, if they are a frame's.
struct RowFormat {
    PixelFormat format = PixelFormat::rgba32f;
    FrameLayout layout{.alpha = AlphaMode::premultiplied};

    [[nodiscard]] Frame frame(const Strip& strip) const;
    [[nodiscard]] bool is_image() const noexcept { return format == PixelFormat::rgba32f; }
};

/// Each call adds to the end of the line. Nothing runs until rows are asked of result(), or a step measures.
class Pipeline {
public:
    Pipeline(Context context, std::size_t strip_bytes)
        : context_{std::move(context)}, strip_bytes_{strip_bytes} {}

    /// One of these comes first. The samples are upright, and not empty.
    void start(const Dimensions& size, std::size_t pixel_bytes, RowWindow::Maker upload);
    void start(const Strip& whole);

    void unpack(Unpacker unpacker);
    /// Returns what the steps measure. They must outlive this.
    std::vector<Measurement> apply(ChainSteps steps, const RowFormat& source, const RowFormat& destination);
    void pack(Packer packer, std::size_t pixel_bytes);

    [[nodiscard]] RowWindow& result() const noexcept { return *last_; }

private:
    using Filter = std::function<void(const Strip& source, const Strip& destination)>;

    /// Without `needed`, all rows of the source stay for as long as any are made.
    void add(const Dimensions& size, std::size_t pixel_bytes, const Pace& pace, NeededRows needed,
             Filter filter);
    void add(const Pass& pass, const RowFormat& source, const RowFormat& destination);
    void add(const Operation& operation);
    [[nodiscard]] Pace pace_for(const Dimensions& size, std::size_t pixel_bytes, std::size_t unit,
                                std::size_t least = 1) const;

    Context context_;
    std::size_t strip_bytes_;
    std::shared_ptr<RowWindow> last_;
};

}  // namespace clkit::detail

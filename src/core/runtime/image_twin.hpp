// A kernel's `image2d_t` needs an OpenCL image, but an ImageBuffer's pixels are in a buffer. So the buffer
// gets a twin image, and pixels are copied only when a command needs the one that is out of date. Memory that
// another queue or the application can reach has no twin, since its uses cannot be followed.
//
// The caller of anything here holds the queue's command mutex.
#pragma once

#include <clkit/detail/region.hpp>

#include "core/driver/cl_api.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace clkit::detail {

struct ImageTwin;

/// Brings the buffer of memory with a twin up to date. A write then leaves it without one.
void update_from_twin(const Context& context, Memory& memory, Use use);

/// The image that one launch gets for an ImageBuffer.
class BoundImage {
public:
    /// Enqueues what it takes to give the image the current pixels. That holds for a write-only parameter
    /// too, since the kernel may leave some alone. A snapshot does not change when the kernel writes the
    /// pixels through another parameter.
    BoundImage(const Region& pixels, std::size_t width, bool is_snapshot);

    [[nodiscard]] cl_mem handle() const noexcept;

    /// Comes after a launch that may have written the image.
    void keep_writes() const;

private:
    const Region* pixels_;
    std::shared_ptr<ImageTwin> image_;
};

/// The twins of one queue, which take only so much of the device's memory.
class ImageTwins {
public:
    /// Gives `memory` a twin, for which those that have gone unused longest may have to go.
    void add(const Context& context, Memory& memory, std::size_t width);
    void note_use(ImageTwin& twin) noexcept;

    /// Brings all buffers up to date.
    void update_buffers(const Context& context);
    /// The same, and returns the images to the pool unless a launch is using them.
    void release(const Context& context);

    [[nodiscard]] std::size_t bytes();

private:
    /// The memory that still has a twin, with the longest unused first.
    std::vector<std::shared_ptr<Memory>> owners();
    void shrink_to(const Context& context, std::uint64_t max_bytes, std::size_t max_count);

    std::vector<std::weak_ptr<Memory>> owners_;
    std::uint64_t uses_ = 0;
    bool is_shrinking_ = false;
};

}  // namespace clkit::detail

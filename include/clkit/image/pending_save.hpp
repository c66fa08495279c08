/// @file
/// save_image() in two halves, for programs that encode on other threads.
#pragma once

#include <clkit/detail/shared.hpp>
#include <clkit/image/image_file.hpp>

#include <filesystem>

namespace clkit {

namespace detail {
struct PendingSaveState;
}

/// An image in host memory, converted for a file that is not written yet. Copies share that memory.
class PendingSave {
public:
    /// Converts `image` on the device and waits for it. A GPU also encodes a large JPEG's pixels. The image
    /// may then change or go.
    /// @throws ImageError if the extension or the size rules the format out, or ArgumentError for an option
    /// out of range.
    PendingSave(const ImageBuffer& image, const std::filesystem::path& file, const SaveOptions& options = {});

    /// Encodes and writes what save_image() would have, without the device. Any thread may call it, and may
    /// call it again after a failure. @throws ImageError that names the file and the cause.
    void write() const;

private:
    detail::Shared<detail::PendingSaveState> state_;
};

}  // namespace clkit

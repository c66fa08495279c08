/// @file
/// The first half of load_image(), for programs that decode on other threads.
#pragma once

#include <clkit/detail/shared.hpp>
#include <clkit/image/image_file.hpp>

#include <cstddef>
#include <filesystem>
#include <span>

namespace clkit {

namespace detail {
struct DecodedState;
}

/// An image file, decoded at the file's own depth. Copies share its memory, and threads may share a
/// DecodedImage. It needs no device, and is in host memory unless you give it a Context.
class DecodedImage {
public:
    /// Decodes any file that load_image() takes. @throws ImageError that names the file and the cause.
    [[nodiscard]] static DecodedImage from_file(const std::filesystem::path& file,
                                                const LoadOptions& options = {});

    /// The same, but an image that is too large for `device` is refused from its header.
    [[nodiscard]] static DecodedImage from_file(const Device& device, const std::filesystem::path& file,
                                                const LoadOptions& options = {});

    /// Decodes a file's contents, which may go as soon as this returns.
    [[nodiscard]] static DecodedImage from_memory(std::span<const std::byte> contents,
                                                  const LoadOptions& options = {});

    /// The same two as fast as load_image(): a GPU decodes a large JPEG and keeps the samples. That waits for
    /// the context's queued work, and so does an upload() of such samples to any other context.
    ///@{
    [[nodiscard]] static DecodedImage from_file(const Context& context, const std::filesystem::path& file,
                                                const LoadOptions& options = {});
    [[nodiscard]] static DecodedImage from_memory(const Context& context, std::span<const std::byte> contents,
                                                  const LoadOptions& options = {});
    ///@}

    /// The size of the upright image, which is what upload() returns.
    ///@{
    [[nodiscard]] std::size_t width() const noexcept;
    [[nodiscard]] std::size_t height() const noexcept;
    ///@}

    /// 1 for gray, 2 for gray with alpha, 3 for colour and 4 for colour with alpha, once decoded.
    [[nodiscard]] std::size_t channels() const noexcept;

    /// 8 or 16 for integers, and 16 or 32 for floats. A file's other depths are widened to the next of these.
    [[nodiscard]] int bits_per_sample() const noexcept;

    /// The options with which save_image() does what save_image_in_place() does to this file, without
    /// decoding it again. They have the file's depth and quality, which you may change.
    [[nodiscard]] SaveOptions in_place_options() const;

    /// The image that load_image() returns for the same file and options. It does not wait for queued work,
    /// and this object may go at once. @throws ArgumentError above the device's largest allocation.
    [[nodiscard]] ImageBuffer upload(const Context& context) const;

private:
    explicit DecodedImage(const detail::Shared<const detail::DecodedState>& state) : state_{state} {}

    detail::Shared<const detail::DecodedState> state_;
};

}  // namespace clkit

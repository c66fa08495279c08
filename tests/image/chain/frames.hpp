// Frames on a device, beside the bytes that they were made from.
#pragma once

#include <clkit/image/pixel_chain.hpp>

#include "reference/frame.hpp"
#include "support/images.hpp"
#include "support/support.hpp"

#include <array>

namespace test {

using reference::HostFrame;

inline constexpr std::array pixel_formats{
    clkit::PixelFormat::rgba8,   clkit::PixelFormat::bgra8,   clkit::PixelFormat::rgb8,
    clkit::PixelFormat::gray8,   clkit::PixelFormat::gray16,  clkit::PixelFormat::gray32f,
    clkit::PixelFormat::rgba16f, clkit::PixelFormat::rgba32f, clkit::PixelFormat::nv12};

/// The largest HostFrame::max_error() of a result whose light is right to a float's rounding.
inline double allowed_error(clkit::PixelFormat format) {
    switch (format) {
        case clkit::PixelFormat::gray16: return 1;
        case clkit::PixelFormat::rgba16f: return 2e-3;
        case clkit::PixelFormat::gray32f:
        case clkit::PixelFormat::rgba32f: return 2e-5;
        default: return 0.6;
    }
}

class DeviceFrame {
public:
    /// The frame starts `offset` bytes into its buffer.
    DeviceFrame(const clkit::Context& context, HostFrame host, std::size_t offset = 0)
        : host_{std::move(host)},
          view_{clkit::Buffer<std::uint8_t>{context, offset + host_.bytes.size()}.slice(offset,
                                                                                        host_.bytes.size())} {
        view_.write(host_.bytes);
    }

    [[nodiscard]] clkit::Frame frame() const {
        return {view_, host_.width, host_.height, host_.format, host_.layout};
    }
    [[nodiscard]] const HostFrame& original() const { return host_; }

    /// Checks that the padding is as it was.
    [[nodiscard]] HostFrame read() const {
        HostFrame now = host_;
        now.bytes = view_.read();
        std::size_t changed = 0;
        for (std::size_t byte = 0; byte < now.bytes.size(); ++byte) {
            changed += now.bytes[byte] != host_.bytes[byte] && !now.is_sample(byte) ? 1 : 0;
        }
        CHECK(changed == 0);
        return now;
    }

private:
    HostFrame host_;
    clkit::BufferView<std::uint8_t> view_;
};

}  // namespace test

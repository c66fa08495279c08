// Turns NV12 video into a graded and sharpened RGBA preview of half the size. Each of three queues uploads,
// filters and downloads its own frames, so the transfers of some overlap the work on another.
#include <clkit/clkit.hpp>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <span>
#include <vector>

constexpr std::size_t width = 1280;
constexpr std::size_t height = 720;
constexpr int frame_count = 30;
constexpr std::size_t queue_count = 3;

/// Stands in for a camera or a decoder: a bright bar that moves across a dark, colourless picture.
void decode(int number, std::span<std::uint8_t> nv12) {
    for (std::size_t at = 0; at < width * height; ++at) {
        nv12[at] = at % width / 40 == static_cast<std::size_t>(number) ? 200 : 40;
    }
    std::ranges::fill(nv12.subspan(width * height), 128);
}

/// Stands in for a window or an encoder. Returns whether the bar is where it should be.
bool show(int number, std::span<const std::uint8_t> rgba) {
    const std::size_t bar_middle = 20 * static_cast<std::size_t>(number) + 10;
    return rgba[4 * bar_middle] > 200 && rgba[4 * ((bar_middle + 100) % (width / 2))] < 50;
}

/// The memory of one frame in flight. Only pinned memory moves while the host and the device do something
/// else.
struct Slot {
    clkit::Context queue;
    clkit::Buffer<std::uint8_t> nv12{queue,
                                     clkit::Frame::size_bytes(width, height, clkit::PixelFormat::nv12)};
    clkit::Buffer<std::uint8_t> rgba{
        queue, clkit::Frame::size_bytes(width / 2, height / 2, clkit::PixelFormat::rgba8)};
    clkit::Mapping<std::uint8_t> decoded = clkit::pinned<std::uint8_t>(queue, nv12.size());
    clkit::Mapping<std::uint8_t> preview = clkit::pinned<std::uint8_t>(queue, rgba.size());
    std::vector<clkit::Transfer> transfers{};
};

int main() try {
    const clkit::Context context;
    const auto look = clkit::PixelChain{}
                          .resize(width / 2, height / 2, clkit::Interpolation::area)
                          .exposure(0.3F)
                          .saturation(1.2F)
                          .unsharp_mask();
    std::vector<Slot> slots;
    while (slots.size() < queue_count) {
        slots.push_back({context.with_new_queue()});
    }

    int shown = 0;
    for (int number = 0; number < frame_count + int{queue_count}; ++number) {
        Slot& slot = slots[number % queue_count];
        if (!slot.transfers.empty()) {
            slot.transfers.clear();  // Waits for them.
            shown += show(number - int{queue_count}, slot.preview) ? 1 : 0;
        }
        if (number < frame_count) {
            decode(number, slot.decoded);
            slot.transfers.push_back(slot.nv12.write_async(slot.decoded));
            look.apply(clkit::Frame{slot.nv12, width, height, clkit::PixelFormat::nv12},
                       clkit::Frame{slot.rgba, width / 2, height / 2, clkit::PixelFormat::rgba8});
            slot.transfers.push_back(slot.rgba.read_async(slot.preview));
        }
    }

    std::cout << to_string(look.plan({slots[0].nv12, width, height, clkit::PixelFormat::nv12})) << "Showed "
              << shown << " of " << frame_count << " frames\n";
    return shown == frame_count ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

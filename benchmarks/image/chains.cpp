// Whole chains, and the 8-bit and video frames that applications have.
#include <clkit/clkit.hpp>

#include "image/contest.hpp"
#include "reference/color.hpp"
#include "reference/filter.hpp"
#include "reference/frame.hpp"
#include "reference/geometry.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/npp_frames.hpp"
#endif

#include <algorithm>
#include <cmath>
#include <random>

namespace {

using namespace bench;
using clkit::Border;
using clkit::ImageBuffer;
using clkit::Interpolation;
using clkit::PixelChain;
using clkit::PixelFormat;
using reference::HostFrame;

/// In codes, of which rounding alone gives a half. The peers round between their passes too.
constexpr double own_code_error = 0.6;
constexpr double peer_code_error = 1.6;

constexpr float grade_stops = 0.25F;
constexpr float grade_contrast = 1.2F;
constexpr float grade_saturation = 0.8F;

void require_frame(const HostFrame& result, const Expected& expected, const std::string& who,
                   double tolerance) {
    constexpr int samples = 1000;
    std::mt19937 random;
    for (int sample = 0; sample < samples; ++sample) {
        const int x = static_cast<int>(random() % result.width);
        require(result.error_at(expected, x, static_cast<int>(random() % result.height)) <= tolerance, who);
    }
}

clkit::Frame frame_in(const clkit::BufferView<std::uint8_t>& memory, const HostFrame& host) {
    return {memory, host.width, host.height, host.format, host.layout};
}

void time_frames(Comparison& comparison, const PixelChain& chain, const HostFrame& source, HostFrame& result,
                 const Expected& expected) {
    const clkit::Frame from = frame_in(clkit::Buffer{context(), source.bytes}, source);
    const clkit::Buffer to{context(), result.bytes};
    comparison.time_queued("clkit", [&] { chain.apply(from, frame_in(to, result)); });
    to.read(result.bytes);
    require_frame(result, expected, "clkit", own_code_error);
}

void compare_four_steps(Comparison& comparison, Interpolation method) {
    const Picture& input = picture();
    const Setup setup{.width = input.width / 2, .height = input.height / 2, .tolerance = 1e-4};
    const PixelChain grade =
        PixelChain{}.exposure(grade_stops).contrast(grade_contrast).saturation(grade_saturation);
    PixelChain chain;
    chain.median_filter(1).exposure(grade_stops).contrast(grade_contrast).saturation(grade_saturation);
    chain.unsharp_mask().resize(setup.width, setup.height, method);

    namespace steps = reference::steps;
    const Expected graded = stepped(
        median(input.view(), 1, Border::clamp),
        {steps::exposure(grade_stops), steps::contrast(grade_contrast), steps::saturation(grade_saturation)});
    const ImageBuffer source = input.upload();
    ImageBuffer first{context(), input.width, input.height};
    ImageBuffer second{context(), input.width, input.height};
    ImageBuffer result{context(), setup.width, setup.height};
    const Expected expected =
        resized(unsharp_mask(graded, {}, Border::clamp), setup.width, setup.height, method, Border::clamp);
    time_clkit(
        comparison, expected, [&](const ImageBuffer& from, ImageBuffer& to) { chain.apply(from, to); },
        setup);
    comparison.time_queued("single steps", [&] {
        clkit::median_filter(source, first, 1);
        grade.apply(first, first);
        clkit::unsharp_mask(first, second);
        clkit::resize(second, result, method);
    });
}

void compare_byte_blurs(Comparison& comparison, PixelFormat format) {
    constexpr int sigma = 2;
    HostFrame source = HostFrame::random(picture().width, picture().height, format);
    HostFrame result = source;
    time_frames(comparison, PixelChain{}.gaussian_blur(sigma), source, result,
                gaussian_blur(source.view(), sigma, Border::clamp));

    // The peers blur the codes, as if they were linear and premultiplied.
    source.layout =
        result.layout = {.alpha = clkit::AlphaMode::premultiplied, .curve = clkit::TransferCurve::linear};
    [[maybe_unused]] const Expected codes = gaussian_blur(source.view(), sigma, Border::clamp);
    [[maybe_unused]] const int channels = format == PixelFormat::gray8 ? 1 : 4;
#ifdef CLKIT_CUDA_PEERS
    if (on_nvidia()) {
        const cuda::Bytes from{source.bytes};
        const cuda::Bytes spare{from.size()};
        const cuda::Bytes to{from.size()};
        const cuda::Array<float> weights{gaussian(sigma)};
        const cuda::FrameSize size{source.width, source.height};
        comparison.time_cuda("NPP", [&] { cuda::blur_bytes(from, to, size, channels, weights); });
        to.read(result.bytes);
        require_frame(result, codes, "NPP", peer_code_error);
        comparison.time_cuda("NPP, two passes",
                             [&] { cuda::blur_bytes_separably(from, spare, to, size, channels, weights); });
        to.read(result.bytes);
        require_frame(result, codes, "NPP, two passes", 2 * peer_code_error);
    }
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        const cv::Mat from{source.height, source.width, CV_8UC(channels), source.bytes.data()};
        cv::Mat to{source.height, source.width, CV_8UC(channels), result.bytes.data()};
        const int taps = static_cast<int>(gaussian(sigma).size());
        comparison.time("OpenCV", [&] {
            cv::GaussianBlur(from, to, {taps, taps}, sigma, sigma, cv::BORDER_REPLICATE);
        });
        require_frame(result, codes, "OpenCV", peer_code_error);
    }
#endif
}

/// Pale waves with a little noise. On these, work on codes comes close to work on light, so NPP can be
/// checked too.
HostFrame waves() {
    HostFrame video = HostFrame::random(picture().width, picture().height, PixelFormat::nv12);
    const std::size_t luma_bytes = picture().pixels.size();
    for (std::size_t at = 0; at < video.bytes.size(); ++at) {
        const std::size_t row = at / video.width;
        const double wave = std::sin(static_cast<double>(at % video.width + row) / 90);
        video.bytes[at] =
            static_cast<std::uint8_t>(126 + (at < luma_bytes ? 80 : 6) * wave + video.bytes[at] % 4);
    }
    return video;
}

void compare_previews(Comparison& comparison) {
    const HostFrame source = waves();
    HostFrame result = HostFrame::random(source.width / 2, source.height / 2, PixelFormat::rgba8);
    PixelChain chain;
    chain.resize(result.width, result.height, Interpolation::area)
        .exposure(grade_stops)
        .saturation(grade_saturation)
        .unsharp_mask();
    const Expected halved =
        resized(source.view(), result.width, result.height, Interpolation::area, Border::clamp);
    const Expected expected = unsharp_mask(stepped(halved, {reference::steps::exposure(grade_stops),
                                                            reference::steps::saturation(grade_saturation)}),
                                           {}, Border::clamp);
    time_frames(comparison, chain, source, result, expected);
#ifdef CLKIT_CUDA_PEERS
    if (on_nvidia()) {
        constexpr double code_gamma = 2.2;
        constexpr double video_code_error = 12;
        const cuda::Bytes from{source.bytes};
        const cuda::Bytes spare{8 * picture().pixels.size()};
        const cuda::Bytes to{result.bytes.size()};
        const auto gain = static_cast<float>(std::exp2(grade_stops / code_gamma));
        for (const cuda::VideoRoute route : {cuda::VideoRoute::rgb_first, cuda::VideoRoute::luma_first}) {
            const std::string name =
                route == cuda::VideoRoute::rgb_first ? "NPP, RGB first" : "NPP, luma first";
            comparison.time_cuda(name, [&] {
                preview_video(route, from, spare, to, {source.width, source.height}, gain, grade_saturation);
            });
            to.read(result.bytes);
            require_frame(result, expected, name, video_code_error);
        }
    }
#endif
}

/// The picture is a product of stripes on each axis, which makes the reference cheap at any sigma.
void compare_wide_blurs(Comparison& comparison, int sigma) {
    const int width = picture().width;
    const int height = picture().height;
    const auto stripes = [](int at) { return at / 700 % 2 == 0 ? 1.0 : 0.0; };
    const Picture input = make_picture(width, height, [&](int x, int y) {
        return Color{stripes(x), stripes(y), stripes(x) * stripes(y), 1};
    });
    const std::vector<double> weights = reference::gaussian_weights(sigma);
    const auto blurred = [&](int at, int length) {
        double sum = 0;
        int from = at - static_cast<int>(weights.size() / 2);
        for (const double weight : weights) {
            sum += weight * stripes(std::clamp(from++, 0, length - 1));
        }
        return sum;
    };
    const Expected expected = Expected::lazy(width, height, [&](int x, int y) {
        return Color{blurred(x, width), blurred(y, height), blurred(x, width) * blurred(y, height), 1};
    });
    time_clkit(comparison, expected,
               [&](const ImageBuffer& from, ImageBuffer& to) {
                   clkit::gaussian_blur(from, to, static_cast<float>(sigma));
               },
               {.input = input, .tolerance = 1e-3});
}

/// Each queue uploads, blurs and downloads its own frames in turn, so the three kinds of work overlap.
void compare_streams(Comparison& comparison) {
    constexpr int queue_count = 3;
    constexpr int frames = 30;
    constexpr int sigma = 2;
    HostFrame host = HostFrame::random(3840, 2160, PixelFormat::rgba8);
    const std::size_t bytes = host.bytes.size();
    struct Slot {
        clkit::Buffer<std::uint8_t> source;
        clkit::Buffer<std::uint8_t> result;
        clkit::Mapping<std::uint8_t> in;
        clkit::Mapping<std::uint8_t> out;
    };
    std::vector<Slot> slots;
    for (int index = 0; index < queue_count; ++index) {
        const clkit::Context queue = context().with_new_queue();
        slots.push_back({{queue, bytes},
                         {queue, bytes},
                         clkit::pinned<std::uint8_t>(queue, bytes),
                         clkit::pinned<std::uint8_t>(queue, bytes)});
        std::ranges::copy(host.bytes, slots.back().in.begin());
    }
    const PixelChain blur = PixelChain{}.gaussian_blur(sigma);
    const auto stream = [&](bool uploads, bool blurs, bool downloads) {
        std::vector<clkit::Transfer> transfers;
        for (int frame = 0; frame < frames; ++frame) {
            Slot& slot = slots[frame % queue_count];
            if (uploads) {
                transfers.push_back(slot.source.write_async(slot.in));
            }
            if (blurs) {
                blur.apply(frame_in(slot.source, host), frame_in(slot.result, host));
            }
            if (downloads) {
                transfers.push_back(slot.result.read_async(slot.out));
            }
            slot.source.context().flush();
        }
    };
    comparison.time("clkit", [&] { stream(true, true, true); });
    HostFrame result = host;
    std::ranges::copy(slots.back().out, result.bytes.begin());
    require_frame(result, gaussian_blur(host.view(), sigma, Border::clamp), "clkit", own_code_error);
    comparison.time("uploads", [&] { stream(true, false, false); });
    comparison.time("downloads", [&] { stream(false, false, true); });
    comparison.time("both, without the blur", [&] { stream(true, false, true); });
}

const Suite chain_suite{[] {
    const std::string size = '/' + picture_size();
    add("chain/four_steps" + size + "/area",
        [](Comparison& row) { compare_four_steps(row, Interpolation::area); });
    add("chain/four_steps" + size + "/photo",
        [](Comparison& row) { compare_four_steps(row, Interpolation::photo); });
    add("chain/blur" + size + "/rgba8", [](Comparison& row) { compare_byte_blurs(row, PixelFormat::rgba8); });
    add("chain/blur" + size + "/gray8", [](Comparison& row) { compare_byte_blurs(row, PixelFormat::gray8); });
    add("chain/preview" + size + "/nv12", compare_previews);
    add("chain/stream/3840x2160/30_frames", compare_streams);
    add_rows("wide_blur", "sigma", {32, 64, 256, 4096}, compare_wide_blurs);
}};

}  // namespace

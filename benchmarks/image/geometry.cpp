// Resizing, rearranging and warping.
#include <clkit/image/geometry.hpp>

#include "image/contest.hpp"
#include "reference/geometry.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/geometry.hpp"
#include "cuda/npp_pixels.hpp"
#endif

#include <cmath>

namespace {

using namespace bench;
using clkit::Affine;
using clkit::Interpolation;

constexpr std::array method_names{"nearest", "bilinear", "bicubic", "lanczos", "area"};
#ifdef CLKIT_CPU_PEERS
constexpr std::array opencv_methods{cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC, cv::INTER_LANCZOS4,
                                    cv::INTER_AREA};
#endif

/// Each library has its own curves, which agree this well on a smooth picture.
constexpr double smooth_tolerance = 0.01;

/// `u` and `v` run from 0 to 1 across the picture.
Color smooth_color(double u, double v) {
    const auto wave = [](double t) { return std::abs(4 * t - std::round(4 * t)); };
    return {wave(u), wave(v), u * v, 1};
}

Picture smooth_picture(int width, int height) {
    return make_picture(width, height,
                        [&](int x, int y) { return smooth_color((x + 0.5) / width, (y + 0.5) / height); });
}

const Picture& full_smooth_picture() {
    static const Picture shared = smooth_picture(picture().width, picture().height);
    return shared;
}

const Picture& half_smooth_picture() {
    static const Picture shared = smooth_picture(picture().width / 2, picture().height / 2);
    return shared;
}

/// The larger of the two images has the picture's size.
void compare_resizes(Comparison& comparison, Interpolation method, double factor) {
    const Picture& input = factor > 1 ? half_smooth_picture() : full_smooth_picture();
    const Setup setup{input, static_cast<int>(input.width * factor), static_cast<int>(input.height * factor),
                      smooth_tolerance};
    const Expected expected =
        reference::resized(input.view(), setup.width, setup.height, method, clkit::Border::clamp);
    time_clkit(
        comparison, expected, [&](auto& source, auto& result) { clkit::resize(source, result, method); },
        setup);

    // NPP and OpenCV do not antialias with the other methods, which makes theirs another operation.
    [[maybe_unused]] const bool is_plain =
        factor > 1 || method == Interpolation::nearest || method == Interpolation::area;
#ifdef CLKIT_CUDA_PEERS
    if (is_plain) {
        time_cuda(
            comparison, "NPP", expected,
            [&](auto& source, auto&, auto& result) { cuda::resize(source, result, method); }, setup);
    }
    if (on_nvidia() && method != Interpolation::nearest) {
        const auto resize =
            cuda::by_hand::plan_resize(input.width, input.height, setup.width, setup.height, method);
        time_cuda(
            comparison, "CUDA two passes", expected,
            [&](auto& source, auto&, auto& result) { resize(source, result); }, setup);
    }
#endif
#ifdef CLKIT_CPU_PEERS
    if (is_plain && on_cpu()) {
        time_opencv(
            comparison, expected,
            [&](auto& source, auto& result) {
                cv::resize(source, result, result.size(), 0, 0, opencv_methods[static_cast<int>(method)]);
            },
            setup);
    }
#endif
}

void compare_warps(Comparison& comparison, Interpolation method) {
    const Picture& input = full_smooth_picture();
    const Setup setup{input, input.width, input.height, smooth_tolerance};
    // Enlarged until every pixel comes from inside the source, since NPP skips the others.
    const Affine map = Affine::translation(-input.width / 2.0, -input.height / 2.0)
                           .then(Affine::scaling(1.3, 1.3))
                           .then(Affine::rotation(10))
                           .then(Affine::translation(input.width / 2.0, input.height / 2.0));
    const Expected expected = reference::warped(input.view(), input.width, input.height, map.inverse(),
                                                method, clkit::Border::clamp);
    time_clkit(
        comparison, expected,
        [&](auto& source, auto& result) {
            clkit::warp_affine(source, result, map, method, clkit::Border::clamp);
        },
        setup);

    [[maybe_unused]] const Affine by_index =
        Affine::translation(0.5, 0.5).then(map).then(Affine::translation(-0.5, -0.5));
#ifdef CLKIT_CUDA_PEERS
    if (method != Interpolation::lanczos) {
        time_cuda(
            comparison, "NPP", expected,
            [&](auto& source, auto&, auto& result) { cuda::warp_affine(source, result, by_index, method); },
            setup);
    } else {
        time_cuda(
            comparison, "CUDA", expected,
            [&](auto& source, auto&, auto& result) {
                cuda::by_hand::warp_lanczos(source, result, by_index.inverse());
            },
            setup);
    }
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        const cv::Matx23d matrix{by_index.xx, by_index.xy, by_index.dx,
                                 by_index.yx, by_index.yy, by_index.dy};
        time_opencv(
            comparison, expected,
            [&](auto& source, auto& result) {
                cv::warpAffine(source, result, matrix, result.size(),
                               opencv_methods[static_cast<int>(method)], cv::BORDER_REPLICATE);
            },
            setup);
    }
#endif
}

void compare_crops(Comparison& comparison) {
    constexpr int margin = 101;
    const Setup setup{picture(), picture().width - 2 * margin, picture().height - 2 * margin};
    const Expected expected = reference::cropped(
        picture().view(),
        {margin, margin, static_cast<std::size_t>(setup.width), static_cast<std::size_t>(setup.height)});
    time_clkit(
        comparison, expected,
        [](auto& source, auto& result) {
            clkit::crop(source, result, {margin, margin, result.width(), result.height()});
        },
        setup);
#ifdef CLKIT_CUDA_PEERS
    time_cuda(
        comparison, "NPP", expected,
        [](auto& source, auto&, auto& result) { cuda::crop(source, result, margin, margin); }, setup);
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        time_opencv(
            comparison, expected,
            [&](auto& source, auto& result) {
                source.getMat()({margin, margin, setup.width, setup.height}).copyTo(result);
            },
            setup);
    }
#endif
}

void compare_flips(Comparison& comparison, clkit::Flip direction) {
    const Expected expected = reference::flipped(picture().view(), direction);
    time_clkit(comparison, expected,
               [&](auto& source, auto& result) { clkit::flip(source, result, direction); });
#ifdef CLKIT_CUDA_PEERS
    time_cuda(comparison, "NPP", expected,
              [&](auto& source, auto&, auto& result) { cuda::flip(source, result, direction); });
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        time_opencv(comparison, expected, [&](auto& source, auto& result) {
            cv::flip(source, result, direction == clkit::Flip::horizontal ? 1 : 0);
        });
    }
#endif
}

void compare_turns(Comparison& comparison) {
    const Setup setup{picture(), picture().height, picture().width};
    const Expected expected = reference::turned_clockwise(picture().view());
    time_clkit(
        comparison, expected,
        [](auto& source, auto& result) { clkit::rotate_quarter_turns(source, result, 1); }, setup);
#ifdef CLKIT_CUDA_PEERS
    time_cuda(
        comparison, "NPP transpose", reference::flipped(expected, clkit::Flip::horizontal),
        [](auto& source, auto&, auto& result) { cuda::transpose(source, result); }, setup);
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        time_opencv(
            comparison, expected,
            [](auto& source, auto& result) { cv::rotate(source, result, cv::ROTATE_90_CLOCKWISE); }, setup);
    }
#endif
}

const Suite suite{[] {
    const auto row = [](const std::string& name, const std::string& variant) {
        return "geometry/" + name + '/' + picture_size() + variant;
    };
    for (std::size_t index = 0; index < method_names.size(); ++index) {
        const auto method = static_cast<Interpolation>(index);
        const std::string name = std::string{'/'} + method_names[index];
        const auto add_resize = [&](const char* operation, double factor) {
            add(row(operation, name),
                [=](Comparison& comparison) { compare_resizes(comparison, method, factor); });
        };
        add_resize("halve", 0.5);
        if (method == Interpolation::lanczos || method == Interpolation::area) {
            add_resize("shrink0.15", 0.15);
        }
        if (method != Interpolation::area) {
            add_resize("double", 2);
            add(row("warp", name), [=](Comparison& comparison) { compare_warps(comparison, method); });
        }
    }
    add(row("crop", ""), compare_crops);
    add(row("flip", "/horizontal"),
        [](Comparison& comparison) { compare_flips(comparison, clkit::Flip::horizontal); });
    add(row("flip", "/vertical"),
        [](Comparison& comparison) { compare_flips(comparison, clkit::Flip::vertical); });
    add(row("quarter_turn", ""), compare_turns);
}};

}  // namespace

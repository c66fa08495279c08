// Every algorithm and filter on a device with groups of 64, 16 KiB of local memory, no doubles and no images.
#include <clkit/clkit.hpp>

#include "algorithm/sort/sort_check.hpp"
#include "core/driver/quirks.hpp"
#include "shim/shim.hpp"
#include "support/images.hpp"

namespace {

using clkit::Border;
using clkit::Buffer;
using clkit::ImageBuffer;
using clkit::Range;
using test::check_refused;
using test::Color;
using test::Image;
using test::max_error;
using test::shim::Pretence;
using test::operator+, test::operator*;  // NOLINT(misc-unused-using-decls): the check misses operators.
namespace reference = test::reference;

constexpr double tolerance = 2e-5;

/// Takes the path for GPUs.
struct SmallDevice {
    Pretence pretence{Pretence::Kind::small_device};
    clkit::Context context{{.portable = true}};

    [[nodiscard]] bool lacks_room() const {
        const bool lacks = clkit::detail::quirks::doubles_local_memory(context.device());
        if (lacks) {
            test::skip("the driver counts local arrays twice, which leaves only 8 KiB");
        }
        return lacks;
    }
};

/// More than one tile or strip in both directions.
struct SmallDeviceWithImage : SmallDevice {
    Image image = Image::random(70, 37);
    ImageBuffer source = image.upload(context);
};

template <class T>
std::vector<T> small_numbers(std::size_t count, std::size_t limit) {
    std::vector<T> numbers(count);
    std::ranges::transform(test::random_elements<std::uint32_t>(count, limit), numbers.begin(),
                           [&](std::uint32_t bits) { return static_cast<T>(bits % limit); });
    return numbers;
}

/// A plane of colours, which every interpolation keeps exactly.
Color ramp(double x, double y) {
    return {x / 512, y / 512, (x + y) / 1024, 1};
}

/// Away from the edges, where the border bends the ramp.
double error_from_ramp(const ImageBuffer& image, const clkit::Affine& to_source) {
    constexpr std::size_t margin = 6;
    const ImageBuffer inner =
        clkit::crop(image, {margin, margin, image.width() - 2 * margin, image.height() - 2 * margin});
    const clkit::Affine map = clkit::Affine::translation(margin + 0.5, margin + 0.5).then(to_source);
    return max_error(
        inner, Image{static_cast<int>(inner.width()), static_cast<int>(inner.height()), [&](int x, int y) {
                         return ramp(map.xx * x + map.xy * y + map.dx, map.yx * x + map.yy * y + map.dy);
                     }});
}

}  // namespace

TEST_SUITE_BEGIN("small device");

TEST_CASE_FIXTURE(SmallDevice, "the small device refuses what it lacks, and the library says what that is") {
    const clkit::Program program{context, R"(
        #include <clkit/atomics.cl>
        kernel void stage(global float* sum, local float* tile) { *tile = 1; clkit_atomic_add_f32(sum, *tile); }
        kernel void look(read_only image2d_t image) {})"};
    const clkit::Kernel stage = program.kernel("stage");
    const Buffer sum{context, std::vector{0.0F}};
    stage(Range{64}.local(64), sum, clkit::Local<float>{1024});
    CHECK(sum.read().front() == 64);
    check_refused([&] { stage(Range{128}.local(128), sum, clkit::Local<float>{1}); }, {"128", "limit of 64"});
    check_refused([&] { stage(Range{1}, sum, clkit::Local<float>{4097}); }, {"local memory is 16384"});

    check_refused([&] { clkit::Texture{context, clkit::TextureFormat::rgba8, 1, 1}; }, {"no image support"});
    check_refused([&] { clkit::Sampler{context}; }, {"no image support"});
    check_refused(
        [&] {
            program.kernel("look")(Range{1}, ImageBuffer{context, 1, 1});
        },
        {"no image support", "global float4*"});

    const Buffer<double> doubles{context, 4};
    const Buffer<float> floats{context, 4};
    const Buffer<int> indices{context, 4};
    check_refused([&] { return clkit::sum(doubles); }, {"cl_khr_fp64"});
    check_refused([&] { clkit::inclusive_scan(doubles, doubles); }, {"cl_khr_fp64"});
    check_refused([&] { clkit::scatter_add(indices, doubles, doubles.clone()); }, {"cl_khr_fp64"});
    check_refused([&] { clkit::histogram(doubles, floats, floats.clone(), {}); }, {"cl_khr_fp64"});
    check_refused<clkit::BuildError>(
        [&] {
            clkit::Program{context, "kernel void k(global double* x) {}"};
        },
        {"no_doubles"});
}

TEST_CASE_FIXTURE(SmallDevice, "copy and fill on a small device") {
    std::vector<double> expected = small_numbers<double>(3000, 1000);
    const Buffer x{context, expected};
    clkit::copy(x.slice(0, 1500), x.slice(1500, 1500));
    std::copy_n(expected.begin(), 1500, expected.begin() + 1500);
    clkit::fill(x.slice(1, 999), 0.1);
    std::fill_n(expected.begin() + 1, 999, 0.1);
    clkit::fill(x.slice(0, 3).as<std::array<double, 3>>(), {0.1, 0.2, 0.3});
    std::ranges::copy(std::array{0.1, 0.2, 0.3}, expected.begin());
    CHECK(x.read() == expected);
}

// Elements of 8 bytes need the most local memory.
TEST_CASE_FIXTURE(SmallDevice, "sorts on a small device") {
    if (!test::runs_sweep()) {
        return;
    }
    using Wide = std::array<std::uint64_t, 5>;
    test::check_sort<double, Wide>(context, 300, test::Pattern::extremes);
    test::check_sort<double, Wide>(context, 9001, test::Pattern::random, {}, 9000);
}

TEST_CASE_FIXTURE(SmallDevice, "scan, reduce and compact on a small device") {
    const auto input = test::random_elements<std::uint64_t>(9001, 1);
    const Buffer x{context, input};
    const Buffer<std::uint64_t> output{context, input.size()};
    std::vector<std::uint64_t> expected(input.size());
    std::inclusive_scan(input.begin(), input.end(), expected.begin());
    clkit::inclusive_scan(x, output);
    CHECK(output.read() == expected);
    CHECK(clkit::sum(x) == expected.back());
    CHECK(clkit::max(x) == std::ranges::max(input));

    std::vector<std::uint8_t> flags(input.size());
    std::ranges::transform(input, flags.begin(), [](std::uint64_t value) { return value % 2; });
    expected = input;
    std::erase_if(expected, [](std::uint64_t value) { return value % 2 == 0; });
    CHECK(output.slice(0, clkit::compact(x, Buffer{context, flags}, output)).read() == expected);
}

TEST_CASE_FIXTURE(SmallDevice, "histograms on a small device") {
    // Copies of the bins fill the local memory, then one table does, then it no longer fits.
    for (const std::size_t bins : {120, 3840, 3841}) {
        const std::size_t count = 16 * bins * context.device().limits().compute_units + 1;
        const auto indices = small_numbers<std::uint32_t>(count, bins);
        const auto weights = small_numbers<float>(count, 8);
        std::vector<float> expected(bins);
        for (std::size_t index = 0; index < count; ++index) {
            expected[indices[index]] += weights[index];
        }
        const Buffer<float> sums{context, bins};
        clkit::histogram(Buffer{context, indices}, Buffer{context, weights}, sums);
        CHECK(sums.read() == expected);
    }
}

// The radii are the largest that each shape of kernel takes, and so need the most local memory.
TEST_CASE_FIXTURE(SmallDeviceWithImage, "separable filters on a small device") {
    if (!test::runs_sweep()) {
        return;
    }
    if (lacks_room()) {
        return;
    }
    for (const float sigma : {2.0F, 4.0F, 5.0F}) {
        CHECK(max_error(clkit::gaussian_blur(source, sigma), gaussian_blur(image, sigma, Border::clamp)) <
              tolerance);
    }
    CHECK(max_error(clkit::unsharp_mask(source, {.sigma = 4}),
                    reference::unsharp_mask(image, {.sigma = 4}, Border::clamp)) < tolerance);
    CHECK(max_error(clkit::box_blur(source, 13), reference::box_blur(image, 13, Border::clamp)) < tolerance);
    CHECK(max_error(clkit::erode(source, 13), reference::erode(image, 13, Border::clamp)) == 0);
    CHECK(max_error(clkit::dilate(source, 1), reference::dilate(image, 1, Border::clamp)) == 0);
}

TEST_CASE_FIXTURE(SmallDeviceWithImage, "window filters on a small device") {
    if (!test::runs_sweep()) {
        return;
    }
    for (const auto& [width, height] : {std::pair{9U, 1U}, {15U, 3U}, {17U, 5U}}) {
        std::vector<float> values = small_numbers<float>(std::size_t{width} * height, 5);
        std::ranges::transform(values, values.begin(), [](float value) { return (value - 2) / 64; });
        const clkit::WeightMatrix weights{width, height, values};
        CHECK(max_error(clkit::convolve(source, weights, Border::zero, clkit::ConvolveAlpha::keep),
                        reference::convolve(image, weights, Border::zero, clkit::ConvolveAlpha::keep)) <
              tolerance);
    }
    for (const int radius : {1, 2}) {
        CHECK(max_error(clkit::median_filter(source, radius),
                        reference::median(image, radius, Border::clamp)) == 0);
    }
    CHECK(max_error(clkit::sobel(source), reference::sobel(image, Border::clamp)) < tolerance);
    CHECK(max_error(clkit::bilateral_filter(source), reference::bilateral(image, {}, Border::clamp)) <
          tolerance);
}

TEST_CASE_FIXTURE(SmallDevice, "geometry on a small device") {
    if (lacks_room()) {
        return;
    }
    using clkit::Affine;
    constexpr int side = 512;
    const Image image{side, side, [](int x, int y) { return ramp(x + 0.5, y + 0.5); }};
    const ImageBuffer source = image.upload(context);
    CHECK(max_error(clkit::flip(source, clkit::Flip::horizontal),
                    {side, side, [&](int x, int y) { return image.at(side - 1 - x, y); }}) == 0);
    CHECK(max_error(clkit::rotate_quarter_turns(source, 1),
                    {side, side, [&](int x, int y) { return image.at(y, side - 1 - x); }}) == 0);
    // In one pass and in two.
    for (const int factor : {2, 32}) {
        CHECK(error_from_ramp(
                  clkit::resize(source, side / factor, side / factor, clkit::Interpolation::bicubic),
                  Affine::scaling(factor, factor)) < tolerance);
    }
    const Affine warp =
        Affine::scaling(1.5, 1.5).then(Affine::rotation(5)).then(Affine::translation(-40, -90));
    CHECK(error_from_ramp(clkit::warp_affine(source, warp), warp.inverse()) < tolerance);
}

TEST_CASE_FIXTURE(SmallDeviceWithImage, "colour steps and statistics on a small device") {
    const auto mapped = [&](const auto& change) {
        return Image{image.width(), image.height(), [&](int x, int y) { return change(image.at(x, y)); }};
    };
    CHECK(max_error(clkit::exposure(source, 1), mapped([](Color c) {
                        return Color{2 * c[0], 2 * c[1], 2 * c[2], c[3]};
                    })) < tolerance);
    CHECK(max_error(clkit::composite_over(source, source),
                    mapped([](Color c) { return c + (1 - c[3]) * c; })) < tolerance);
    // Every other step, in a chain that ends in white.
    const auto chain = clkit::PixelChain{}
                           .contrast(2)
                           .saturation(0.5F)
                           .grayscale()
                           .color_matrix({})
                           .levels({})
                           .tone_map()
                           .expression("rgb * 0.5")
                           .invert()
                           .threshold(0.25F);
    CHECK(max_error(chain.apply(source), mapped([](Color c) {
                        return Color{c[3], c[3], c[3], c[3]};
                    })) < tolerance);

    const std::vector<clkit::Pixel> pixels = source.read();
    double alpha = 0;
    for (const clkit::Pixel& pixel : pixels) {
        alpha += pixel.a / static_cast<double>(pixels.size());
    }
    CHECK(std::abs(clkit::channel_statistics(source).a.mean - alpha) < tolerance);
    // In local memory, and as many as find_levels() uses, which do not fit.
    for (const std::size_t bins : {512, 2048}) {
        std::vector<std::uint64_t> expected(bins);
        for (const clkit::Pixel& pixel : pixels) {
            ++expected[std::min(static_cast<std::size_t>(pixel.a * static_cast<float>(bins)), bins - 1)];
        }
        CHECK(clkit::histogram(source, {.bins = bins}).a == expected);
    }
}

TEST_CASE_FIXTURE(SmallDevice, "samples reach an image and come back on a small device") {
    ImageBuffer image{context, 150, 3};
    const auto samples = test::random_elements<std::uint8_t>(image.pixels().size() * 3, 1);
    const clkit::HostLayout layout{.order = clkit::ChannelOrder::rgb};
    clkit::write_pixels(image, samples, layout);
    std::vector<std::uint8_t> result(samples.size());
    clkit::read_pixels(image, result, layout);
    CHECK(result == samples);
}

TEST_SUITE_END();

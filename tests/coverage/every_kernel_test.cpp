// Every built-in kernel outside NVIDIA's path, on inputs that span several work-groups but are small enough
// for a simulator that checks each access. It fails when kernels/ holds a kernel that nothing here reaches.
#include <clkit/clkit.hpp>

#include "algorithm/sort/sort_check.hpp"
#include "core/runtime/context_capabilities.hpp"
#include "coverage/codec_kernels.hpp"
#include "coverage/kernel_coverage.hpp"
#include "reference/frame.hpp"
#include "reference/geometry.hpp"
#include "shim/shim.hpp"
#include "support/images.hpp"

#include <iostream>

namespace {

namespace reference = test::reference;
using clkit::Border;
using clkit::Context;
using clkit::ConvolveAlpha;
using clkit::ImageBuffer;
using std::uint32_t;
using test::Color;
using test::Guarded;
using test::Image;
using test::max_error;
using test::Pattern;
using test::random_elements;
using test::operator+, test::operator*;  // NOLINT(misc-unused-using-decls): the check misses operators.
using Words = std::vector<uint32_t>;

constexpr double rounding = 1e-5;

void check_copy_and_fill(const Context& context) {
    using Triple = std::array<std::uint16_t, 3>;
    constexpr std::size_t size = 5003;
    const Words words = random_elements<uint32_t>(size, 1);
    const Guarded destination{context, Words(size)};
    clkit::copy(Guarded{context, words}.view(), destination.view(), clkit::CopyKernel::float4);
    CHECK(destination.holds(words));
    clkit::fill(destination.view(), 7);
    CHECK(destination.holds(Words(size, 7)));

    const Guarded triples{context, std::vector<Triple>(size)};
    clkit::fill(triples.view(), {1, 2, 3});
    CHECK(triples.holds(std::vector<Triple>(size, {1, 2, 3})));
}

void check_scan_and_compaction(const Context& context) {
    const std::size_t size = test::several_tiles(context);
    const Words words = random_elements<uint32_t>(size, 1);
    const Guarded input{context, words, 3};
    const Guarded output{context, words};
    Words expected(size);
    std::partial_sum(words.begin(), words.end(), expected.begin());
    clkit::inclusive_scan(input.view(), output.view());
    CHECK(output.holds(expected));
    CHECK(clkit::sum(input.view()) == expected.back());

    std::vector<std::uint8_t> flags(size);
    std::ranges::transform(words, flags.begin(), [](uint32_t word) { return word % 3; });
    const auto end =
        std::ranges::copy_if(words, expected.begin(), [](uint32_t word) { return word % 3 != 0; }).out;
    CHECK(clkit::compact(input.view(), Guarded{context, flags}.view(), output.view()) ==
          end - expected.begin());
    CHECK(output.holds(expected));
}

void check_composed_algorithms(const Context& context) {
    const Guarded evens{context, Words(4)};
    clkit::copy(clkit::Expression<uint32_t>{context, 4, "2 * i"}, evens.view());
    CHECK(evens.holds({0, 2, 4, 6}));
    CHECK(clkit::reduce(evens.view(), clkit::Operator<uint32_t>{"b != 0 ? b : a", 0}) == 6);

    const Guarded order{context, Words{1, 3, 0, 2}};
    const Guarded output{context, Words(4)};
    clkit::gather(evens.view(), order.view(), output.view());
    CHECK(output.holds({2, 6, 0, 4}));
    clkit::scatter(evens.view(), order.view(), output.view());
    CHECK(output.holds({4, 0, 6, 2}));
    clkit::lower_bound(evens.view(), order.view(), output.view());
    CHECK(output.holds({1, 2, 0, 1}));
    // Philox's published answer for a counter and a key of 0.
    clkit::fill_uniform(output.view());
    CHECK(output.holds({0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
}

void check_runs_and_segments(const Context& context) {
    constexpr uint32_t size = 9000;
    const Words keys = random_elements<uint32_t>(size, 1);
    const Guarded offsets{context, Words{0, 5, 5, size}};
    const Guarded sorted{context, keys};
    clkit::sort(sorted.view(), {.end_bit = 8, .segments = offsets.view()});
    Words expected = keys;
    const auto low_byte = [](uint32_t key) { return key % 256; };
    std::ranges::stable_sort(std::span{expected}.first(5), {}, low_byte);
    std::ranges::stable_sort(std::span{expected}.subspan(5), {}, low_byte);
    CHECK(sorted.holds(expected));

    const Guarded ones{context, Words(size, 1)};
    const Guarded totals{context, Words(3)};
    clkit::sum(ones.view(), totals.view(), {.segments = offsets.view()});
    CHECK(totals.holds({5, 0, size - 5}));
    const Guarded output{context, Words(4)};
    clkit::inclusive_scan_by_key(offsets.view(), offsets.view(), output.view());
    CHECK(output.holds({0, 5, 10, size}));
    CHECK(clkit::run_lengths(offsets.view(), output.view().slice(0, 3), totals.view()) == 3);
    CHECK(totals.holds({1, 2, 1}));
    clkit::merge(offsets.view().slice(0, 2), totals.view().slice(0, 2), output.view());
    CHECK(output.holds({0, 1, 2, 5}));
}

/// Large enough for blocks to be ranked, and for keys to be indexed.
void check_ranks_and_index(const Context& context) {
    constexpr uint32_t size = 1 << 18;
    const clkit::Expression<uint32_t> evens{context, size, "2 * i"};
    const Guarded best{context, Words(2)};
    clkit::top_k(evens, best.view());
    CHECK(best.holds({2 * size - 2, 2 * size - 4}));
    const Guarded places{context, Words(size)};
    const Guarded two{context, Words{2}};
    clkit::lower_bound(evens,
                       clkit::counted(clkit::Expression<uint32_t>{context, size, "1001 * i"}, two.view()),
                       places.view());
    CHECK(places.view().slice(0, 3).read() == Words{0, 501, 0});
}

void check_sorts(const Context& context) {
    const std::size_t large = test::several_tiles(context);
    test::check_sort<uint32_t, uint32_t>(context, 700, Pattern::extremes,
                                         {.order = clkit::Order::descending});
    test::check_sort<uint32_t, uint32_t>(context, large, Pattern::random, {.end_bit = 13}, large - 9);
    test::check_sort<uint32_t, uint32_t>(context, large, Pattern::few, {.end_bit = 16});
    test::check_sort<uint32_t, std::array<char, 84>>(context, 100, Pattern::few);
}

void check_scatter_add(const Context& context) {
    const std::vector<std::uint8_t> indices = random_elements<std::uint8_t>(5003, 1);
    const Words values = random_elements<uint32_t>(indices.size(), 2);
    Words expected(256, 1);
    const Guarded bins{context, expected};
    for (std::size_t item = 0; item < indices.size(); ++item) {
        expected[indices[item]] += values[item];
    }
    clkit::scatter_add(Guarded{context, indices}.view(), Guarded{context, values}.view(), bins.view());
    CHECK(bins.holds(expected));

    // So many floats for bins in global memory are added by way of partial sums.
    const std::vector<float> ones(indices.size(), 1);
    std::vector<float> counts(indices.size(), 1);
    const Guarded cells{context, counts};
    for (const std::uint8_t index : indices) {
        ++counts[index];
    }
    clkit::scatter_add(Guarded{context, indices}.view(), Guarded{context, ones}.view(), cells.view());
    CHECK(cells.holds(counts));
}

void check_separable_filters(const Image& image, const ImageBuffer& source) {
    CHECK(max_error(clkit::gaussian_blur(source, 1),
                    test::reference::gaussian_blur(image, 1, Border::clamp)) < rounding);
    CHECK(max_error(clkit::box_blur(source, {30, 26}, Border::mirror),
                    reference::box_blur(image, {30, 26}, Border::mirror)) < rounding);
    CHECK(max_error(clkit::dilate(source, {9, 2}, Border::wrap),
                    reference::dilate(image, {9, 2}, Border::wrap)) == 0);

    // Too wide for one pass on any path.
    const Image small = Image::random(9, 11);
    const clkit::UnsharpOptions wide{.sigma = 50};
    CHECK(max_error(clkit::unsharp_mask(small.upload(source.context()), wide, Border::zero),
                    reference::unsharp_mask(small, wide, Border::zero)) < rounding);
}

void check_convolution(const Image& image, const ImageBuffer& source, std::size_t width) {
    std::vector<float> values(3 * width);
    std::ranges::generate(values, [next = 0.0F]() mutable { return std::sin(++next) / 16; });
    const clkit::WeightMatrix weights{width, 3, values};
    CHECK(max_error(clkit::convolve(source, weights, Border::zero, ConvolveAlpha::keep),
                    reference::convolve(image, weights, Border::zero, ConvolveAlpha::keep)) < rounding);
}

void check_window_filters(const Image& image, const ImageBuffer& source) {
    for (const std::size_t width : {5, 17}) {
        check_convolution(image, source, width);
    }
    CHECK(max_error(clkit::sobel(source), reference::sobel(image, Border::clamp)) < rounding);
    for (const int radius : {1, 2}) {
        CHECK(max_error(clkit::median_filter(source, radius),
                        reference::median(image, radius, Border::clamp)) == 0);
    }
    const clkit::BilateralOptions options{.sigma_space = 0.5F, .sigma_color = 1};
    CHECK(max_error(clkit::bilateral_filter(source, options),
                    reference::bilateral(image, options, Border::clamp)) < rounding);
}

void check_shrinking(const Context& context, const Image& image, int across, int down) {
    const Image means{image.width() / across, image.height() / down, [&](int x, int y) {
                          Color sum{};
                          for (int at = 0; at < across * down; ++at) {
                              sum = sum + image.at(x * across + at % across, y * down + at / across);
                          }
                          return 1.0 / (across * down) * sum;
                      }};
    CHECK(max_error(
              clkit::resize(image.upload(context), means.width(), means.height(), clkit::Interpolation::area),
              means) < rounding);
}

void check_geometry(const Image& image, const ImageBuffer& source) {
    const int width = image.width();
    const int height = image.height();
    CHECK(max_error(clkit::rotate_quarter_turns(source, 1),
                    {height, width, [&](int x, int y) { return image.at(y, height - 1 - x); }}) == 0);
    CHECK(max_error(clkit::warp_affine(source, clkit::Affine::translation(0.5, -2)),
                    {width, height, [&](int x, int y) {
                         return 0.5 *
                                (image.at(x - 1, y + 2, Border::zero) + image.at(x, y + 2, Border::zero));
                     }}) < rounding);
    check_shrinking(source.context(), image, 3, 3);
    check_shrinking(source.context(), Image::random(2200, 2), 1100, 2);
}

void check_color(const Image& image, const ImageBuffer& source) {
    const auto each_pixel = [&](const std::function<Color(const Color&)>& change) {
        return Image{image.width(), image.height(), [&](int x, int y) { return change(image.at(x, y)); }};
    };
    CHECK(max_error(clkit::exposure(source, 1), each_pixel([](const Color& c) {
                        return Color{2 * c[0], 2 * c[1], 2 * c[2], c[3]};
                    })) < rounding);
    CHECK(max_error(clkit::composite_over(source, source),
                    each_pixel([](const Color& c) { return (2 - c[3]) * c; })) < rounding);

    const int count = image.width() * image.height();
    double alpha_sum = 0;
    std::vector<std::uint64_t> halves(2);
    for (int at = 0; at < count; ++at) {
        const double alpha = image.at(at % image.width(), at / image.width())[3];
        alpha_sum += alpha;
        ++halves[alpha < 0.5 ? 0 : 1];
    }
    CHECK(clkit::channel_statistics(source).a.mean == doctest::Approx(alpha_sum / count));
    CHECK(clkit::histogram(source, {.bins = 2}).a == halves);
}

void check_warps(const Image& image, const ImageBuffer& source) {
    const Image shifted = image.derive([=](int x, int y) { return image.at(x - 2, y, Border::zero); });
    CHECK(max_error(clkit::warp_perspective(source, {{{{1, 0, 2}, {0, 1, 0}, {0, 0, 1}}}}), shifted) <
          rounding);
    const Image map = image.derive([](int x, int y) { return Color{x - 1.5, y + 0.5, 0, 1}; });
    CHECK(max_error(clkit::remap(source, map.upload(source.context())), shifted) < rounding);
}

/// Every kind of stage, so that Oclgrind sees each use its tile.
void check_chains(const Context& context) {
    using clkit::Interpolation;
    using clkit::PixelFormat;
    const auto check = [&](const clkit::PixelChain& chain, const reference::HostFrame& from,
                           PixelFormat format, const Image& expected) {
        reference::HostFrame to = reference::HostFrame::random(expected.width(), expected.height(), format);
        const clkit::Buffer result{context, to.bytes};
        chain.apply({clkit::Buffer{context, from.bytes}, from.width, from.height, from.format},
                    clkit::Frame{result, to.width, to.height, format});
        result.read(to.bytes);
        CHECK(to.max_error(expected) < 0.6);
    };
    const auto color = reference::HostFrame::random(70, 22, PixelFormat::rgba8);
    const Image sharp = unsharp_mask(median(color.image(), 1, Border::wrap), {.sigma = 0.5F}, Border::mirror);
    check(clkit::PixelChain{}
              .median_filter(1, Border::wrap)
              .unsharp_mask({.sigma = 0.5F}, Border::mirror)
              .resize(50, 14),
          color, PixelFormat::nv12, resized(sharp, 50, 14, Interpolation::photo, Border::clamp));
    const auto gray = reference::HostFrame::random(150, 38, PixelFormat::gray8);
    const Image turned = turned_clockwise(resized(gray.image(), 75, 19, Interpolation::area, Border::clamp));
    check(clkit::PixelChain{}
              .resize(75, 19, Interpolation::area)
              .rotate_quarter_turns(1)
              .crop({2, 3, 16, 70})
              .dilate({2, 1})
              .resize(8, 35, Interpolation::area)
              .sobel(),
          gray, PixelFormat::gray8,
          sobel(resized(dilate(cropped(turned, {2, 3, 16, 70}), {2, 1}, Border::clamp), 8, 35,
                        Interpolation::area, Border::clamp),
                Border::clamp));
}

template <class Sample>
void check_samples(const Context& context, Sample white) {
    constexpr int width = 67;
    constexpr int height = 5;
    const auto gray = [&](int at) { return static_cast<Sample>(at % 5 * 0.25 * white); };
    std::vector<Sample> samples(std::size_t{width} * height);
    std::ranges::generate(samples, [&, at = 0]() mutable { return gray(at++); });
    const clkit::HostLayout layout{.order = clkit::ChannelOrder::gray, .curve = clkit::TransferCurve::linear};

    ImageBuffer image{context, width, height};
    clkit::write_pixels(image, samples, layout);
    CHECK(max_error(image, {width, height, [&](int x, int y) {
                                const double light = static_cast<double>(gray(y * width + x)) / white;
                                return Color{light, light, light, 1};
                            }}) < rounding);
    std::vector<Sample> returned(samples.size());
    clkit::read_pixels(image, returned, layout);
    CHECK(
        std::ranges::equal(returned, samples, [](double a, double b) { return std::abs(a - b) < rounding; }));
}

void check_all(const Context& context) {
    const Image image = Image::random(75, 21);
    check_copy_and_fill(context);
    check_scan_and_compaction(context);
    check_composed_algorithms(context);
    check_runs_and_segments(context);
    check_ranks_and_index(context);
    check_sorts(context);
    check_scatter_add(context);

    const ImageBuffer source = image.upload(context);
    check_separable_filters(image, source);
    check_window_filters(image, source);
    check_geometry(image, source);
    check_warps(image, source);
    check_color(image, source);
    check_chains(context);
    check_samples<std::uint8_t>(context, 255);
    check_samples<float>(context, 1);
    if (context.options().portable) {
        test::check_jpeg_kernels(context);
        test::check_channel_kernels(context);
    }
}

}  // namespace

TEST_CASE("every kernel runs, and matches the reference") {
    for (const Context& context : test::contexts()) {
        INFO("portable ", context.options().portable);
        check_all(context);
    }

    if (clkit::kernel_path(test::context()) != clkit::KernelPath::cpu) {
        return test::skip("the kernels for CPUs do not run on this device");
    }
    const test::KernelCoverage coverage = test::kernel_coverage();
    std::cout << "[clkit] kernels launched: " << coverage.launched.size() << " of "
              << coverage.launched.size() + coverage.missed.size() << '\n';
    CHECK(!coverage.launched.empty());
    for (const std::string& kernel : coverage.missed) {
        FAIL_CHECK("nothing here launches " << kernel);
    }
}

// CTest runs this by itself, with CLKIT_LAUNCH_PARTS set.
TEST_CASE("every kernel runs in parts, and within a low limit on its groups" *
          doctest::test_suite("constrained") * doctest::skip()) {
    if (!test::runs_sweep()) {
        return;
    }
    const test::shim::Pretence pretence{test::shim::Pretence::Kind::low_kernel_limits};
    const test::shim::LaunchWatch watch{[](const test::shim::Launch& launch) {
        const bool is_part = launch.offset[2] != 0;
        CHECK((is_part || launch.global == launch.local));
        return true;
    }};
    for (const bool portable : {false, true}) {
        INFO("portable ", portable);
        check_all(Context{{.portable = portable, .cache_bytes = 0}});
    }
}

// It compiles every kernel three more times, so it runs only with --no-skip.
TEST_CASE("every kernel runs with each vendor's defaults" * doctest::test_suite("vendors") *
          doctest::skip()) {
    using enum test::shim::Pretence::Kind;
    using clkit::detail::GpuVendor;
    for (const auto& kind :
         {std::pair{amd_gpu, GpuVendor::amd}, {intel_gpu, GpuVendor::intel}, {arm_gpu, GpuVendor::arm}}) {
        INFO("vendor ", static_cast<int>(kind.second));
        const test::shim::Pretence pretence{kind.first};
        const Context context{{.cache_bytes = 0}};
        REQUIRE(clkit::detail::capabilities(context).vendor == kind.second);
        check_all(context);

        // The shapes that check_all() does not reach.
        const Image image = Image::random(75, 41);
        const ImageBuffer source = image.upload(context);
        for (const clkit::UnsharpOptions options : {clkit::UnsharpOptions{.sigma = 2}, {.sigma = 4}}) {
            CHECK(max_error(clkit::unsharp_mask(source, options),
                            reference::unsharp_mask(image, options, Border::clamp)) < rounding);
        }
        for (const std::size_t width : {9, 15}) {
            check_convolution(image, source, width);
        }
    }
}

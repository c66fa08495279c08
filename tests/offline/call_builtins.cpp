// Usage: call_builtins JOB [FILE...]
// Calls the built-ins with each kind of argument that the host code chooses a kernel or its defines by. Where
// a define is only a number, such as a radius, it takes a few. It is meant for the mock driver, so it looks
// at no result. The job `files` builds the FILEs. Without arguments, it lists the jobs.
#include <clkit/clkit.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <iostream>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace {

using clkit::Border;
using clkit::Buffer;
using clkit::Context;
using clkit::ImageBuffer;
using clkit::Interpolation;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

template <size_t size>
using Bytes = std::array<std::uint8_t, size>;

/// From one element to 2^27, in steps of a factor of 1.5.
std::vector<size_t> sizes() {
    std::vector<size_t> all;
    for (size_t size = 1; size < size_t{1} << 27; size += size / 2 + 1) {
        all.push_back(size);
    }
    return all;
}

template <class Key, class Value>
void sort_pairs(const Context& context) {
    const Buffer<uint32_t> count{context, 1};
    for (const size_t size : sizes()) {
        const Buffer<Key> keys{context, size};
        const Buffer<Value> values{context, size};
        clkit::sort(keys, values);
        clkit::sort(keys, values, {.begin_bit = 3, .end_bit = 20, .count = count});
    }
    // It builds all its kernels at once.
    const clkit::Sorter<Key, Value> sorter{context};
}

/// Values move in words of 1, 2, 4 or 8 bytes, one or several each, and are gathered beyond 32 bytes.
template <class Key>
void sort(const Context& context) {
    const Buffer<uint32_t> count{context, 1};
    for (const size_t size : sizes()) {
        const Buffer<Key> keys{context, size};
        clkit::sort(keys);
        clkit::sort(keys, {.order = clkit::Order::descending, .end_bit = 8, .count = count});
        clkit::argsort(keys, Buffer<uint32_t>{context, size});
    }
    const clkit::Sorter<Key> sorter{context};
    sort_pairs<Key, Bytes<3>>(context);
    sort_pairs<Key, Bytes<2>>(context);
    sort_pairs<Key, Bytes<4>>(context);
    sort_pairs<Key, Bytes<8>>(context);
    sort_pairs<Key, Bytes<32>>(context);
    sort_pairs<Key, Bytes<36>>(context);
}

/// Sorts take doubles on any device, but arithmetic does not.
template <class... Types>
bool can_compute(const Context& context) {
    return context.device().features().fp64 || !(std::is_same_v<Types, double> || ...);
}

template <class T>
void scan_and_reduce(const Context& context) {
    if (!can_compute<T>(context)) {
        return;
    }
    const Buffer<T> result{context, 1};
    for (const size_t size : sizes()) {
        const Buffer<T> numbers{context, size};
        clkit::inclusive_scan(numbers, numbers);
        clkit::exclusive_scan(numbers, numbers, 1);
        clkit::sum(numbers, result);
        clkit::min(numbers, result);
        clkit::max(numbers, result);
    }
}

template <class T, class... Flags>
void compact_and_copy(const Context& context) {
    // A pattern that repeats within itself would be shortened.
    const T pattern{1};
    for (const size_t size : sizes()) {
        const Buffer<T> input{context, size + 1};
        const Buffer<T> output{context, size + 1};
        (clkit::compact(input, Buffer<Flags>{context, size + 1}, output, Buffer<uint32_t>{context, 1}), ...);
        clkit::fill(output, pattern);
        clkit::copy(input, output);
        clkit::copy(input.slice(1, size), output.slice(0, size));
    }
}

void move_elements(const Context& context) {
    compact_and_copy<Bytes<1>, std::uint8_t>(context);
    compact_and_copy<Bytes<3>, std::uint8_t>(context);
    compact_and_copy<Bytes<2>, std::uint8_t>(context);
    compact_and_copy<Bytes<4>, std::uint8_t, std::uint16_t, uint32_t, uint64_t>(context);
    compact_and_copy<Bytes<8>, std::uint8_t>(context);
    compact_and_copy<Bytes<32>, std::uint8_t>(context);
    using enum clkit::CopyKernel;
    for (const clkit::CopyKernel kernel : {float1, float2, float4, float4x2, float4x4}) {
        clkit::copy(Buffer<float>{context, 5000}, Buffer<float>{context, 5000}, kernel);
    }
}

/// Large enough for several tiles of any kernel.
constexpr size_t many_tiles = size_t{1} << 20;

template <class T>
void use_operator(const Context& context, const clkit::Operator<T>& combine) {
    const Buffer<T> elements{context, many_tiles};
    clkit::inclusive_scan(elements, elements, combine);
    clkit::reduce(elements, Buffer<T>{context, 1}, combine);
    clkit::reduce_by_key(Buffer<uint32_t>{context, many_tiles}, elements, Buffer<uint32_t>{context, 9},
                         Buffer<T>{context, 9}, Buffer<uint32_t>{context, 1}, combine);
    const Buffer<uint32_t> offsets{context, 10};
    clkit::reduce(elements, Buffer<T>{context, 9}, combine, {.segments = offsets});
    clkit::inclusive_scan(elements, elements, combine, {.segments = offsets});
}

void compose(const Context& context) {
    const Buffer<float> x{context, many_tiles};
    const Buffer<float> y{context, many_tiles};
    const Buffer<uint32_t> indices{context, many_tiles};
    const Buffer<uint32_t> count{context, 1};
    const clkit::Expression<float> scaled{"x * by", {{"x", x}, {"by", 2.0F}}};
    clkit::copy(scaled, y);
    clkit::sum(scaled, y.slice(0, 1));
    clkit::sum(scaled, y.slice(0, 9), {.segments = indices.slice(0, 10)});
    clkit::inclusive_scan(scaled, y);
    clkit::exclusive_scan(x.slice(0, many_tiles - 1), x);
    clkit::compact(scaled, clkit::Expression<int>{"x > 0", {{"x", x}}}, y, count);
    clkit::argmax(x, count);
    clkit::gather(x, indices, y);
    clkit::scatter(x, indices, y);
    clkit::lower_bound(x, y, indices);
    clkit::unique(x, y, count);
    clkit::partition(x, indices, y, count);
    clkit::run_lengths(x, y, indices, count);
    clkit::inclusive_scan_by_key(indices, scaled, y);
    clkit::offsets_by_key(indices, count);
    clkit::histogram(indices, count);
    clkit::sum(x.as<std::int8_t>(), count.as<std::int32_t>());
    clkit::top_k(scaled, y.slice(0, 10));
    clkit::nth_element(x.as<double>(), many_tiles / 4, y.as<double>().slice(0, 1));
    const auto half = x.slice(0, many_tiles / 2);
    clkit::merge(half, half, y);
    clkit::merge(half, half, half, half, y, indices.as<float>());
    clkit::sort(x, y, {.segments = indices});
    clkit::sort(x.as<uint64_t>(), {.segments = indices});
    clkit::sort(x.as<double>(), y.as<double>(), {.segments = indices});
    clkit::fill_uniform(x);
    clkit::fill_normal(x);
    use_operator<std::uint8_t>(context, {"a | b", 0});
    use_operator<uint64_t>(context, {"a | b", 0});
    use_operator<std::array<float, 3>>(
        context, {"b.x != 0 ? b : a", {}, {.source = "typedef struct { float x, y, z; } P;", .type = "P"}});
}

/// With a table in local memory, and with too many bins for one.
template <class Key, class Sum>
void add_to_bins(const Context& context) {
    if (!can_compute<Key, Sum>(context)) {
        return;
    }
    constexpr size_t size = 1 << 22;
    const Buffer<Key> keys{context, size};
    const Buffer<Sum> weights{context, size};
    for (const size_t bins : {100, 1 << 20}) {
        if constexpr (std::is_integral_v<Key>) {
            clkit::scatter_add(keys, weights, Buffer<Sum>{context, bins});
            clkit::histogram(keys, weights, Buffer<Sum>{context, bins});
        } else {
            clkit::histogram(keys, weights, Buffer<Sum>{context, bins}, {.low = 0, .high = 1});
        }
    }
}

template <class... Keys>
void histograms(const Context& context) {
    (add_to_bins<Keys, float>(context), ...);
    (add_to_bins<Keys, double>(context), ...);
    (add_to_bins<Keys, std::int32_t>(context), ...);
    (add_to_bins<Keys, uint32_t>(context), ...);
}

constexpr std::array borders{Border::clamp, Border::mirror, Border::wrap, Border::zero};

void filter(const Context& context) {
    const ImageBuffer source{context, 1920, 1080};
    ImageBuffer result{context, 1920, 1080};
    for (const Border border : borders) {
        clkit::gaussian_blur(source, result, 1, border);
        clkit::sobel(source, result, border);
        clkit::bilateral_filter(source, result, {}, border);
    }
    // The largest radius of each shape needs the most registers.
    for (const float sigma : {2.0F, 2.6F, 4.0F, 50.0F}) {
        clkit::gaussian_blur(source, result, sigma);
        clkit::unsharp_mask(source, result, {.sigma = sigma});
    }
    for (const int radius : {1, 100}) {
        clkit::box_blur(source, result, radius);
        clkit::erode(source, result, radius);
        clkit::dilate(source, result, radius);
    }
    for (const size_t side : {3, 5, 7, 9, 11, 13, 15, 17}) {
        clkit::convolve(source, result, {side, side, std::vector(side * side, 1.0F)});
    }
    clkit::convolve_separable(source, result, {1, 0, -1}, {1, 2, 1});
    clkit::median_filter(source, result, 1);
    clkit::median_filter(source, result, 2);
}

void transform(const Context& context) {
    const ImageBuffer source{context, 1920, 1080};
    ImageBuffer result{context, 1920, 1080};
    using enum Interpolation;
    for (const Interpolation method : {nearest, bilinear, bicubic, lanczos, area, photo}) {
        for (const size_t side : {2, 700, 4000}) {
            ImageBuffer resized{context, side, side};
            clkit::resize(source, resized, method);
        }
        if (method != area && method != photo) {
            clkit::warp_affine(source, result, clkit::Affine::translation(0.5, 0.25), method);
        }
    }
    clkit::warp_perspective(source, result, {});
    clkit::remap(source, result, source);
    clkit::flip(source, result, clkit::Flip::horizontal);
    static_cast<void>(clkit::rotate_quarter_turns(source, 1));
    static_cast<void>(clkit::crop(source, {.x = 1, .y = 1, .width = 100, .height = 100}));
}

template <class Sample>
void convert(ImageBuffer& image, clkit::ChannelOrder order, size_t channels) {
    std::vector<Sample> samples(image.width() * image.height() * channels);
    clkit::write_pixels(image, samples, {.order = order});
    clkit::read_pixels(image, samples, {.order = order});
}

void color(const Context& context) {
    const ImageBuffer source{context, 640, 480};
    ImageBuffer result{context, 640, 480};
    clkit::PixelChain chain;
    chain.grayscale().invert().exposure(1).contrast(2).saturation(2).color_matrix({}).threshold(1).levels({});
    chain.tone_map().tone_map(clkit::ToneCurve::aces).expression("rgb * gain", {{"gain", 2}});
    chain.apply_lut({2, std::vector<clkit::ColorLut::Color>(8)}).apply(source, result);
    const auto frame = [&](clkit::PixelFormat format, size_t width = 640, size_t height = 480) {
        return clkit::Frame{Buffer<clkit::Pixel>{context, width * height}, width, height, format};
    };
    using enum clkit::PixelFormat;
    clkit::PixelChain{}
        .resize(320, 240, Interpolation::area)
        .unsharp_mask()
        .apply(frame(nv12), frame(rgba16f, 320, 240));
    clkit::PixelChain{}
        .median_filter(1)
        .flip(clkit::Flip::vertical)
        .resize(320, 240)
        .apply(frame(rgba8), frame(nv12, 320, 240));
    clkit::PixelChain{}.median_filter(2).sobel().apply(frame(gray16), frame(gray8));
    clkit::composite_over(source, source, result);
    static_cast<void>(clkit::channel_statistics(source));
    for (const size_t bins : {size_t{256}, clkit::HistogramOptions::max_bins}) {
        static_cast<void>(clkit::histogram(source, {.bins = bins}));
    }
    convert<std::uint8_t>(result, clkit::ChannelOrder::rgba, 4);
    convert<std::uint16_t>(result, clkit::ChannelOrder::bgr, 3);
    convert<float>(result, clkit::ChannelOrder::gray, 1);
}

void codecs(const Context& context) {
    const ImageBuffer image{context, 1024, 1024};
    static_cast<void>(clkit::save_image_to_memory(image, clkit::ImageFormat::png, {.png_bits = 16}));
    // The mock's scan is empty, and the decoder takes only one that is long enough for its blocks.
    std::vector<std::byte> jpeg = clkit::save_image_to_memory(image, clkit::ImageFormat::jpeg);
    jpeg.insert(jpeg.end() - 2, 1 << 16, std::byte{});
    static_cast<void>(clkit::load_image_from_memory(context, jpeg));
}

void use_own_kernels(const Context& context, std::span<char*> files) {
    for (const char* file : files) {
        static_cast<void>(clkit::Program::from_file(context, file));
    }
    // No group size divides a prime, so the range is padded.
    constexpr size_t prime = 1'000'003;
    const clkit::Program program{context, "kernel void clear(global int* x) { x[get_global_id(0)] = 0; }"};
    program.kernel("clear")(clkit::Range{prime}, Buffer<int>{context, prime});
}

using Jobs = std::map<std::string, std::function<void(const Context&)>>;

Jobs list_jobs(std::span<char*> files) {
    // Signed keys share the kernels of unsigned ones, so they share their job too.
    return {
        {"sort-int32", [](const Context& context) { sort<uint32_t>(context), sort<std::int32_t>(context); }},
        {"sort-int64", [](const Context& context) { sort<uint64_t>(context), sort<std::int64_t>(context); }},
        {"sort-float", sort<float>},
        {"sort-double", sort<double>},
        {"scan",
         [](const Context& context) {
             scan_and_reduce<uint32_t>(context);
             scan_and_reduce<std::int32_t>(context);
             scan_and_reduce<uint64_t>(context);
             scan_and_reduce<std::int64_t>(context);
             scan_and_reduce<float>(context);
             scan_and_reduce<double>(context);
         }},
        {"compose", compose},
        {"widest-operand",
         [](const Context& context) {
             use_operator<std::array<uint64_t, 16>>(context, {"a ^ b", {}});
         }},
        {"move", move_elements},
        {"histogram", histograms<std::uint8_t, std::int16_t, uint32_t, std::int64_t, float, double>},
        {"filter", filter},
        {"geometry", transform},
        {"color", color},
        {"codecs", codecs},
        {"files", [files](const Context& context) { use_own_kernels(context, files); }}};
}

}  // namespace

int main(int count, char** words) try {
    const std::span arguments{words + 1, words + count};
    if (arguments.empty()) {
        for (const auto& job : list_jobs({})) {
            std::cout << job.first << '\n';
        }
        return 0;
    }
    clkit::ContextOptions options;
    options.cache_bytes = 0;
    options.tuning = false;
    list_jobs(arguments.subspan(1)).at(arguments.front())(Context{options});
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

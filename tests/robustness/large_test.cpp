// Buffers beyond 4 GiB, and the largest sort. Every element is compared with a formula on the host.
// CLKIT_TEST_SHRINK=1000 divides the sizes, to try the tests themselves on a small machine.
#include <clkit/clkit.hpp>

#include "support/images.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <map>
#include <thread>

namespace {

using clkit::Buffer;
using clkit::BufferView;
using clkit::Context;
using clkit::Range;
using std::size_t;
using std::uint32_t;

size_t shrunk(size_t size) {
    const char* divisor = std::getenv("CLKIT_TEST_SHRINK");
    return divisor != nullptr ? size / std::stoull(divisor) + 1 : size;
}

size_t words_in_4_gib() {
    return shrunk(size_t{1} << 30);
}

/// Depends on every bit of the index, so an index that wraps around shows.
constexpr uint32_t scrambled(std::uint64_t index) {
    return static_cast<uint32_t>(index * index * 0x9E3779B97F4A7C15 >> 32) + static_cast<uint32_t>(index);
}

/// Shares no factor with the size of the sort, so multiplying by it shuffles the positions.
constexpr std::uint64_t shuffler = 2654435761;
constexpr uint32_t equal_keys = 4;
constexpr uint32_t key_step = 8;

constexpr std::string_view kernels = R"(
    uint scrambled(ulong i) { return (uint)(i * i * 0x9E3779B97F4A7C15ul >> 32) + (uint)i; }

    kernel void scramble(global uint* x) { x[get_global_id(0)] = scrambled(get_global_id(0)); }

    kernel void differences(global uint* x, ulong count) {
        const size_t i = get_global_id(0);
        if (i < count) { x[i] = scrambled(i + 1) - scrambled(i); }
    }

    kernel void shuffled(global uint* keys, global uint* values, ulong shuffler, uint equal_keys, uint key_step) {
        const size_t i = get_global_id(0);
        keys[i] = i * shuffler % get_global_size(0) / equal_keys * key_step;
        values[i] = i;
    }

    kernel void repeat(global const float4* tile, uint width, uint height, global float4* image) {
        const size_t x = get_global_id(0), y = get_global_id(1);
        image[y * get_global_size(0) + x] = tile[y % height * width + x % width];
    })";

/// Records a skip unless the device has room for so many buffers of this size.
bool has_room(size_t buffers, size_t bytes) {
    const clkit::Device& device = test::context().device();
    const std::string need =
        "needs " + std::to_string(buffers) + " buffers of " + std::to_string(bytes) + " bytes";
    if (bytes > device.limits().max_allocation_bytes ||
        buffers * bytes > device.limits().global_memory_bytes) {
        test::skip(need);
        return false;
    }
    return true;
}

/// Calls `visit` with ranges that cover `count` indices, on several cores.
void in_parallel(size_t count, const std::function<void(size_t begin, size_t end)>& visit) {
    const size_t parts = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
    std::vector<std::thread> threads;
    threads.reserve(parts);
    for (size_t part = 0; part < parts; ++part) {
        threads.emplace_back(visit, count * part / parts, count * (part + 1) / parts);
    }
    std::ranges::for_each(threads, &std::thread::join);
}

/// Pinning is slow, so each of the tests' contexts does it once.
std::span<std::byte> pinned_memory(const Context& context) {
    static std::map<cl_context, clkit::Mapping<std::byte>> pinned;
    if (!pinned.contains(context.handle())) {
        pinned.emplace(context.handle(), clkit::pinned<std::byte>(context, shrunk(size_t{512} << 20)));
    }
    return pinned.at(context.handle());
}

/// `is_right` takes an element and its index, which starts at `first`.
template <class T, class Test>
size_t count_wrong(std::span<T> elements, size_t first, const Test& is_right) {
    std::atomic<size_t> total = 0;
    in_parallel(elements.size(), [&](size_t begin, size_t end) {
        size_t wrong = 0;
        for (size_t index = begin; index < end; ++index) {
            wrong += is_right(elements[index], first + index) ? 0 : 1;
        }
        total += wrong;
    });
    return total;
}

/// The same for device memory. One part is read while the one before is tested.
template <class T, class Test>
size_t count_wrong(const BufferView<T>& view, const Test& is_right) {
    const std::span<std::byte> host = pinned_memory(view.context());
    const size_t part_size = host.size() / 2 / sizeof(T);
    std::span<T> arrived;
    size_t wrong = 0;
    for (size_t first = 0; first < view.size(); first += part_size) {
        const std::span<T> part{reinterpret_cast<T*>(host.data()) + first % (2 * part_size),
                                std::min(part_size, view.size() - first)};
        const clkit::Transfer transfer = view.slice(first, part.size()).read_async(part);
        wrong += count_wrong(arrived, first - arrived.size(), is_right);
        transfer.wait();
        arrived = part;
    }
    return wrong + count_wrong(arrived, view.size() - arrived.size(), is_right);
}

void check_scan_and_sum(size_t count) {
    if (!has_room(1, count * sizeof(uint32_t))) {
        return;
    }
    for (const Context& context : test::contexts()) {
        CAPTURE(context.options().portable);
        const Buffer<uint32_t> x{context, count};
        clkit::Program{context, kernels}.kernel("differences")(Range{count}.local(64).rounded_up(), x, count);
        CHECK(x.slice(count - 1, 1).read().front() == scrambled(count) - scrambled(count - 1));
        CHECK(clkit::sum(x) == scrambled(count));
        clkit::exclusive_scan(x, x);
        CHECK(count_wrong(x, [](uint32_t sum, size_t index) { return sum == scrambled(index); }) == 0);
    }
}

/// Holds copies of a small tile. With a border that wraps, a filter of it is copies of the filtered tile.
class TiledImage {
public:
    static constexpr int tile_width = 61;
    static constexpr int tile_height = 67;
    static constexpr size_t width = size_t{tile_width} * 269;
    static constexpr size_t tile_rows = 248;
    static_assert(width * tile_height * tile_rows * sizeof(clkit::Pixel) > size_t{4} << 30);

    static size_t height() { return tile_height * shrunk(tile_rows); }

    static clkit::ImageBuffer make(const Context& context, const test::Image& tile) {
        clkit::ImageBuffer image{context, width, height()};
        clkit::Program{context, kernels}.kernel("repeat")(Range{width, height()}, tile.upload(context),
                                                          tile_width, tile_height, image);
        return image;
    }

    static size_t wrong_pixels(clkit::ImageBuffer image, const test::Image& tile) {
        std::vector<test::Color> colors;
        colors.reserve(std::size_t{tile_width} * tile_height);
        for (int index = 0; index < tile_width * tile_height; ++index) {
            colors.push_back(tile.at(index % tile_width, index / tile_width));
        }
        return count_wrong(image.pixels(), [&](const clkit::Pixel& pixel, size_t index) {
            const auto& [r, g, b, a] = colors[index / width % tile_height * tile_width + index % tile_width];
            return std::abs(pixel.r - r) + std::abs(pixel.g - g) + std::abs(pixel.b - b) +
                       std::abs(pixel.a - a) <
                   1e-4;
        });
    }
};

}  // namespace

TEST_CASE("one write and one read of more than 4 GiB") {
    const size_t count = words_in_4_gib() + 1001;
    if (!has_room(2, count * sizeof(uint32_t))) {
        return;
    }
    const auto memory = std::make_unique_for_overwrite<uint32_t[]>(count);
    const std::span<uint32_t> host{memory.get(), count};
    const auto set_host = [&](uint32_t flipped_bits) {
        in_parallel(count, [&](size_t begin, size_t end) {
            for (size_t index = begin; index < end; ++index) {
                host[index] = scrambled(index) ^ flipped_bits;
            }
        });
    };
    const auto is_scrambled = [](uint32_t word, size_t index) { return word == scrambled(index); };
    set_host(0);
    const Buffer<uint32_t> x{test::context(), host};
    CHECK(count_wrong(x, is_scrambled) == 0);
    set_host(~0U);
    x.read(host);
    CHECK(count_wrong(host, 0, is_scrambled) == 0);
}

TEST_CASE("copy, fill, slices and a user's kernel beyond 4 GiB") {
    const size_t count = words_in_4_gib() + (size_t{1} << 20);
    if (!has_room(2, count * sizeof(uint32_t))) {
        return;
    }
    for (const Context& context : test::contexts()) {
        CAPTURE(context.options().portable);
        const clkit::Kernel scramble = clkit::Program{context, kernels}.kernel("scramble");
        const Buffer<uint32_t> x{context, count};
        const Buffer<uint32_t> y{context, count};
        scramble(Range{count}, x);

        // Each step leaves a little of the one before.
        clkit::fill(y, 7);
        for (const size_t shift : {1, 4}) {
            const size_t length = count - 1000 * shift;
            clkit::copy(x.slice(shift, length), y.slice(0, length));
        }
        const size_t aligned = (words_in_4_gib() / 4096 + 1) * 4096;
        const size_t odd = aligned + 1001;
        constexpr size_t length = 1000;
        scramble(Range{length}, y.slice(aligned, length));
        scramble(Range{length}, y.slice(odd, length));
        clkit::fill(y.slice(odd + length, length), 9);
        y.slice(odd + 2 * length, 1).map()[0] = 10;

        CHECK(count_wrong(y, [=](uint32_t word, size_t index) {
                  return word == (index - aligned < length    ? scrambled(index - aligned)
                                  : index - odd < length      ? scrambled(index - odd)
                                  : index - odd < 2 * length  ? 9
                                  : index - odd == 2 * length ? 10
                                  : index < count - 4000      ? scrambled(index + 4)
                                  : index < count - 1000      ? scrambled(index + 1)
                                                              : 7);
              }) == 0);

        // Elements that are no power of two in size take another kernel.
        using Triple = std::array<uint32_t, 3>;
        const auto triples = y.slice(0, count / 3 * 3);
        clkit::fill(triples.as<Triple>(), {0, 1, 2});
        CHECK(count_wrong(triples, [](uint32_t word, size_t index) { return word == index % 3; }) == 0);
    }
}

TEST_CASE("scan and sum beyond 4 GiB") {
    check_scan_and_sum(words_in_4_gib() + 100'003);
}

TEST_CASE("scan, sum and a user's kernel beyond 2^32 elements") {
    check_scan_and_sum(4 * words_in_4_gib() + 100'003);
}

TEST_CASE("filters of an image beyond 4 GiB") {
    // The source, the result, what lies between two passes, and less than another of their scratch memory.
    if (!has_room(4, TiledImage::width * TiledImage::height() * sizeof(clkit::Pixel))) {
        return;
    }
    constexpr auto wrap = clkit::Border::wrap;
    constexpr int box_radius = 25;
    const auto tile = test::Image::random(TiledImage::tile_width, TiledImage::tile_height);
    const test::Image blurred = gaussian_blur(tile, 2, wrap);
    const test::Image boxed = test::reference::box_blur(tile, box_radius, wrap);
    const test::Image edges = test::reference::sobel(tile, wrap);
    const test::Image turned{tile.width(), tile.height(),
                             [&](int x, int y) { return tile.at(-1 - x, -1 - y, wrap); }};
    for (const Context& context : test::contexts()) {
        CAPTURE(context.options().portable);
        const clkit::ImageBuffer image = TiledImage::make(context, tile);
        CHECK(TiledImage::wrong_pixels(clkit::gaussian_blur(image, 2, wrap), blurred) == 0);
        CHECK(TiledImage::wrong_pixels(clkit::sobel(image, wrap), edges) == 0);
        CHECK(TiledImage::wrong_pixels(clkit::rotate_quarter_turns(image, 2), turned) == 0);
        CHECK(TiledImage::wrong_pixels(clkit::box_blur(image, box_radius, wrap), boxed) == 0);
        context.release_scratch();
    }
}

TEST_CASE("a stable sort at the stated limit") {
    static_assert(clkit::max_sort_size % equal_keys == 0);
    const size_t size = shrunk(clkit::max_sort_size / equal_keys) * equal_keys;
    // Keys and values, a copy of each, and less than another for the counts.
    if (!has_room(5, size * sizeof(uint32_t))) {
        return;
    }
    const auto key_at = [](size_t rank) { return rank / equal_keys * key_step; };
    const auto is_sorted_key = [&](uint32_t key, size_t index) { return key == key_at(index); };
    for (const Context& context : test::contexts()) {
        CAPTURE(context.options().portable);
        const Buffer<uint32_t> keys{context, size};
        const Buffer<uint32_t> values{context, size};
        const clkit::Dispatch shuffle{clkit::Program{context, kernels}.kernel("shuffled"),
                                      Range{size},
                                      keys,
                                      values,
                                      shuffler,
                                      equal_keys,
                                      key_step};
        shuffle();
        clkit::sort(keys);
        CHECK(count_wrong(keys, is_sorted_key) == 0);

        shuffle();
        clkit::sort(keys, values);
        CHECK(count_wrong(keys, is_sorted_key) == 0);
        // Each run of equal keys has exactly the positions that they came from, in rising order.
        using Run = std::array<uint32_t, equal_keys>;
        CHECK(count_wrong(values.as<Run>(), [&](const Run& run, size_t index) {
                  return std::ranges::adjacent_find(run, std::greater_equal{}) == run.end() &&
                         run.back() < size && std::ranges::all_of(run, [&](uint32_t origin) {
                             return key_at(origin * shuffler % size) == key_at(index * equal_keys);
                         });
              }) == 0);
        context.release_scratch();
    }
}

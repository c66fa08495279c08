// Long runs, larger input, and input past each stated limit.
// These count bytes, handles and processor time, which other work on the machine hardly changes.
#include <clkit/clkit.hpp>

#include "shim/shim.hpp"
#include "support/images.hpp"
#include "support/random_elements.hpp"
#include "support/support.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <fstream>
#include <functional>
#include <limits>
#include <thread>

namespace {

using clkit::Buffer;
using clkit::Context;
using clkit::ImageBuffer;
using clkit::Range;
using std::uint32_t;
using test::shim::usage;
using Action = std::function<void()>;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr std::string_view scale_kernels = R"(
    kernel void add(global int* x, int amount) { x[get_global_id(0)] += amount; })";

bool is_rusticl() {
    return test::context().device().platform_name() == "rusticl";
}

double processor_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// What the library and the driver have allocated and not freed. A driver's own thread may free a context a
/// moment after its release, so this is the least of several samples.
std::int64_t heap_bytes() {
    constexpr int samples = 20;
    std::size_t least = SIZE_MAX;
    for (int sample = 0; sample < samples; ++sample) {
        std::this_thread::sleep_for(std::chrono::milliseconds{20});
        const struct mallinfo2 heap = mallinfo2();
        least = std::min(least, heap.uordblks + heap.hblkhd);
    }
    return static_cast<std::int64_t>(least);
}

/// Runs a tenth of the rounds before it starts to look, so that caches and pools are full.
void check_flat(int rounds, std::int64_t allowed_bytes, const Action& round) {
    const auto run = [&](int count) {
        for (int index = 0; index < count; ++index) {
            round();
        }
    };
    run(rounds / 10);
    const test::shim::Usage before = usage();
    const std::int64_t heap_before = heap_bytes();
    run(rounds - rounds / 10);
    const std::int64_t growth = heap_bytes() - heap_before;
    CHECK(growth < allowed_bytes);
    CHECK(usage().bytes == before.bytes);
    CHECK(usage().references == before.references);
}

struct Cost {
    double seconds = std::numeric_limits<double>::infinity();
    double device_bytes = 0;
};

/// Makes the input for this many elements, and returns the work on it.
using Workload = std::function<Action(std::size_t)>;

Cost cost_of(const Workload& workload, std::size_t size) {
    test::context().release_scratch();
    const std::size_t bytes_before = usage().bytes;
    const Action work = workload(size);
    // Only a large input is uploaded through staging memory, whose size is fixed.
    test::context().release_scratch();
    test::shim::reset_peak();
    Cost cost;
    for (int run = 0; run < 4; ++run) {
        const double start = processor_seconds();
        work();
        test::context().finish();
        cost.seconds = std::min(cost.seconds, processor_seconds() - start);
    }
    cost.device_bytes = static_cast<double>(usage().peak_bytes - bytes_before);
    return cost;
}

void check_linear(std::string_view name, std::size_t size, const Workload& workload) {
    // Input that outgrows a cache costs more for each element. A quadratic cost would be 100 times.
    constexpr double most_time = 40;
    constexpr double most_memory = 10.5;
    const Cost usual = cost_of(workload, size);
    const Cost tenfold = cost_of(workload, 10 * size);
    INFO(name);
    CHECK(tenfold.seconds / usual.seconds < most_time);
    CHECK(tenfold.device_bytes / usual.device_bytes < most_memory);
}

Workload on_words(const std::function<void(const clkit::BufferView<uint32_t>&)>& work) {
    return [=](std::size_t size) -> Action {
        const clkit::BufferView<uint32_t> input =
            Buffer{test::context(), test::random_elements<uint32_t>(size, 1)};
        const clkit::BufferView<uint32_t> words = Buffer<uint32_t>{test::context(), size};
        return [=] {
            clkit::copy(input, words);
            work(words);
        };
    };
}

Workload on_image(const std::function<void(ImageBuffer&)>& work) {
    return [=](std::size_t size) -> Action {
        constexpr int width = 512;
        const auto image = std::make_shared<ImageBuffer>(
            test::Image::random(width, static_cast<int>(size / width)).upload(test::context()));
        return [=] { work(*image); };
    };
}

/// Lets the process map only so many more bytes.
class MemoryCap {
public:
    explicit MemoryCap(std::size_t bytes) {
        std::size_t pages = 0;
        std::ifstream{"/proc/self/statm"} >> pages;
        getrlimit(RLIMIT_AS, &original_);
        const rlimit capped{pages * sysconf(_SC_PAGESIZE) + bytes, original_.rlim_max};
        REQUIRE(setrlimit(RLIMIT_AS, &capped) == 0);
    }
    MemoryCap(const MemoryCap&) = delete;
    MemoryCap& operator=(const MemoryCap&) = delete;
    ~MemoryCap() { setrlimit(RLIMIT_AS, &original_); }

private:
    rlimit original_{};
};

/// Before anything is built, launched or allocated on the device.
template <class Exception = clkit::ArgumentError>
void check_refused_at_once(const Action& action, std::initializer_list<std::string_view> parts) {
    INFO(*parts.begin());
    test::shim::reset_peak();
    const test::shim::Usage before = usage();
    const double start = processor_seconds();
    {
        const MemoryCap cap{256 * mebibyte};
        test::check_refused<Exception>(action, parts);
    }
    CHECK(processor_seconds() - start < 2);
    CHECK(usage().builds == before.builds);
    CHECK(usage().launches == before.launches);
    CHECK(usage().peak_bytes == before.bytes);
}

/// Takes no room on the disk.
std::filesystem::path grown(const std::filesystem::path& file, std::uintmax_t bytes) {
    std::filesystem::resize_file(file, bytes);
    return file;
}

struct HugeDevice {
    test::shim::Pretence pretence{test::shim::Pretence::Kind::huge_device};
    /// The path for CPUs would allocate the memory itself.
    Context context{{.portable = true}};

    [[nodiscard]] ImageBuffer image(std::size_t width, std::size_t height) const {
        return {Buffer<clkit::Pixel>{context, width * height}, width, height};
    }
};

}  // namespace

TEST_SUITE_BEGIN("scale");

TEST_CASE("memory stays flat over 100,000 launches") {
    constexpr int rounds = 100;
    constexpr int launches_per_round = 1000;
    const Context& context = test::context();
    const clkit::Kernel add = clkit::Program{context, scale_kernels}.kernel("add");
    const Buffer total{context, std::vector{0, 0}};
    check_flat(rounds, mebibyte / 2, [&] {
        // A few use a stand-in for their slice and keep their event.
        constexpr int kept = 10;
        std::vector<clkit::Event> events(kept);
        std::ranges::generate(events, [&] { return add(Range{1}, total.slice(1, 1), 1); });
        for (int launch = kept; launch < launches_per_round; ++launch) {
            add(Range{1}, total, 1);
        }
        // rusticl's events can lag behind a later marker, and would still be held.
        is_rusticl() ? context.finish() : context.mark().wait();
    });
    const std::vector<int> counts = total.read();
    CHECK(counts[0] + counts[1] == rounds * launches_per_round);
}

TEST_CASE("memory stays flat over 200 contexts") {
    const test::TemporaryFolder cache;
    // On rusticl alone the heap grows, by 14 KB a context, though every handle is released.
    check_flat(200, is_rusticl() ? 4 * mebibyte : mebibyte / 2, [&] {
        const Context context{test::context().device(), {.cache_folder = cache.path()}};
        const Buffer x{context, std::vector{1, 2, 3}};
        clkit::Program{context, scale_kernels}.kernel("add")(Range{1}, x, 4);
        clkit::copy(x.slice(0, 2), x.slice(1, 2));
        CHECK(x.read() == std::vector{5, 5, 2});
    });
}

TEST_CASE("ten times the input costs about ten times the time and memory") {
    constexpr std::size_t words = 400'000;
    check_linear("sort", words, on_words([](const auto& x) { clkit::sort(x); }));
    // A scan runs at the speed of memory, so even its smaller input must outgrow the caches.
    check_linear("scan", 16 * words, on_words([](const auto& x) { clkit::exclusive_scan(x, x); }));

    constexpr std::size_t pixels = std::size_t{512} * 256;
    check_linear("blur", pixels, on_image([](ImageBuffer& image) { clkit::gaussian_blur(image, image, 2); }));
    const test::TemporaryFolder folder;
    check_linear("save and load", pixels / 4, on_image([&](ImageBuffer& image) {
                     clkit::save_image(image, folder.path() / "a.png");
                     image = clkit::load_image(test::context(), folder.path() / "a.png");
                 }));
}

TEST_CASE("memory past the device's limits is refused at once") {
    const Context& context = test::context();
    const std::size_t most = context.device().limits().max_allocation_bytes;
    const std::string limit = std::to_string(most);
    constexpr std::size_t side = ImageBuffer::max_side;
    ImageBuffer image{context, 2, 2};
    check_refused_at_once([&] { Buffer<char>{context, most + 1}; }, {limit});
    check_refused_at_once([&] { Buffer<double>{context, SIZE_MAX / 4}; }, {"overflows"});
    check_refused_at_once([&] { ImageBuffer{context, side + 1, 1}; }, {"268435456 pixels on a side"});
    check_refused_at_once([&] { ImageBuffer{context, side, side}; }, {limit});
    check_refused_at_once([&] { image = clkit::resize(image, side, side); }, {limit});
    check_refused_at_once(
        [&] {
            clkit::Texture{context, clkit::TextureFormat::rgba8, side, side};
        },
        {"Cannot create a texture"});
}

TEST_CASE("files past their limits are refused at once") {
    const Context& context = test::context();
    const test::TemporaryFolder folder;
    const auto load = [&](const std::filesystem::path& file, const clkit::LoadOptions& options = {}) {
        return [&context, file, options] { static_cast<void>(clkit::load_image(context, file, options)); };
    };
    using clkit::ImageError;
    check_refused_at_once<ImageError>(
        load(grown(folder.write("a.pgm", "P5 16385 16384 255\n"), 300 * mebibyte)),
        {"16385x16384", "268435456"});
    check_refused_at_once<ImageError>(load(folder.write("b.pgm", "P5 3 1 255\nabc"), {.max_pixels = 2}),
                                      {"3x1", "max_pixels"});
    check_refused_at_once<ImageError>(
        load(folder.write("c.pgm", "P5 1000000 1000000 255\n"), {.max_pixels = UINT64_MAX}),
        {"largest allocation"});
    check_refused_at_once<ImageError>(
        load(grown(folder.write("d.png", "\x89PNG\r\n\x1A\n"), 3072 * mebibyte)), {"d.png", "header"});
    check_refused_at_once<ImageError>(load(grown(folder.write("e.bmp", "BM"), 3072 * mebibyte)),
                                      {"e.bmp", "limit"});

    const auto build = [&](const std::filesystem::path& file) {
        return [&context, file] { static_cast<void>(clkit::Program::from_file(context, file)); };
    };
    using clkit::BuildError;
    check_refused_at_once<BuildError>(build(grown(folder.write("long.cl", ""), 1024 * mebibyte)),
                                      {"67108864"});
    const auto include = [](int number) { return "#include \"" + std::to_string(number) + ".cl\"\n"; };
    for (int depth = 0; depth <= 201; ++depth) {
        folder.write(std::to_string(depth) + ".cl", include(depth + 1));
    }
    // The compiler reports this one, since only it knows which includes are reached.
    test::check_refused<BuildError>(build(folder.path() / "0.cl"), {"limit of 200"});
    // Each of these includes the next twice, which would make a terabyte.
    for (int depth = 0; depth < 20; ++depth) {
        folder.write(std::to_string(depth) + ".cl", include(depth + 1) + include(depth + 1));
    }
    folder.write("20.cl", std::string(mebibyte, ';'));
    check_refused_at_once<BuildError>(build(folder.path() / "0.cl"), {"67108864"});
}

TEST_CASE_FIXTURE(HugeDevice, "algorithms past their limits are refused at once") {
    const Buffer<uint32_t> keys{context, clkit::max_sort_size + 1};
    const Buffer<uint32_t> values{context, keys.size()};
    check_refused_at_once([&] { clkit::sort(keys); }, {"limit of 2000000000"});
    check_refused_at_once([&] { clkit::sort(keys, values); }, {"limit of 2000000000"});
    check_refused_at_once([&] { clkit::argsort(keys, values); }, {"limit of 2000000000"});

    const Buffer<std::uint8_t> bytes{context, std::size_t{1} << 32};
    const Buffer<std::uint8_t> kept{context, bytes.size()};
    check_refused_at_once([&] { static_cast<void>(clkit::compact(bytes, bytes, kept)); },
                          {"limit is 4294967295"});

    const Buffer<float> samples{context, 1};
    const Buffer<float> bins{context, (1 << 24) + 1};
    check_refused_at_once([&] { clkit::histogram(samples, samples, bins, {}); }, {"limit of 16777216"});
}

TEST_CASE_FIXTURE(HugeDevice, "filters and saves past their limits are refused at once") {
    ImageBuffer huge = image(65536, 65536);
    const auto ones = [](std::size_t count) { return std::vector<float>(count, 1); };
    check_refused_at_once([&] { clkit::convolve(huge, huge, {257, 1, ones(257)}); }, {"255"});
    check_refused_at_once([&] { clkit::convolve_separable(huge, huge, ones(65537), ones(1)); }, {"65535"});
    check_refused_at_once([&] { clkit::median_filter(huge, huge, 3); }, {"'radius'"});
    check_refused_at_once([&] { clkit::bilateral_filter(huge, huge, {.sigma_space = 33}); }, {"0 to 32"});
    check_refused_at_once([&] { static_cast<void>(clkit::histogram(huge, {.bins = 65537})); }, {"65536"});
    check_refused_at_once([&] { static_cast<void>(clkit::histogram(huge)); }, {"limit of 4294967295"});

    const test::TemporaryFolder folder;
    const auto check_save = [&](const ImageBuffer& picture, const char* name, std::string_view limit) {
        check_refused_at_once<clkit::ImageError>([&] { clkit::save_image(picture, folder.path() / name); },
                                                 {name, limit});
    };
    check_save(image(65536, 1000), "wide.jpg", "65500");
    check_save(image(65536, 1000), "wide.tga", "65535");
    check_save(image((1 << 21) + 1, 100), "wide.exr", "2097152");
    check_save(image((1 << 24) + 1, 10), "wide.bmp", "16777216");
    check_save(image(30000, 20000), "many.bmp", "500000000");
    CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_SUITE_END();

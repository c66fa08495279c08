// An ImageBuffer that kernels use as an `image2d_t`, between its other uses.
#include <clkit/clkit.hpp>

#include "shim/shim.hpp"
#include "support/gate.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <functional>
#include <future>

namespace {

using clkit::ImageBuffer;
using clkit::Pixel;
using Pixels = std::vector<Pixel>;

constexpr std::string_view twin_kernels = R"(
    constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    kernel void count_up(read_only image2d_t from, write_only image2d_t to) {
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(to, at, read_imagef(from, nearest, at) + (float4)(0, 0, 1, 0));
    }
    kernel void count_up_into_pointer(read_only image2d_t from, global float4* to) {
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        to[at.y * get_image_width(from) + at.x] = read_imagef(from, nearest, at) + (float4)(0, 0, 1, 0);
    })";

/// Each pixel holds its place and a count, which the kernels raise by one.
struct Counting {
    explicit Counting(std::size_t columns = 7, std::size_t rows = 5) : width{columns}, height{rows} {}

    [[nodiscard]] Pixels counted(int count) const {
        Pixels pixels;
        for (std::size_t y = 0; y < height; ++y) {
            for (std::size_t x = 0; x < width; ++x) {
                pixels.push_back(
                    {static_cast<float>(x), static_cast<float>(y), static_cast<float>(count), 1});
            }
        }
        return pixels;
    }

    [[nodiscard]] ImageBuffer image(int count) const {
        return {clkit::Buffer{context, counted(count)}, width, height};
    }

    std::size_t width;
    std::size_t height;
    clkit::Range range{width, height};
    clkit::Context context = test::contexts().back().with_new_queue();
    clkit::Program program{context, twin_kernels};
    clkit::Kernel count_up = program.kernel("count_up");
};

bool has_images() {
    if (!test::context().device().features().images) {
        test::skip("the device has no images");
    }
    return test::context().device().features().images;
}

}  // namespace

TEST_CASE("launch after launch on image2d_t parameters copies no pixels") {
    if (!has_images()) {
        return;
    }
    const Counting work;
    const ImageBuffer even = work.image(0);
    const ImageBuffer odd = work.image(-1);
    const clkit::Dispatch back{work.count_up, work.range, odd, even};
    work.count_up(work.range, even, odd);
    const test::shim::Usage before = test::shim::usage();
    for (int round = 0; round < 5; ++round) {
        back();
        work.count_up(work.range, even, odd);
    }
    CHECK(test::shim::usage().launches - before.launches == 10);
    CHECK(test::shim::usage().copies == before.copies);
    CHECK(even.read() == work.counted(10));
    CHECK(odd.read() == work.counted(11));
}

TEST_CASE("every use of an image sees what a kernel wrote to it as an image2d_t") {
    if (!has_images()) {
        return;
    }
    // The larger one is copied by kernels, and fills no whole groups.
    for (const Counting& work : {Counting{}, Counting{301, 219}}) {
        const clkit::Context& context = work.context;
        const clkit::Context side = context.with_new_queue();
        const ImageBuffer source = work.image(0);
        const std::size_t size = source.pixels().size();
        const std::vector<std::function<Pixels(const ImageBuffer&)>> reads{
            [](const ImageBuffer& image) { return image.read(); },
            [](const ImageBuffer& image) { return image.clone().read(); },
            [](const ImageBuffer& image) {
                const auto mapping = image.map();
                return Pixels{mapping.begin(), mapping.end()};
            },
            [&](const ImageBuffer& image) {
                const clkit::Buffer<Pixel> copy{context, size};
                clkit::copy(image.pixels().slice(1, size - 1), copy.slice(1, size - 1));
                clkit::copy(image.pixels().slice(0, 1), copy.slice(0, 1), clkit::CopyKernel::float4);
                return copy.read();
            },
            [&](const ImageBuffer& image) {
                const clkit::Texture texture{context, clkit::TextureFormat::rgba32f, work.width, work.height};
                clkit::copy(image.pixels(), texture);
                return texture.read<Pixel>();
            },
            [&](const ImageBuffer& image) { return image.on(side).read(); },
            [&](const ImageBuffer& image) {
                return clkit::Buffer<Pixel>::from_handle(side, image.pixels().handle()).read();
            },
            [&](const ImageBuffer& image) {
                context.release_scratch();
                CHECK(context.scratch_bytes() == 0);
                return image.read();
            },
        };
        for (std::size_t index = 0; index < reads.size(); ++index) {
            CAPTURE(index);
            const ImageBuffer result = work.image(-1);
            work.count_up(work.range, source, result).wait();
            CHECK(reads[index](result) == work.counted(1));
            work.count_up(work.range, result, result).wait();
            CHECK(reads[index](result) == work.counted(2));
        }
    }
}

TEST_CASE("an image2d_t shows every other write to its image") {
    if (!has_images()) {
        return;
    }
    const Counting work;
    const clkit::Context side = work.context.with_new_queue();
    const Pixels five = work.counted(5);
    const std::vector<std::function<void(ImageBuffer&)>> writes{
        [&](ImageBuffer& image) { image.write(five); },
        [&](ImageBuffer& image) { std::ranges::copy(five, image.map().begin()); },
        [&](ImageBuffer& image) { clkit::copy(work.image(5).pixels(), image.pixels()); },
        [&](ImageBuffer& image) { image.on(side).write(five); },
        [&](ImageBuffer& image) {
            clkit::Buffer<Pixel>::from_handle(side, image.pixels().handle()).write(five);
        },
        [&](ImageBuffer& image) {
            work.count_up(work.range, work.image(3), image);
            work.program.kernel("count_up_into_pointer")(work.range, image, image);
        },
    };
    for (std::size_t index = 0; index < writes.size(); ++index) {
        CAPTURE(index);
        ImageBuffer image = work.image(0);
        const ImageBuffer result = work.image(0);
        for (int round = 0; round < 2; ++round) {
            work.count_up(work.range, work.image(8), image).wait();
            writes[index](image);
            work.count_up(work.range, image, result);
            CHECK(result.read() == work.counted(6));
        }
    }
}

TEST_CASE("one thread's writes to a row survive another's launches on the rest of the image") {
    if (!has_images()) {
        return;
    }
    const Counting work{7, 2};
    const ImageBuffer source = work.image(0);
    ImageBuffer shared = work.image(0);
    const clkit::BufferView<Pixel> last = shared.pixels().slice(13, 1);
    constexpr int rounds = 200;
    auto launches = std::async(std::launch::async, [&] {
        for (int round = 0; round < rounds; ++round) {
            work.count_up(clkit::Range{7, 1}, source, shared).wait();
        }
    });
    for (int round = 0; round < rounds; ++round) {
        Pixels pixel = last.read();
        pixel[0].b += 1;
        last.write(pixel);
    }
    launches.get();
    CHECK(last.read()[0] == work.counted(rounds)[13]);
    CHECK(shared.read()[0] == work.counted(1)[0]);
}

TEST_CASE("another queue reads an image2d_t's result while its own queue is held back") {
    if (!has_images()) {
        return;
    }
    const Counting work;
    const clkit::Context side = work.context.with_new_queue();
    const ImageBuffer result = work.image(-1);
    work.count_up(work.range, work.image(0), result).wait();
    const test::Gate gate{work.context};
    CHECK(result.on(side).read() == work.counted(1));
}

TEST_CASE("images keep their pixels when their twins give way") {
    if (!has_images()) {
        return;
    }
    const Counting work{2, 2};
    std::vector<ImageBuffer> images;
    images.push_back(work.image(0));
    constexpr int count = 300;
    for (int index = 1; index < count; ++index) {
        images.emplace_back(work.image(-1));
        work.count_up(work.range, images[images.size() - 2], images.back());
    }
    CHECK(work.context.scratch_bytes() < count * images[0].pixels().size_bytes());
    {
        const test::shim::MemoryLimit limit{test::shim::MemoryLimit::Kind::at_creation, 0};
        test::check_refused<clkit::Error>([&] { return clkit::Buffer<int>(work.context, 1 << 26); },
                                          {"out of memory"});
    }
    CHECK(work.context.scratch_bytes() == 0);
    for (int index = 0; index < count; ++index) {
        CHECK(images[static_cast<std::size_t>(index)].read() == work.counted(index));
    }
}

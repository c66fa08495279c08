// Reusing freed memory, bounding the work in flight, and running out of memory.
#include <clkit/clkit.hpp>

#include "core/support/address_space.hpp"
#include "shim/shim.hpp"
#include "support/gate.hpp"
#include "support/support.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <optional>

namespace {

using clkit::Buffer;
using clkit::Context;
using test::shim::MemoryLimit;
using Bytes = Buffer<std::byte>;
using Numbers = std::vector<int>;

constexpr std::size_t mib = std::size_t{1} << 20;

Context fresh_context() {
    return Context{test::context().device(), {.cache_bytes = 0}};
}

/// The bytes of the buffers that were made since this object was, and that the library has not released.
class Held {
public:
    [[nodiscard]] std::size_t bytes() const { return test::shim::usage().bytes - before_; }

private:
    std::size_t before_ = test::shim::usage().bytes;
};

/// Leaves memory of the same size in the pool, with a queued command that is still to overwrite it.
void free_while_written(const Buffer<int>& source) {
    static_cast<void>(source.clone());
}

void write_on(cl_command_queue queue, cl_mem buffer, const Numbers& numbers) {
    REQUIRE(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, numbers.size() * sizeof(int), numbers.data(), 0,
                                 nullptr, nullptr) == CL_SUCCESS);
}

std::size_t process_bytes(bool resident) {
    // The holes that freed buffers leave in the heap would count too, and their number varies from run to
    // run.
    malloc_trim(0);
    std::size_t mapped_pages = 0;
    std::size_t resident_pages = 0;
    std::ifstream{"/proc/self/statm"} >> mapped_pages >> resident_pages;
    return (resident ? resident_pages : mapped_pages) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

/// Leaves the process `bytes` more of address space while it lives, as `ulimit -v` does.
class AddressSpaceLimit {
public:
    explicit AddressSpaceLimit(std::size_t bytes) {
        REQUIRE(getrlimit(RLIMIT_AS, &before_) == 0);
        const rlimit limit{process_bytes(false) + bytes, before_.rlim_max};
        REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
    }
    AddressSpaceLimit(const AddressSpaceLimit&) = delete;
    AddressSpaceLimit& operator=(const AddressSpaceLimit&) = delete;
    ~AddressSpaceLimit() { setrlimit(RLIMIT_AS, &before_); }

private:
    rlimit before_{};
};

}  // namespace

TEST_CASE("a loop of filters into new images alternates between two allocations") {
    const Context context = fresh_context();
    clkit::ImageBuffer image{context, 64, 48};
    clkit::fill(image.pixels(), {0.25F, 0.5F, 0.75F, 1});
    const Held held;
    test::shim::reset_peak();
    for (int round = 0; round < 51; ++round) {
        image = clkit::invert(image);
    }
    CHECK(held.bytes() == image.pixels().size_bytes());
    CHECK(test::shim::usage().peak_bytes == test::shim::usage().bytes);
    CHECK(image.read() == std::vector(image.pixels().size(), clkit::Pixel{0.75F, 0.5F, 0.25F, 1}));
    context.release_scratch();
    CHECK(held.bytes() == 0);
}

TEST_CASE("a buffer has exactly the size and access that were asked for, whatever was freed before") {
    const Context context = fresh_context();
    for (const std::size_t size : {1000, 999, 1000}) {
        for (const clkit::Access access : {clkit::Access::read_only, clkit::Access::read_write}) {
            static_cast<void>(Buffer<int>{context, size + 1, {.access = access}});
            static_cast<void>(Buffer<int>{context, size, {.access = clkit::Access::write_only}});
            const Buffer<int> buffer{context, Numbers(size), {.access = access}};
            const auto seen = Buffer<int>::from_handle(context, buffer.handle());
            CHECK(seen.size() == size);
            CHECK(seen.access() == access);
        }
    }
}

TEST_CASE("the pool keeps no more than was in use at once, though each size is new") {
    const Context context = fresh_context();
    const Held held;
    for (std::size_t round = 0; round < 20; ++round) {
        static_cast<void>(Bytes{context, 40 * mib + round});
        REQUIRE(held.bytes() <= 40 * mib + round);
    }
}

TEST_CASE("memory that the application, a mapping or another queue can reach is not given to a new buffer") {
    const Context context = fresh_context();
    const Context side = context.with_new_queue();
    const Numbers ones(256, 1);
    const Numbers twos(256, 2);
    SUBCASE("a retained handle") {
        const auto kept = Buffer<int>::from_handle(context, Buffer{context, ones}.handle());
        const Buffer next{context, twos};
        CHECK(kept.read() == ones);
    }
    SUBCASE("a mapping") {
        const clkit::Mapping<int> kept = Buffer{context, ones}.map();
        const Buffer next{context, twos};
        CHECK(std::ranges::equal(kept, ones));
    }
    SUBCASE("another queue's command") {
        const Buffer source{side, ones};
        std::optional<test::Gate> gate{side};
        clkit::copy(source, Buffer<int>{context, ones.size()}.on(side));
        const Buffer next{context, twos};
        gate.reset();
        side.finish();
        CHECK(next.read() == twos);
    }
}

TEST_CASE("a new buffer that starts on another queue is safe from the commands of its memory's last owner") {
    const Context context = fresh_context();
    const Context side = context.with_new_queue();
    const Buffer ones{context, Numbers(256, 1)};
    const Numbers twos(256, 2);
    std::optional<test::Gate> gate{context};
    free_while_written(ones);
    const Buffer<int> next{context, ones.size()};
    SUBCASE("through on()") {
        next.on(side).write(twos);
    }
    SUBCASE("through its handle") {
        write_on(side.queue_handle(), next.handle(), twos);
    }
    gate.reset();
    CHECK(next.read() == twos);
}

TEST_CASE("the host waits for the device when queued commands keep much memory alive") {
    const Context context = fresh_context();
    const Context side = context.with_new_queue();
    const clkit::Kernel touch =
        clkit::Program{context, "kernel void touch(global uchar* x) { *x = 1; }"}.kernel("touch");
    const clkit::Kernel spin = clkit::Program{context, R"(
        kernel void spin(global uint* x) {
            uint value = get_global_id(0);
            for (int step = 0; step < 50000; ++step) { value = value * value + step; }
            x[get_global_id(0)] = value;
        })"}
                                   .kernel("spin");
    const auto check_waits = [&](const Context& queue, int rounds, const std::function<void()>& round) {
        const Buffer<cl_uint> results{queue, 256};
        spin.on(queue)(clkit::Range{results.size()}, results);
        // An event would not do, since rusticl's can lag behind their commands.
        std::vector<cl_uint> arrived(results.size());
        const clkit::Transfer transfer = results.read_async(arrived);
        for (int index = 0; index < rounds; ++index) {
            round();
        }
        CHECK(arrived.front() != 0);
    };
    // Memory that has crossed to another queue, or is in the host's placement, never enters the pool.
    check_waits(side, 4, [&] {
        touch.on(side)(clkit::Range{1}, Buffer<cl_uchar>{context, 32 * mib}.on(side));
    });
    check_waits(context, 1100, [&] {
        touch(clkit::Range{1}, Buffer<cl_uchar>{context, 1, {.placement = clkit::Placement::host}});
    });
}

TEST_CASE("a queue that the application holds back takes more than the bound without a deadlock") {
    const Context context = fresh_context();
    const Buffer source{context, Numbers{7}};
    const Buffer<int> results{context, 6};
    {
        const test::Gate gate{context};
        for (std::size_t round = 0; round < results.size(); ++round) {
            const Buffer<int> between{context, 10 * mib + round};
            clkit::copy(source, between.slice(0, 1));
            clkit::copy(between.slice(0, 1), results.slice(round, 1));
        }
    }
    CHECK(results.read() == Numbers(results.size(), 7));
}

TEST_CASE("the pools of all contexts give way when memory runs out, and then it is an error") {
    const Context context = fresh_context();
    const Context other = fresh_context();
    const Numbers numbers(mib, 3);
    for (const auto kind : {MemoryLimit::Kind::at_creation, MemoryLimit::Kind::at_first_use}) {
        // So that no older context has any to give.
        for (const Context& any : test::contexts()) {
            any.release_scratch();
        }
        context.release_scratch();
        const MemoryLimit limit{kind, 7 * mib};
        static_cast<void>(Bytes{context, 3 * mib});
        static_cast<void>(Bytes{other, 3 * mib + 1});
        static_cast<void>(Bytes{other, mib / 2});
        const Buffer first{context, numbers};
        test::check_refused<clkit::Error>([&] { return first.clone(); }, {"out of memory"});
        CHECK(first.read() == numbers);
    }
}

TEST_SUITE_BEGIN("scale");

TEST_CASE("memory stays flat in a loop that never waits") {
    const Context context = fresh_context();
    constexpr std::size_t width = 800;
    constexpr int rounds = 100;
    const auto check_growth = [&](const std::function<void(int)>& round) {
        round(0);
        context.finish();
        const std::size_t before = process_bytes(true);
        std::size_t most = before;
        for (int index = 0; index < rounds; ++index) {
            round(index);
            most = std::max(most, process_bytes(true));
        }
        context.finish();
        // An image for each round would be 550 MiB.
        CHECK(most - before < 96 * mib);
    };
    clkit::ImageBuffer image{context, width, 450};
    check_growth([&](int /*round*/) { image = clkit::exposure(image, 0); });
    check_growth([&](int round) {
        const Buffer<clkit::Pixel> changing{context, image.pixels().size() + static_cast<std::size_t>(round)};
        clkit::copy(image.pixels(), changing.slice(0, image.pixels().size()));
    });
}

TEST_CASE("running out of address space is an error, after which the context works") {
    if (const clkit::Device& device = test::context().device();
        device.type() != clkit::DeviceType::cpu || device.is_remote()) {
        return test::skip("only a local CPU's buffers take the process's address space");
    }
    for (const Context& context : test::contexts()) {
        const Buffer seven{context, Numbers{7}};
        const auto use = [&](const Buffer<int>& buffer) { clkit::copy(seven, buffer.slice(0, 1)); };
        use(seven.clone());
        context.finish();
        // Below and above the size for huge pages.
        for (const std::size_t size : {mib, 12 * mib}) {
            std::vector<Buffer<int>> buffers;
            const AddressSpaceLimit limit{256 * mib};
            const auto exhaust = [&] {
                while (buffers.size() < 1000) {
                    use(buffers.emplace_back(context, size));
                }
            };
            test::check_refused<clkit::Error>(exhaust, {"Cannot allocate", "out of memory"});
            buffers.clear();
            const Buffer<int> another{context, size - 1};
            use(another);
            CHECK(another.slice(0, 1).read() == Numbers{7});
        }
        context.release_scratch();
    }
}

TEST_CASE("buffers leave a driver pages to map, however much room the heap has in pieces") {
    const Context context = fresh_context();
    if (context.device().type() != clkit::DeviceType::cpu || context.device().is_remote()) {
        return test::skip("only a local CPU's buffers take the process's address space");
    }
    // Holes that hold a driver's small allocations, but no buffer.
    constexpr std::size_t piece_bytes = std::size_t{64} << 10;
    constexpr std::size_t pieces_per_hole = 24;
    std::vector<std::vector<std::byte>> pieces(64 * pieces_per_hole, std::vector<std::byte>(piece_bytes));
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        if ((index + 1) % pieces_per_hole != 0) {
            pieces[index] = std::vector<std::byte>{};
        }
    }
    std::vector<Bytes> buffers;
    const AddressSpaceLimit limit{256 * mib};
    const auto exhaust = [&] {
        while (buffers.size() < 1000) {
            buffers.emplace_back(context, 2 * mib);
        }
    };
    test::check_refused<clkit::Error>(exhaust, {"Cannot allocate", "out of memory"});
    CHECK(clkit::detail::can_map(2 * mib));
}

TEST_SUITE_END();

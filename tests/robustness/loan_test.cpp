// The caller's own memory in a Buffer.
#include <clkit/algorithm/copy.hpp>
#include <clkit/core/dispatch.hpp>

#include "support/support.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <numeric>
#include <optional>

namespace {

/// Pages that hold 0, 1, 2 and so on. Any use beyond what they allow ends the process.
class Pages {
public:
    static constexpr std::size_t count = 4096;

    Pages() : start_{mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)} {
        REQUIRE(start_ != MAP_FAILED);
        std::iota(numbers().begin(), numbers().end(), 0);
    }
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;
    ~Pages() { munmap(start_, bytes); }

    [[nodiscard]] std::span<int> numbers() const { return {static_cast<int*>(start_), count}; }
    void allow(int protection) const { REQUIRE(mprotect(start_, bytes, protection) == 0); }

private:
    static constexpr std::size_t bytes = count * sizeof(int);

    void* start_;
};

clkit::Kernel doubling_kernel() {
    static const auto* const source = R"(
        kernel void twice(global const int* from, global int* to) {
            to[get_global_id(0)] = 2 * from[get_global_id(0)];
        })";
    return clkit::Program{test::context(), source}.kernel("twice");
}

}  // namespace

TEST_CASE("wrapped memory is the caller's again once its views are gone, though a kernel was set to it") {
    using clkit::Buffer;
    const clkit::Kernel twice = doubling_kernel();
    const clkit::Range range{3};
    const Buffer from{test::context(), std::vector{5, 6, 7}};
    // Aligned memory is used in place, and other memory through a copy.
    for (const std::size_t offset : {0, 1}) {
        const Pages pages;
        const std::span<int> host = pages.numbers().subspan(offset, 3);
        clkit::Kernel kernel = twice.clone();
        std::optional<clkit::BufferView<int>> view = Buffer<int>::wrap(test::context(), host);
        kernel.set(0, from).set(1, *view).launch(range);
        clkit::Dispatch dispatch{twice, range, from, *view};
        dispatch();
        view.reset();
        CHECK(std::ranges::equal(host, std::vector{10, 12, 14}));

        pages.allow(PROT_NONE);
        test::check_refused([&] { kernel.launch(range); }, {"twice", "int* to", "wrapped memory"});
        test::check_refused([&] { kernel.clone().launch(range); }, {"int* to", "wrapped memory"});
        test::check_refused(dispatch, {"int* to", "wrapped memory"});
        test::check_refused([&] { dispatch.set_kernel(twice); }, {"int* to", "wrapped memory"});

        const Buffer<int> other{test::context(), 3};
        dispatch.set("to", other)();
        CHECK(other.read() == std::vector{10, 12, 14});
    }
}

TEST_CASE("wrapped memory gets the writes of another queue") {
    const clkit::Context side = test::context().with_new_queue();
    std::vector<int> host(1000);
    clkit::fill(clkit::Buffer<int>::wrap(test::context(), host).on(side), 4);
    CHECK(host == std::vector(1000, 4));
}

TEST_CASE("a read-only mapping can be wrapped") {
    using clkit::Buffer;
    const clkit::Context& context = test::context();
    const clkit::Kernel twice = doubling_kernel();
    const Pages pages;
    pages.allow(PROT_READ);
    for (const int offset : {0, 1}) {
        const std::span<int> host = pages.numbers().subspan(static_cast<std::size_t>(offset), 2048);
        const auto check_readable = [&](const Buffer<int>& wrapped) {
            const Buffer<int> result{context, 2};
            twice(clkit::Range{2}, wrapped, result);
            CHECK(result.read() == std::vector{2 * offset, 2 * offset + 2});
            CHECK(wrapped.read_only().map()[7] == offset + 7);
        };
        check_readable(Buffer<int>::wrap(context, std::span<const int>{host}));
        check_readable(Buffer<int>::wrap(context, host, clkit::Access::read_only));
    }
}

TEST_CASE("wrapped const memory is never written") {
    using clkit::Buffer;
    const std::vector host{1, 2};
    {
        const auto wrapped = Buffer<int>::wrap(test::context(), host);
        test::check_refused([&] { wrapped.write(std::vector{3, 4}); }, {"write", "const memory"});
        test::check_refused([&] { static_cast<void>(wrapped.map()); }, {"map", "const memory"});
        test::check_refused([&] { clkit::fill(wrapped, 0); }, {"read-only"});
        test::check_refused([&] { doubling_kernel()(clkit::Range{2}, wrapped, wrapped); }, {"read-only"});
        const Buffer<int> clone = wrapped.clone();
        clone.slice(0, 1).write(std::vector{9});
        CHECK(clone.read() == std::vector{9, 2});
    }
    CHECK(host == std::vector{1, 2});
    test::check_refused([&] { return Buffer<int>::wrap(test::context(), host, clkit::Access::read_write); },
                        {"const memory", "Access::read_only"});
}

TEST_CASE("the host's writes reach wrapped memory that kernels may only read") {
    std::vector host{1, 2};
    clkit::Buffer<int>::wrap(test::context(), host, clkit::Access::read_only).write(std::vector{3, 4});
    CHECK(host == std::vector{3, 4});
}

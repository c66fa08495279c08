#include <clkit/algorithm/compact.hpp>
#include <clkit/algorithm/gather.hpp>

#include "algorithm/compose/fixtures.hpp"

namespace {

template <class T>
void check_gather_and_scatter(const clkit::Context& context, std::size_t size) {
    INFO("size ", size);
    const std::vector<T> elements = test::random_elements<T>(size, 1);
    std::vector<std::int32_t> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::mt19937_64{size});
    std::vector<T> gathered(size);
    std::vector<T> scattered(size);
    for (std::size_t i = 0; i < size; ++i) {
        gathered[i] = elements[order[i]];
        scattered[order[i]] = elements[i];
    }
    const test::Guarded input{context, elements};
    const test::Guarded indices{context, order, 1};
    const test::Guarded output{context, elements, 2};
    clkit::gather(input.view(), indices.view(), output.view());
    CHECK(output.holds(gathered));
    clkit::scatter(input.view(), indices.view(), output.view());
    CHECK(output.holds(scattered));
}

}  // namespace

TEST_SUITE("small") {
    TEST_CASE("gather and scatter move elements of one word and of several") {
        for (const clkit::Context& context : test::swept_contexts()) {
            for (const std::size_t size : {0, 1, 1024, 2501}) {
                check_gather_and_scatter<std::uint32_t>(context, size);
                check_gather_and_scatter<test::Affine>(context, size);
            }
        }
    }

    TEST_CASE("an index out of range moves nothing, and the next wait reports it once") {
        const clkit::Context& context = test::context();
        const clkit::Buffer<std::uint32_t> input{context, test::Words{10, 11, 12, 13}};
        const clkit::Buffer<std::int32_t> indices{context, std::vector<std::int32_t>{3, -1, 4, 0}};
        const test::Guarded output{context, test::Words(4, 9)};

        clkit::gather(input, indices, output.view());
        test::check_refused<clkit::DataError>([&] { return input.read(); },
                                              {"gather", "'input'", "number 3"});
        CHECK(output.holds({13, 9, 9, 10}));
        clkit::scatter(input, indices, output.view());
        test::check_refused<clkit::DataError>([&] { return input.map().size(); }, {"scatter", "'output'"});
        CHECK(output.holds({13, 9, 9, 10}));
        clkit::gather(input.slice(0, 0), indices, output.view());
        test::check_refused<clkit::DataError>([&] { context.finish(); }, {"gather", "number 4"});

        clkit::gather(input, indices.slice(3, 1), output.view().slice(1, 1));
        CHECK(output.holds({13, 10, 9, 10}));
    }

    TEST_CASE("a compaction into too small an output keeps what fits, and reports the rest") {
        for (const clkit::Context& context : test::swept_contexts()) {
            const std::size_t size = 2 * clkit::detail::compact_tile(context).size() + 1;
            const test::Words words = test::random_elements<std::uint32_t>(size, 1);
            const clkit::Buffer<std::uint32_t> input{context, words};
            const clkit::Buffer<std::uint32_t> flags{context, test::Words(size, 1)};
            const clkit::Buffer<std::uint32_t> count{context, 1};
            for (const std::uint32_t room : {0U, 7U, static_cast<std::uint32_t>(size - 1)}) {
                const test::Guarded output{context, test::Words(room)};
                clkit::compact(input, flags, output.view(), count);
                test::check_refused<clkit::DataError>([&] { context.finish(); },
                                                      {"compact", std::to_string(size), "'output'"});
                CHECK(count.read().front() == room);
                CHECK(output.holds({words.begin(), words.begin() + room}));
            }
        }
    }
}

TEST_CASE("gather takes expressions, and refuses bad arguments") {
    const clkit::Context& context = test::context();
    const clkit::Buffer<std::uint32_t> x{context, test::Words{1, 2, 3}};
    const clkit::Buffer<std::uint32_t> y{context, 3};
    clkit::gather(clkit::Expression<std::uint32_t>{"x * x", {{"x", x}}},
                  clkit::Expression<int>{context, 3, "2 - i"}, y);
    test::check_refused([&] { clkit::gather(x, x.slice(0, 2), y); }, {"gather", "'indices' has 2"});
    test::check_refused([&] { clkit::gather(y, x, y); }, {"'input' and 'output' overlap"});
    test::check_refused([&] { clkit::scatter(x, y, y); }, {"scatter", "'indices' and 'output' overlap"});
    CHECK(y.read() == test::Words{9, 4, 1});
}

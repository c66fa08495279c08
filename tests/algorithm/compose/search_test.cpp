#include <clkit/algorithm/random.hpp>
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/search.hpp>

#include "algorithm/compose/fixtures.hpp"

#include <cmath>
#include <limits>

namespace {

template <class T>
void check_bounds(const clkit::Context& context) {
    const auto less = [](T a, T b) { return std::isnan(b) ? !std::isnan(a) : a < b; };
    const std::vector<T> needles = test::few_values<T>(1301, 1);
    for (const std::size_t size : {0, 1, 2, 3, 64, 1001}) {
        INFO("size ", size);
        std::vector<T> keys = test::few_values<T>(size, 2);
        std::ranges::sort(keys, less);
        test::Words lower(needles.size());
        test::Words upper(needles.size());
        for (std::size_t i = 0; i < needles.size(); ++i) {
            const auto equal = std::ranges::equal_range(keys, needles[i], less);
            lower[i] = static_cast<std::uint32_t>(equal.begin() - keys.begin());
            upper[i] = static_cast<std::uint32_t>(equal.end() - keys.begin());
        }
        const test::Guarded sorted{context, keys};
        const test::Guarded sought{context, needles};
        const test::Guarded places{context, upper};
        clkit::lower_bound(sorted.view(), sought.view(), places.view());
        CHECK(places.holds(lower));
        clkit::upper_bound(sorted.view(), sought.view(), places.view());
        CHECK(places.holds(upper));
    }
}

/// The first number that no other beats.
template <class T, class Beats>
std::size_t first_best(const std::vector<T>& values, Beats beats) {
    std::size_t best = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!std::isnan(values[i]) && (std::isnan(values[best]) || beats(values[i], values[best]))) {
            best = i;
        }
    }
    return best;
}

template <class T>
void check_argmin(const clkit::Context& context) {
    const std::size_t tile = clkit::detail::reduce_tile(context, clkit::detail::element_type_of<T>()).size();
    for (const std::size_t size : test::sizes_around(context, tile)) {
        INFO("size ", size);
        std::vector<T> values = test::few_values<T>(size + 1, size);
        CHECK(clkit::argmin(test::Guarded{context, values}.view()) == first_best(values, std::less{}));
        values.back() = -1000;
        CHECK(clkit::argmin(test::Guarded{context, values}.view()) == size);
    }
}

}  // namespace

TEST_SUITE("small") {
    TEST_CASE("bounds and argmin of floats") {
        for (const clkit::Context& context : test::swept_contexts()) {
            check_bounds<float>(context);
            check_argmin<float>(context);
        }
    }
}

TEST_CASE("bounds and argmin of integers") {
    if (test::runs_sweep()) {
        check_bounds<std::uint32_t>(test::context());
        check_bounds<std::int64_t>(test::context());
        check_argmin<std::int64_t>(test::context());
    }
}

TEST_CASE("argmax takes an expression, and gives the first of equal elements or of NaNs") {
    const clkit::Context& context = test::context();
    const clkit::Buffer<std::uint32_t> result{context, 1};
    clkit::argmax(clkit::Expression<int>{context, 100'000, "i % 30011 - 50000"}, result);
    CHECK(result.read().front() == 30'010);
    const clkit::Buffer<float> nans{context, std::vector<float>(5, std::numeric_limits<float>::quiet_NaN())};
    CHECK(clkit::argmin(nans) == 0);
}

TEST_CASE("bad arguments to searches are refused") {
    const clkit::Buffer<std::uint32_t> x{test::context(), test::Words{1, 2, 3}};
    test::check_refused([&] { return clkit::argmax(x.slice(0, 0)); }, {"argmax", "empty"});
    test::check_refused([&] { clkit::lower_bound(x, x, x); }, {"lower_bound", "'keys' and 'places' overlap"});
    test::check_refused([&] { clkit::upper_bound(x, x, x.slice(0, 1)); }, {"upper_bound", "'places' has 1"});
    CHECK(x.read() == test::Words{1, 2, 3});
}

TEST_CASE("many needles in many keys, which a GPU finds through an index") {
    for (const clkit::Context& context : test::swept_contexts()) {
        const auto& index = clkit::detail::defaults(context).search_index;
        const std::size_t needle_count = index ? index->min_needles : 0;
        // With no level below the root, and with two. A count on the device ends within a leaf.
        for (const auto& [size, count] :
             {std::pair{65'536U, 65'536U}, {1'100'003U, 1'000'001U}, {70'000U, 0U}}) {
            INFO("size ", size);
            test::Words keys = test::random_elements<std::uint32_t>(size, 1);
            std::uint32_t key = 5;
            std::ranges::transform(keys, keys.begin(),
                                   [&](std::uint32_t step) { return key += step % 64 / 48; });
            test::Words needles = test::random_elements<std::uint32_t>(needle_count + 77, 2);
            test::Words expected(needles.size());
            for (std::size_t i = 0; i < needles.size(); ++i) {
                needles[i] %= key + 9;
                expected[i] = static_cast<std::uint32_t>(
                    std::upper_bound(keys.data(), keys.data() + count, needles[i]) - keys.data());
            }
            const test::Guarded places{context, needles};
            const test::Guarded sorted{context, keys};
            clkit::upper_bound(clkit::counted(sorted.view(), test::count_of(context, count)), places.view(),
                               places.view());
            CHECK(places.holds(expected));

            const test::Guarded unsorted{context, test::random_elements<std::uint32_t>(size, 3)};
            clkit::fill_uniform(places.view());
            clkit::upper_bound(unsorted.view(), places.view(), places.view());
            CHECK(std::ranges::max(places.view().read()) <= size);
        }
    }
}

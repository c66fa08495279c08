// Scans, reductions and compaction.
#include <clkit/algorithm/compact.hpp>
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>
#include <clkit/algorithm/sort.hpp>

#include "algorithm/tile_shapes.hpp"
#include "support/random_elements.hpp"
#include "support/support.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <set>

namespace {

using clkit::Buffer;
using clkit::detail::element_type_of;
using std::uint32_t;
using std::uint64_t;
using test::check_refused;
using test::Guarded;
using test::random_elements;
using Words = std::vector<uint32_t>;

/// Sizes around each tile, around the blocks of 32 tiles in a look-back, and beyond a million.
std::set<std::size_t> edge_sizes(const clkit::Context& context, std::size_t element_size) {
    using namespace clkit::detail;
    const ElementType type =
        element_size == sizeof(uint64_t) ? element_type_of<uint64_t>() : element_type_of<uint32_t>();
    const std::size_t scanned = scan_tile(context, type, SIZE_MAX).size();
    std::set<std::size_t> sizes{0, 1, 2, 17, 1'200'007};
    for (const std::size_t edge :
         {scanned, 32 * scanned, reduce_tile(context, type).size(), compact_tile(context).size()}) {
        sizes.insert({edge - 1, edge, edge + 1});
    }
    return sizes;
}

/// Integers of any value, and small whole floats, whose sums are exact in any order.
template <class T>
std::vector<T> exact_summands(std::size_t size) {
    if constexpr (std::is_integral_v<T>) {
        return random_elements<T>(size, size);
    } else {
        std::vector<T> numbers(size);
        std::ranges::transform(random_elements<std::int8_t>(size, size), numbers.begin(),
                               [](std::int8_t number) { return static_cast<T>(number % 8); });
        return numbers;
    }
}

template <class T>
T wrapping_add(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
    } else {
        return a + b;
    }
}

template <class T>
void check_sums(const clkit::Context& context, std::size_t size) {
    INFO("portable ", context.options().portable, ", size ", size);
    const std::vector<T> numbers = exact_summands<T>(size);
    std::vector<T> expected(size);
    const Guarded input{context, numbers, 3};
    const Guarded output{context, expected, 2};

    CHECK(clkit::sum(input.view()) == std::accumulate(numbers.begin(), numbers.end(), T{}, wrapping_add<T>));
    std::partial_sum(numbers.begin(), numbers.end(), expected.begin(), wrapping_add<T>);
    clkit::inclusive_scan(input.view().read_only(), output.view());
    CHECK(output.holds(expected));
    std::exclusive_scan(numbers.begin(), numbers.end(), expected.begin(), T{100}, wrapping_add<T>);
    clkit::exclusive_scan(input.view(), input.view(), 100);
    CHECK(input.holds(expected));
}

template <class T>
void check_extremes(const clkit::Context& context, std::size_t size) {
    INFO("portable ", context.options().portable, ", size ", size);
    std::vector<T> numbers = random_elements<T>(size, size);
    const Guarded input{context, numbers};
    std::erase_if(numbers, [](T number) { return std::isnan(static_cast<double>(number)); });
    CHECK(clkit::min(input.view()) == std::ranges::min(numbers));
    CHECK(clkit::max(input.view()) == std::ranges::max(numbers));

    for (const T only : {std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()}) {
        const Buffer constant{context, std::vector(3, only)};
        CHECK(clkit::min(constant) == only);
        CHECK(clkit::max(constant) == only);
    }
}

/// About `eighths` of eight flags are set, to any value but 0.
template <class T, class Flag>
void check_compact(const clkit::Context& context, std::size_t size, int eighths) {
    INFO("portable ", context.options().portable, ", size ", size, ", eighths ", eighths);
    const std::vector<T> elements = random_elements<T>(size, 1);
    const std::vector<std::uint8_t> dice = random_elements<std::uint8_t>(size, 2);
    std::vector<T> expected = random_elements<T>(size, 3);
    const Guarded output{context, expected, 1};
    std::vector<Flag> flags(size);
    uint32_t kept = 0;
    for (std::size_t index = 0; index < size; ++index) {
        if (dice[index] % 8 < eighths) {
            flags[index] = static_cast<Flag>(Flag{1} << index % (8 * sizeof(Flag)));
            expected[kept++] = elements[index];
        }
    }
    const Guarded count{context, Words{99}};
    clkit::compact(Guarded{context, elements, 2}.view(), Guarded{context, flags, 3}.view().read_only(),
                   output.view(), count.view());
    CHECK(count.holds({kept}));
    CHECK(output.holds(expected));
}

/// Weights of exp(spread * normal). A third are 0, and so are some stretches longer than a tile.
template <class T>
std::vector<T> sampling_weights(std::size_t size, double spread) {
    constexpr std::size_t stretch = 25'000;
    std::mt19937 random{static_cast<uint32_t>(size)};
    std::lognormal_distribution<double> weight{0, spread};
    std::vector<T> weights(size);
    for (std::size_t index = 0; index < size; ++index) {
        weights[index] = random() % 3 == 0 || index / stretch % 10 == 3 ? 0 : static_cast<T>(weight(random));
    }
    return weights;
}

/// `sums` has the sum before each weight, and may have the one after the last.
template <class T>
void check_steps(const std::vector<T>& weights, const std::vector<T>& sums, T initial) {
    std::size_t falls = 0;
    std::size_t rises_at_zeros = 0;
    std::size_t inaccurate = 0;
    long double exact = 0;
    for (std::size_t index = 0; index + 1 < sums.size(); ++index) {
        falls += sums[index + 1] < sums[index];
        rises_at_zeros += weights[index] == 0 && sums[index + 1] != sums[index];
        exact += weights[index];
        const long double tolerance = 500 * std::numeric_limits<T>::epsilon() * (exact + std::abs(initial));
        inaccurate += !(std::abs(sums[index + 1] - (initial + exact)) <= tolerance);
    }
    CHECK(sums.front() == initial);
    CHECK(falls == 0);
    CHECK(rises_at_zeros == 0);
    CHECK(inaccurate == 0);
}

template <class T>
void check_never_falls(const clkit::Context& context, std::size_t size, double spread) {
    INFO("portable ", context.options().portable, ", size ", size, ", spread ", spread);
    const std::vector<T> weights = sampling_weights<T>(size, spread);
    const Buffer input{context, weights};
    const Buffer output{context, std::vector<T>(1 + size)};
    clkit::inclusive_scan(input, output.slice(1, size));
    check_steps(weights, output.read(), T{0});
    for (const T initial : {T{1} / 3, T{-1'000'000} / 7}) {
        clkit::exclusive_scan(input, output.slice(0, size), initial);
        check_steps(weights, output.slice(0, size).read(), initial);
    }
}

bool has_doubles(const clkit::Context& context) {
    if (!context.device().features().fp64) {
        const Buffer numbers{context, std::vector{1.0}};
        check_refused([&] { return clkit::sum(numbers); }, {"doubles", "cl_khr_fp64"});
        test::skip("the device has no doubles");
    }
    return context.device().features().fp64;
}

}  // namespace

TEST_CASE("scans and sums of every size") {
    for (const clkit::Context& context : test::contexts()) {
        for (const std::size_t size : edge_sizes(context, 4)) {
            check_sums<uint32_t>(context, size);
            check_sums<float>(context, size);
        }
        for (const std::size_t size : edge_sizes(context, 8)) {
            check_sums<std::int64_t>(context, size);
        }
        check_sums<std::int32_t>(context, 50'001);
        check_sums<uint64_t>(context, 50'001);
        if (has_doubles(context)) {
            check_sums<double>(context, 500'001);
        }
    }
}

TEST_CASE("a scan with more tiles than one tile has elements") {
    for (const clkit::Context& context : test::contexts()) {
        check_sums<uint32_t>(context, 15'000'001);
    }
}

TEST_CASE("float sums and scans are accurate, and the same on every run and at every offset") {
    for (const clkit::Context& context : test::contexts()) {
        std::vector<float> numbers(5'000'011);
        std::ranges::transform(random_elements<std::uint16_t>(numbers.size(), 1), numbers.begin(),
                               [](std::uint16_t number) { return static_cast<float>(number) / 777.0F; });
        const Buffer input{context, numbers};
        const Buffer<float> output{context, numbers.size()};
        clkit::inclusive_scan(input, output);
        const std::vector<float> scanned = output.read();
        const float total = clkit::sum(input);

        double exact = 0;
        double worst_error = 0;
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            exact += numbers[index];
            worst_error = std::max(worst_error, std::abs(scanned[index] - exact) / exact);
        }
        CHECK(worst_error < 1e-5);
        CHECK(std::abs(total - exact) / exact < 1e-6);

        for (std::size_t offset = 0; offset < 6; ++offset) {
            const Guarded again{context, numbers, offset};
            CHECK(clkit::sum(again.view()) == total);
            clkit::inclusive_scan(again.view(), again.view());
            CHECK(again.holds(scanned));
        }
    }
}

TEST_CASE("a scan of floats that are not negative never falls, and stays level at a 0") {
    for (const clkit::Context& context : test::contexts()) {
        for (std::size_t size = 1000; size < 1020; ++size) {
            check_never_falls<float>(context, size, 5);
        }
        for (const double spread : {0.5, 5.0}) {
            check_never_falls<float>(context, 1'500'001, spread);
            if (has_doubles(context)) {
                check_never_falls<double>(context, 600'001, 2 * spread);
            }
        }
    }
}

TEST_CASE("a float scan's results do not depend on later negative numbers, infinities and NaNs") {
    constexpr std::size_t size = 100'000;
    constexpr std::size_t at = 40'007;
    for (const clkit::Context& context : test::contexts()) {
        for (const float odd : {-30'000.0F, -1e30F, INFINITY, -INFINITY, NAN}) {
            INFO("portable ", context.options().portable, ", with ", odd);
            std::vector<float> numbers(size, 1);
            numbers[at] = odd;
            const Buffer buffer{context, numbers};
            clkit::inclusive_scan(buffer, buffer);
            std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
            CHECK(std::ranges::equal(buffer.read(), numbers, [](float found, float expected) {
                return found == expected || (std::isnan(found) && std::isnan(expected));
            }));
        }
    }
}

TEST_CASE("min and max of every type") {
    for (const clkit::Context& context : test::contexts()) {
        for (const std::size_t size : edge_sizes(context, 4)) {
            if (size != 0) {
                check_extremes<std::int32_t>(context, size);
            }
        }
        check_extremes<uint32_t>(context, 50'001);
        check_extremes<float>(context, 50'001);
        check_extremes<std::int64_t>(context, 50'001);
        check_extremes<uint64_t>(context, 50'001);
        if (has_doubles(context)) {
            check_extremes<double>(context, 50'001);
        }
    }
}

TEST_CASE("min and max ignore NaN unless there is nothing else") {
    for (const clkit::Context& context : test::contexts()) {
        const Buffer numbers{context, std::vector{NAN, NAN, 2.0F, -INFINITY, NAN}};
        CHECK(clkit::min(numbers) == -INFINITY);
        CHECK(clkit::max(numbers) == 2.0F);
        CHECK(std::isnan(clkit::min(numbers.slice(0, 2))));
        CHECK(std::isnan(clkit::max(numbers.slice(0, 2))));
    }
}

TEST_CASE("a reduction can stay on the device") {
    for (const clkit::Context& context : test::contexts()) {
        const Buffer numbers{context, Words{4, 9, 2}};
        const Buffer results{context, Words(5, 77)};
        clkit::sum(numbers, results.slice(0, 1));
        clkit::min(numbers, results.slice(1, 1));
        clkit::max(numbers.read_only(), results.slice(2, 1));
        clkit::sum(numbers.slice(0, 0), results.slice(3, 1));
        CHECK(results.read() == Words{15, 2, 9, 0, 77});
    }
}

TEST_CASE("compaction keeps the flagged elements in order") {
    for (const clkit::Context& context : test::contexts()) {
        for (const std::size_t size : edge_sizes(context, 4)) {
            for (const int eighths : {0, 3, 8}) {
                check_compact<uint32_t, std::uint8_t>(context, size, eighths);
            }
        }
        check_compact<std::array<float, 21>, std::uint8_t>(context, 20'001, 5);
        check_compact<std::array<char, 3>, uint32_t>(context, 20'001, 1);
        check_compact<std::array<char, 5001>, uint32_t>(context, 4000, 7);
        check_compact<uint64_t, uint64_t>(context, 20'001, 4);
    }
}

TEST_CASE("a compaction's count feeds a sort") {
    for (const clkit::Context& context : test::contexts()) {
        const Buffer input{context, Words{7, 1, 5, 9, 3}};
        const Buffer flags{context, std::array{true, false, true, false, true}};
        const Buffer output{context, Words(6)};
        const Buffer<uint32_t> count{context, 1};
        CHECK(clkit::compact(input, flags, output) == 3);
        clkit::compact(input, flags, output, count);
        clkit::sort(output, {.count = count});
        CHECK(output.read() == Words{3, 5, 7, 0, 0, 0});
    }
}

TEST_CASE("bad arguments to scans, reductions and compaction are refused, and the data stays") {
    const Words input{1, 2, 3, 4};
    const Buffer a{test::context(), input};
    const Buffer b{test::context(), input};
    const Buffer foreign{test::contexts().back(), input};
    const Buffer constant{test::context(), input, {.access = clkit::Access::read_only}};

    check_refused([&] { clkit::exclusive_scan(a, b.slice(0, 3)); }, {"exclusive_scan", "'output' has 3"});
    check_refused([&] { clkit::inclusive_scan(a.slice(0, 3), a.slice(1, 3)); },
                  {"inclusive_scan", "overlap"});
    check_refused([&] { clkit::inclusive_scan(a, foreign); }, {"'output'", "another Context"});
    check_refused([&] { clkit::inclusive_scan(a, constant); }, {"'output'", "read-only"});
    check_refused([&] { return clkit::min(a.slice(0, 0)); }, {"min", "empty"});
    check_refused([&] { clkit::sum(a, b); }, {"sum", "'result' must be one element"});
    check_refused([&] { clkit::max(a, a.slice(0, 1)); }, {"max", "overlap"});
    check_refused([&] { return clkit::compact(a, a.slice(0, 3), b); }, {"compact", "'flags' has 3"});
    check_refused([&] { return clkit::compact(a, b, a); }, {"'input' and 'output' overlap"});
    check_refused([&] { clkit::compact(a, a, b, b.slice(3, 1)); }, {"'output' and 'count' overlap"});
    CHECK(a.read() == input);
    CHECK(b.read() == input);
}

// Short enough for a simulator that checks every access.
TEST_SUITE("small") {
    TEST_CASE("each kernel of the portable scan, reduction and compaction") {
        const clkit::Context& context = test::contexts().back();
        const std::size_t size =
            2 * clkit::detail::scan_tile(context, element_type_of<uint32_t>(), 0).size() + 5;
        check_sums<uint32_t>(context, size);
        check_sums<std::int64_t>(context, size);
        check_never_falls<float>(context, size, 5);
        check_extremes<float>(context, size);
        check_compact<uint32_t, std::uint8_t>(context, size, 3);
        check_compact<std::array<char, 3>, uint32_t>(context, size, 6);
    }
}

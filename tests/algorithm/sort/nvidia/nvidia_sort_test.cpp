// The sizes and distributions at which the sort for NVIDIA's GPUs changes its way. Other paths must pass too,
// on fewer keys.
#include "algorithm/sort/sorter_check.hpp"

#include <functional>
#include <future>

namespace {

using clkit::Order;
using std::uint32_t;
using std::uint64_t;
using namespace test;

/// Enough for the MSD bucket path.
template <class Key>
std::vector<Key> random_keys(uint64_t seed) {
    return random_elements<Key>(
        sort_edges(context(), sizeof(Key), sizeof(uint32_t)).min_keys_for_buckets + several_tiles(context()),
        seed);
}

/// The same number for 32-bit keys without values.
std::size_t count_for_keys_alone() {
    return sort_edges(context(), 4, 0).min_keys_for_buckets + several_tiles(context());
}

/// The reference takes seconds at these sizes, so the checks run side by side.
void run_all(const std::vector<std::function<void()>>& checks) {
    if (!is_nvidia_path()) {
        lacks_hardware("an NVIDIA GPU; only this device's own sort is checked");
    }
    std::vector<std::future<void>> running;
    running.reserve(checks.size());
    for (const auto& check : checks) {
        running.push_back(std::async(std::launch::async, check));
    }
    std::ranges::for_each(running, &std::future<void>::get);
}

/// Random keys, of which `extra` have their top 16 bits cleared.
template <class Key>
std::vector<Key> with_bucket_of(std::size_t extra) {
    std::vector<Key> keys = random_keys<Key>(extra);
    for (std::size_t index = 0; index < extra; ++index) {
        keys[index * (keys.size() / extra)] >>= 16;
    }
    return keys;
}

template <class Key>
std::vector<Key> with_only_bits(std::vector<Key> keys, Key kept) {
    std::ranges::transform(keys, keys.begin(), [&](Key key) { return key & kept; });
    return keys;
}

template <class Key>
std::vector<Key> with_twins(std::size_t twins) {
    std::vector<Key> keys = random_keys<Key>(twins);
    for (std::size_t index = keys.size() / twins; index < keys.size(); ++index) {
        keys[index] = keys[index - keys.size() / twins];
    }
    return keys;
}

/// Random keys, but up to `size` of those with one top byte also share the next. The counts of the top byte
/// stay even, so only the plan's trial can show this bucket.
template <class Key>
std::vector<Key> with_hidden_bucket(std::vector<Key> keys, BitsOf<Key> top_byte, std::size_t size) {
    constexpr int top = 8 * sizeof(Key) - 8;
    for (Key& key : keys) {
        const auto bits = std::bit_cast<BitsOf<Key>>(key);
        if (bits >> top == top_byte && size > 0) {
            key = std::bit_cast<Key>(bits & ~(BitsOf<Key>{0xFF} << (top - 8)));
            --size;
        }
    }
    return keys;
}

/// One that is larger than a tile, but so small a share of the keys that the plan tolerates it.
template <class Key>
std::vector<Key> with_escaping_bucket(std::vector<Key> keys, BitsOf<Key> top_byte) {
    const std::size_t size = std::max<std::size_t>(keys.size() / 2048, 4901);
    return with_hidden_bucket(std::move(keys), top_byte, size);
}

/// The digits that the plan chose to make buckets by, for the keys with values. They are the first word of
/// the workspace.
template <class Key>
uint32_t bucket_digits(const std::vector<Key>& input) {
    const clkit::Sorter<Key, uint32_t> sorter{context()};
    const Sides keys{context(), input, 1};
    const Sides values{context(), std::vector<uint32_t>(input.size()), 1};
    const clkit::Buffer<std::byte> scratch{context(), sorter.scratch_bytes(input.size())};
    static_cast<void>(sorter.sort(keys.views(), values.views(), scratch));
    return scratch.slice(0, sizeof(uint32_t)).as<uint32_t>().read().front();
}

/// With all 256 values in each byte nearly all runs fit their window. With 190 many are longer, and in some
/// tiles too long to be written as runs.
template <class Key, class Value>
void add_checks_of_runs(std::vector<std::function<void()>>& checks, Order order) {
    const SortEdges edges = sort_edges(context(), sizeof(Key), sizeof(Value));
    for (const auto& tile : {edges.medium_pass, edges.pass}) {
        const std::size_t size = std::max(edges.wave * tile.size(), several_tiles(context())) - 5;
        for (const int values : {256, 190}) {
            checks.emplace_back([=] {
                std::vector<Key> keys(size);
                std::mt19937 random{static_cast<uint32_t>(size)};
                for (std::byte& byte : std::as_writable_bytes(std::span{keys})) {
                    byte = static_cast<std::byte>(random() % values);
                }
                check_keys<Key, Value>(context(), keys, {.order = order});
            });
        }
    }
}

}  // namespace

TEST_CASE("evenly spread keys are sorted in buckets") {
    const std::size_t alone = count_for_keys_alone();
    const std::size_t wide = random_keys<uint64_t>(0).size();
    run_all({
        [&] { check_sort<uint32_t>(context(), alone, Pattern::random); },
        [&] { check_sort<uint64_t>(context(), wide, Pattern::random, {.order = Order::descending}); },
        [&] { check_sort<std::int64_t, std::array<uint32_t, 3>>(context(), wide, Pattern::random); },
        [&] { check_sort<uint64_t, std::array<char, 84>>(context(), wide, Pattern::random); },
        [&] { check_positions(random_keys<uint32_t>(1)); },
        [&] {
            check_positions(random_keys<uint32_t>(2),
                            {.order = Order::descending, .begin_bit = 2, .end_bit = 31});
        },
        [&] { check_positions(random_keys<uint64_t>(3), {.begin_bit = 5, .end_bit = 51}); },
        [&] { check_positions(random_keys<double>(4), {.order = Order::descending}); },
        [&] { check_positions(random_keys<uint64_t>(5), {}, wide - 1000); },
        [&] { check_positions(random_keys<uint64_t>(6), {}, 1000); },
    });
}

TEST_CASE("crowded bins, and buckets around the size of a tile") {
    const std::size_t tile =
        std::max<std::size_t>(sort_defaults(context()).onesweep.bucket_tile.size(), 1000);
    std::vector<std::function<void()>> checks{
        [] { check_positions(with_twins<uint32_t>(3)); },
        [] { check_positions(with_twins<uint32_t>(20)); },
        [] { check_positions(with_twins<uint64_t>(20), {.order = Order::descending}); },
    };
    for (const std::size_t extra : {tile / 2, tile - 200, tile, tile + 200, 2 * tile, 20 * tile}) {
        checks.emplace_back([extra] { check_positions(with_bucket_of<uint64_t>(extra)); });
    }
    checks.emplace_back([tile] { check_positions(with_bucket_of<uint32_t>(tile)); });
    run_all(checks);
}

TEST_CASE("a bucket larger than a tile escapes the plan") {
    const std::size_t alone = count_for_keys_alone();
    const std::vector<uint64_t> wide = with_escaping_bucket(random_keys<uint64_t>(1), 7);
    run_all({
        [&] { check_keys(context(), with_escaping_bucket(random_elements<uint32_t>(alone, 2), 0)); },
        [&] { check_positions(with_escaping_bucket(random_keys<uint32_t>(3), 255)); },
        [&] {
            check_positions(with_escaping_bucket(random_keys<double>(4), 200), {.order = Order::descending});
        },
        [&] { check_positions(wide, {.begin_bit = 32}); },
        [&] { check_positions(wide, {}, wide.size() - 1000); },
        [&] { check_keys<uint64_t, std::array<uint32_t, 3>>(context(), wide); },
        [&] { check_keys<uint64_t, std::array<char, 84>>(context(), wide); },
    });
    check_sorter<uint32_t>(context(), wide, {}, wide.size() - 1000);
}

TEST_CASE("a bucket that only the trial shows is sorted, and changes the plan") {
    const std::vector<uint32_t> narrow = random_keys<uint32_t>(3);
    const std::vector<uint64_t> wide = random_keys<uint64_t>(1);
    const std::vector<uint64_t> many = random_elements<uint64_t>(3 * wide.size(), 2);
    const std::vector<uint32_t> crowded = with_hidden_bucket(narrow, 9, SIZE_MAX);
    const std::vector<uint64_t> many_crowded = with_hidden_bucket(many, 9, SIZE_MAX);
    run_all({[&] { check_positions(crowded); }, [&] { check_positions(many_crowded); }});
    if (!is_nvidia_path()) {
        return lacks_hardware("an NVIDIA GPU, whose sort alone makes a plan");
    }
    CHECK(bucket_digits(narrow) == 2);
    CHECK(bucket_digits(with_escaping_bucket(narrow, 255)) == 2);
    CHECK(bucket_digits(crowded) == 0);
    // Each bucket has a few more keys than a tile, all next to each other.
    std::vector<uint32_t> spaced(narrow.size());
    std::ranges::generate(spaced, [next = 0U]() mutable {
        const uint32_t index = next++;
        return index / 5000 << 21 | index % 5000;
    });
    CHECK(bucket_digits(spaced) == 0);
    CHECK(bucket_digits(with_escaping_bucket(wide, 7)) == 2);
    CHECK(bucket_digits(many) == 2);
    CHECK(bucket_digits(many_crowded) == 3);
}

TEST_CASE("keys in a narrow window are sorted in buckets, with those that lie outside it") {
    constexpr uint64_t middle = 0x1234'0000'0000'0000;
    const auto around_middle = [](int bits, std::size_t outliers) {
        std::vector<uint64_t> keys = random_keys<uint64_t>(bits);
        for (std::size_t index = 0; index < keys.size(); ++index) {
            if (outliers == 0 || index % (keys.size() / outliers) != 1) {
                keys[index] = middle - (uint64_t{1} << (bits - 1)) + (keys[index] >> (64 - bits));
            }
        }
        return keys;
    };
    std::vector<double> normal(random_keys<double>(0).size());
    std::ranges::generate(normal, [random = std::mt19937{}, draw = std::normal_distribution{}]() mutable {
        return draw(random);
    });
    // With 4 bits, each bucket has only equal keys, and far more than fit a tile.
    std::vector<std::function<void()>> checks{
        [&] { check_positions(normal); },
        [&] { check_keys(context(), normal, {.order = Order::descending}); },
        [&] { check_keys(context(), around_middle(37, 20)); },
        [&] {
            check_positions(around_middle(37, 20),
                            {.order = Order::descending, .begin_bit = 3, .end_bit = 62});
        },
    };
    for (const int bits : {4, 17, 37}) {
        for (const std::size_t outliers : {0, 20, 5000}) {
            checks.emplace_back([=] { check_positions(around_middle(bits, outliers)); });
        }
    }
    run_all(checks);
    if (is_nvidia_path()) {
        CHECK(bucket_digits(around_middle(4, 0)) == 2);
        CHECK(bucket_digits(around_middle(37, 0)) == 2);
        // The sample always meets some of so many keys that stand for "none".
        std::vector<uint64_t> marked = around_middle(37, 0);
        std::fill_n(marked.begin(), marked.size() / 1500, UINT64_MAX);
        CHECK(bucket_digits(marked) == 2);
    }
}

TEST_CASE("bins that stay crowded are dealt until their keys part") {
    // Each level of clusters needs a deal of its own, and equal keys need the most.
    std::vector<std::function<void()>> checks;
    for (const uint64_t kept :
         {0xFFFF'0000'0000'0000ULL, 0xFFFF'0010'0100'1001ULL, 0xFFF8'0000'0000'00FFULL}) {
        checks.emplace_back([=] { check_positions(with_only_bits(random_keys<uint64_t>(kept), kept)); });
        checks.emplace_back([=] {
            check_positions(with_only_bits(random_elements<uint64_t>(20'000, kept), kept >> 13 | kept << 14));
        });
    }
    run_all(checks);
}

TEST_CASE("keys alone keep the order of the digits that are already sorted") {
    // So few values of the low digits leave tiles that have one of them, and tiles that have two.
    for (const uint32_t kept : {0xFFFF'FF03U, 0xFFFF'0101U, 0xFF01'0100U}) {
        const auto keys = with_only_bits(random_elements<uint32_t>(6 * several_tiles(context()), kept), kept);
        check_keys(context(), keys);
        check_keys(context(), keys, {.order = Order::descending});
    }
}

TEST_CASE("any number of digits may vary, with or without buckets, and on either side") {
    std::vector<std::function<void()>> checks;
    const auto masked = [](uint64_t varying) {
        std::vector<uint64_t> keys = random_keys<uint64_t>(varying);
        std::ranges::transform(keys, keys.begin(), [&](uint64_t key) { return key | ~varying; });
        return keys;
    };
    // The last three take two, three and four top passes.
    for (const uint64_t varying : {0x0ULL, 0xFF00ULL, 0xFF'0000'00FFULL, 0x7F'FFFFULL, 0xFF'FFFF'FFFFULL,
                                   0x010F'FFFF'FFFFULL, 0x0101'0F00'FFFF'FFFFULL}) {
        checks.emplace_back([=] { check_positions(masked(varying)); });
        checks.emplace_back(
            [=] { check_positions(masked(varying), {.order = Order::descending, .end_bit = 51}); });
    }
    checks.emplace_back([&] {
        // A bucket that escapes the plan, after three top passes.
        std::vector<uint64_t> keys = masked(0x010F'FFFF'FFFFULL);
        for (std::size_t index = 0; index < keys.size();
             index += std::max<std::size_t>(keys.size() / 5000, 1)) {
            keys[index] |= 0x010F'FF00'0000ULL;
        }
        check_positions(keys);
    });
    run_all(checks);
}

TEST_CASE("each larger tile writes runs of any length") {
    std::vector<std::function<void()>> checks;
    add_checks_of_runs<uint32_t, uint32_t>(checks, Order::ascending);
    add_checks_of_runs<float, uint32_t>(checks, Order::descending);
    add_checks_of_runs<uint32_t, std::uint8_t>(checks, Order::ascending);
    add_checks_of_runs<double, uint64_t>(checks, Order::ascending);
    add_checks_of_runs<uint64_t, uint32_t>(checks, Order::descending);
    add_checks_of_runs<std::int64_t, std::array<uint32_t, 3>>(checks, Order::ascending);
    run_all(checks);
}

TEST_CASE("digits that all keys share may lie between others") {
    std::vector<std::size_t> sizes = sizes_of_each_way(context());
    sizes.push_back(4 * several_tiles(context()));
    for (const uint64_t varying : {0xFF00'FF00'0000'FFFFULL, 0x0000'00FF'FF00'00FFULL}) {
        for (const std::size_t size : sizes) {
            std::vector<uint64_t> keys = random_elements<uint64_t>(size, varying);
            for (uint64_t& key : keys) {
                key |= ~varying;
            }
            check_positions(keys);
            // One key is enough to make a digit count.
            keys.back() = keys.front() ^ 0x0001'0000'0001'0000ULL;
            check_positions(keys);
        }
    }
}

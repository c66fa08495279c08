#include <clkit/clkit.hpp>

#include "algorithm/compose/fixtures.hpp"
#include "reference/sort.hpp"

namespace {

using test::over;
using test::Words;

/// Buffers of which the device uses the first `count` elements, and the host's copies of those.
class Shortened {
public:
    static constexpr std::uint32_t untouched = 0xDEAD;

    Shortened(const clkit::Context& context, std::size_t size, std::size_t count)
        : context_{context},
          all_keys_{test::keys_in_runs(size, 100)},
          all_values_{test::random_elements<std::uint32_t>(size, 1)},
          keys{test::first(all_keys_, count)},
          values{test::first(all_values_, count)},
          device_count{test::count_of(context, count)},
          device_keys{test::Guarded{context, all_keys_}.view()},
          device_values{test::Guarded{context, all_values_}.view(), device_count} {}

    /// That `write` changes only the start of an output of the whole size, plus `extra`.
    template <class Write>
    void check(const char* algorithm, const Words& expected, const Write& write,
               std::size_t extra = 0) const {
        INFO(algorithm);
        const Words background(all_keys_.size() + extra, untouched);
        const test::Guarded output{context_, background};
        write(output.view());
        CHECK(output.holds(over(expected, background)));
    }

private:
    clkit::Context context_;
    Words all_keys_;
    Words all_values_;

public:
    Words keys;
    Words values;
    clkit::BufferView<std::uint32_t> device_count;
    /// It is not counted, and so follows the values.
    clkit::BufferView<std::uint32_t> device_keys;
    clkit::Counted<std::uint32_t> device_values;
};

void check_scans_and_sums(const Shortened& in) {
    Words sums(in.values.size() + 1);
    std::inclusive_scan(in.values.begin(), in.values.end(), sums.begin() + 1);
    in.check(
        "scan", sums, [&](const auto& out) { clkit::exclusive_scan(in.device_values, out); }, 1);
    CHECK(clkit::sum(in.device_values) == sums.back());
    const auto greatest = std::ranges::max_element(in.values);
    CHECK(clkit::argmax(in.device_values) ==
          (in.values.empty() ? UINT32_MAX : static_cast<std::size_t>(greatest - in.values.begin())));

    Words by_key = in.values;
    Words totals;
    for (std::size_t i = 0; i < by_key.size(); ++i) {
        const bool is_head = i == 0 || in.keys[i] != in.keys[i - 1];
        by_key[i] += is_head ? 0 : by_key[i - 1];
        (is_head ? totals.emplace_back() : totals.back()) = by_key[i];
    }
    in.check("scan by key", by_key,
             [&](const auto& out) { clkit::inclusive_scan_by_key(in.device_keys, in.device_values, out); });
    in.check("reduce by key", totals, [&](const auto& out) {
        const clkit::Buffer<std::uint32_t> distinct{out.context(), out.size()};
        CHECK(clkit::reduce_by_key(in.device_keys, in.device_values, distinct, out) == totals.size());
    });
    Words bins(3);
    for (const std::uint32_t key : in.keys) {
        ++bins[key];
    }
    in.check("histogram", bins, [&](const auto& out) {
        clkit::histogram(clkit::counted(in.device_keys, in.device_count), out.slice(0, 3));
    });
}

void check_moves(const Shortened& in) {
    in.check("copy", in.values, [&](const auto& out) { clkit::copy(in.device_values, out); });
    in.check("argsort", clkit::reference::stable_order(in.values, {}),
             [&](const auto& out) { clkit::argsort(in.device_values, out); });
    Words kept;
    Words rest;
    for (std::size_t i = 0; i < in.values.size(); ++i) {
        (in.keys[i] != 0 ? kept : rest).push_back(in.values[i]);
    }
    const std::size_t flagged = kept.size();
    in.check("compact", kept, [&](const auto& out) {
        CHECK(clkit::compact(in.device_values, in.device_keys, out) == flagged);
    });
    kept.insert(kept.end(), rest.begin(), rest.end());
    in.check("partition", kept, [&](const auto& out) {
        CHECK(clkit::partition(in.device_values, in.device_keys, out) == flagged);
    });
    in.check("gather", clkit::reference::permuted(in.values, in.keys), [&](const auto& out) {
        clkit::gather(in.device_values, clkit::counted(in.device_keys, in.device_count), out);
    });
}

}  // namespace

TEST_CASE("an algorithm on a counted input does what it would on that many elements") {
    for (const clkit::Context& context : test::swept_contexts()) {
        const std::size_t tile = test::runs_tile<std::uint32_t>(context);
        const std::size_t size = 4 * test::word_tile(context) + 5;
        for (const std::size_t count : {std::size_t{0}, std::size_t{1}, tile, 2 * tile + 9, size, size + 1}) {
            INFO("count ", count);
            const Shortened in{context, size, count};
            check_scans_and_sums(in);
            check_moves(in);
        }
    }
}

TEST_CASE("a long histogram of floats stops at the count") {
    const clkit::Context& context = test::context();
    const clkit::Expression<float> ones{context, 3'000'000, "1"};
    const clkit::Expression<float> samples{context, ones.size(), "i % 2"};
    const test::Guarded bins{context, std::vector<float>(2)};
    clkit::histogram(samples, ones, bins.view(), {0, 1});
    CHECK(bins.holds({1'500'000, 1'500'000}));
    clkit::histogram(clkit::counted(samples, test::count_of(context, 100'001)), ones, bins.view(), {0, 1});
    CHECK(bins.holds({50'001, 50'000}));
}

TEST_CASE("an index past the count is out of range") {
    const clkit::Context& context = test::context();
    const clkit::Buffer<std::uint32_t> indices{context, Words{1, 2, 0}};
    const test::Guarded output{context, Words(3, 9)};
    clkit::gather(clkit::counted(indices, test::count_of(context, 2)), indices, output.view());
    test::check_refused<clkit::DataError>([&] { context.finish(); }, {"gather", "number 2"});
    CHECK(output.holds({2, 9, 1}));
}

TEST_CASE("bad counts are refused") {
    const clkit::Buffer<std::uint32_t> memory{test::context(), Words(16, 1)};
    const auto data = memory.slice(0, 4);
    const auto output = memory.slice(4, 4);
    const auto count = memory.slice(8, 1);
    const auto start = clkit::counted(data, count);
    test::check_refused([&] { return clkit::sum(clkit::counted(data, output)); },
                        {"count of input", "one element"});
    test::check_refused([&] { clkit::compact(start, data, output, count); }, {"count of input", "overlap"});
    test::check_refused(
        [&] { return clkit::compact(start, clkit::counted(data, memory.slice(9, 1)), output); },
        {"counted by different views"});
    CHECK(memory.read() == Words(16, 1));
}

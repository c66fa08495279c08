// Sorts of one tile, which NVIDIA's GPUs do by counting or in a single group. Other paths must pass too.
#include "algorithm/sort/path.hpp"
#include "algorithm/sort/sort_check.hpp"
#include "core/runtime/scratch.hpp"

#include <future>

namespace {

using clkit::Order;
using std::uint32_t;
using std::uint64_t;
using namespace test;

constexpr std::size_t warp_width = 32;

/// A launch that whole sorts make only on a GPU with fewer compute units.
struct TileLaunch {
    const char* file;
    const char* kernel;
    clkit::detail::TileShape tile;
    std::size_t groups;
};

/// Makes that launch on NVIDIA, and a whole sort elsewhere.
void check_launch(const TileLaunch& launch, const std::vector<uint32_t>& input, uint32_t bit_count) {
    INFO(input.size(), " keys of ", bit_count, " bits in ", launch.groups, " groups");
    if (!is_nvidia_path()) {
        lacks_hardware("an NVIDIA GPU; only this device's own sort is checked");
        return check_keys<uint32_t, uint32_t>(context(), input, {.end_bit = bit_count});
    }
    using namespace clkit::detail;
    const std::vector<uint32_t> order = stable_order(input, {.end_bit = bit_count});
    const std::vector<uint32_t> payload = random_elements<uint32_t>(input.size(), 1);
    const Guarded keys{context(), input, 3};
    const Guarded values{context(), payload, 1};
    const Records records{keys.view(), values.view()};
    const RecordType type{element_type_of<uint32_t>(), sizeof(uint32_t)};
    const clkit::Kernel kernel =
        builtin_kernel(context(), launch.file, launch.kernel, type.defines(launch.tile).options());
    const SortJob job{records, records, records, barrier_workspace(context()), {.end_bit = bit_count}};
    job.at_once().launch(kernel, clkit::Range::groups(launch.groups));
    CHECK(keys.holds(permuted(input, order)));
    CHECK(values.holds(permuted(payload, order)));
}

/// Enqueues all its sorts before it reads any.
bool sorts_many(const clkit::Context& queue, std::size_t seed) {
    std::vector<std::vector<uint32_t>> inputs;
    std::vector<clkit::Buffer<uint32_t>> buffers;
    for (std::size_t number = 50 * seed; number < 50 * (seed + 1); ++number) {
        inputs.push_back(random_elements<uint32_t>(2 + number * 997 % 3000, number));
        buffers.emplace_back(queue, inputs.back());
    }
    for (const clkit::Buffer<uint32_t>& keys : buffers) {
        clkit::sort(keys);
    }
    std::ranges::for_each(inputs, std::ranges::sort);
    return std::ranges::equal(buffers, inputs, {}, [](const auto& keys) { return keys.read(); });
}

}  // namespace

TEST_CASE("ranks are counted across rows, with ties and the greatest key") {
    const SortEdges edges = sort_edges(context(), 8, 8);
    const std::size_t most = std::max(edges.max_counted_keys, one_tile);
    for (const std::size_t size :
         {std::size_t{33}, sort_defaults(context()).small.counting_tile.group_size + 1, most - 1, most}) {
        for (const Pattern pattern : all_patterns) {
            check_positions(make_keys<uint32_t>(size, pattern));
            check_positions(make_keys<double>(size, pattern), {.order = Order::descending});
            check_sort<uint64_t, std::array<uint32_t, 3>>(context(), size, pattern, {}, size - size / 3);
            check_sort<uint32_t, std::array<std::uint8_t, 3>>(context(), size, pattern,
                                                              {.begin_bit = 5, .end_bit = 19});
            check_sort<uint32_t, std::array<uint64_t, 4>>(context(), size, pattern);
        }
    }
}

TEST_CASE("ranks are counted with up to twice as many rows as groups") {
    const auto tile = sort_defaults(context()).small.counting_tile;
    for (const std::size_t groups : {1, 7, 40}) {
        for (const std::size_t size : {warp_width * groups + 1, 49 * groups - 1, 2 * groups * warp_width}) {
            for (const Pattern pattern : all_patterns) {
                check_launch({"algorithm/sort/nvidia/counting.cl", "sort_by_counting", tile, groups},
                             make_keys<uint32_t>(size, pattern), 32);
            }
        }
    }
}

TEST_CASE("an indirect count may end before, at or among the leftover keys") {
    const SortEdges edges = sort_edges(context(), 8, 8);
    const std::size_t capacity =
        std::max(std::min(edges.max_counted_keys, edges.max_keys_with_leftovers), one_tile);
    const std::size_t in_rows =
        std::min(warp_width * context().device().limits().compute_units, capacity - 1);
    for (const std::size_t count : {std::size_t{0}, in_rows / 2, in_rows, in_rows + 1, capacity - 1}) {
        for (const Pattern pattern : all_patterns) {
            check_sort<uint64_t, std::array<uint32_t, 3>>(context(), capacity, pattern, {}, count);
        }
    }
}

TEST_CASE("a single group sorts a tile in place by any number of bits") {
    const auto tile = sort_edges(context(), 4, 4).single;
    for (const std::size_t size : {one_tile, tile.size()}) {
        for (const Pattern pattern : all_patterns) {
            for (const uint32_t bit_count : {0, 1, 8, 13, 32}) {
                check_launch({"algorithm/sort/nvidia/single.cl", "sort_one_tile", tile, 1},
                             make_keys<uint32_t>(size, pattern), bit_count);
            }
        }
    }
}

TEST_CASE("small sorts run side by side, from threads on one queue and on several") {
    const std::array queues{context(), context(), context().with_new_queue(),
                            clkit::Context::from_handle(context().with_new_queue().queue_handle())};
    std::array<std::future<bool>, 4> results;
    for (std::size_t number = 0; number < queues.size(); ++number) {
        results[number] = std::async(std::launch::async, sorts_many, queues[number], number);
    }
    for (std::future<bool>& is_sorted : results) {
        CHECK(is_sorted.get());
    }
}

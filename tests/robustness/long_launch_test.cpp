// Launches that are too long for a watchdog or too wide for AMD's driver. None of them really runs.
#include <clkit/clkit.hpp>

#include "shim/shim.hpp"
#include "support/support.hpp"

#include <functional>

namespace {

using test::shim::Launch;

struct SlowAmdDevice {
    test::shim::Pretence pretence{test::shim::Pretence::Kind::amd_device};
    clkit::Context context;

    static std::vector<Launch> launches_of(const std::function<void()>& call) {
        std::vector<Launch> launches;
        const test::shim::LaunchWatch watch{[&](const Launch& launch) {
            launches.push_back(launch);
            return false;
        }};
        call();
        return launches;
    }
};

std::size_t items_in(const Launch& launch) {
    return launch.global[0] * launch.global[1] * launch.global[2];
}

}  // namespace

TEST_SUITE_BEGIN("long launches");

TEST_CASE_FIXTURE(SlowAmdDevice, "a filter's launches get shorter as its window grows") {
    const clkit::ImageBuffer source{context, 1024, 512};
    clkit::ImageBuffer result{context, 1024, 512};
    const auto convolve = [&](std::size_t side) {
        std::vector<float> values(side * side, 1);
        // So that the matrix is not separable.
        values.front() = 2;
        const clkit::WeightMatrix weights{side, side, values};
        return launches_of([&] { clkit::convolve(source, result, weights); });
    };
    CHECK(convolve(3).size() == 1);

    for (const std::size_t side : {31, 63}) {
        const std::vector<Launch> parts = convolve(side);
        std::size_t items = 0;
        std::size_t most = 0;
        for (const Launch& part : parts) {
            items += items_in(part);
            most = std::max(most, items_in(part));
        }
        // A unit takes a tenth of a second for so many.
        CHECK(source.pixels().size() * side * side * most / items <= 100'000'000);
    }
}

TEST_CASE_FIXTURE(SlowAmdDevice, "a launch of few groups stays whole, however large their buffer") {
    constexpr std::size_t size = std::size_t{120} << 20;
    const clkit::Buffer<std::uint8_t> large{context, size};
    CHECK(launches_of([&] { clkit::fill(large, 1); }).size() > 1);
    CHECK(launches_of([&] { clkit::fill(large.slice(size - 20'000, 20'000), 1); }).size() == 1);
}

TEST_CASE_FIXTURE(SlowAmdDevice, "a launch of 2^32 work-items or more runs in parts, or is refused") {
    const clkit::Program program{context, R"(
        kernel void by_id(global uchar* x) { x[get_global_id(0) % 4] = get_local_id(0); }
        size_t position(void) { return get_group_id(0); }
        kernel void by_group(global uchar* x) { x[position() % 4] = 1; })"};
    const clkit::Buffer<std::uint8_t> x{context, 4};
    constexpr std::size_t wide = std::size_t{1} << 32;
    constexpr std::size_t offset = 5;
    for (const clkit::Range& range : {clkit::Range{wide + 192}, clkit::Range{wide + 192}.local(64)}) {
        std::size_t next = offset;
        for (const Launch& part : launches_of([&] { program.kernel("by_id")(range.offset(offset), x); })) {
            CHECK(part.offset[0] == next);
            CHECK(part.global[0] < wide);
            CHECK(part.global[0] % part.local[0] == 0);
            next += part.global[0];
        }
        CHECK(next == offset + wide + 192);
        test::check_refused([&] { program.kernel("by_group")(range, x); }, {"by_group", "2^32", "two axes"});
    }
    // The largest prime below 2^32, which whole groups would take beyond that.
    for (const Launch& part : launches_of([&] { program.kernel("by_id")(clkit::Range{wide - 5}, x); })) {
        CHECK(part.global[0] == wide - 5);
    }
    CHECK(launches_of([&] {
              program.kernel("by_group")(clkit::Range{wide / 2, 4}.local(64, 1), x);
          }).size() == 1);
}

TEST_SUITE_END();

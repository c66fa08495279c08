// The block layer and the sort's passes on sub-groups. CI runs this suite for each CLKIT_SUB_GROUP_SIZE that
// Intel's CPU runtime has, so it builds few programs.
#include <clkit/algorithm/scan.hpp>

#include "algorithm/sort/sort_check.hpp"
#include "algorithm/tile_shapes.hpp"

#include <cstdlib>
#include <numeric>

TEST_SUITE("sub-groups") {
    TEST_CASE("a demand for sub-groups gives the portable path with them") {
        const clkit::detail::Capabilities& found = clkit::detail::capabilities(test::context());
        const bool is_demanded = std::getenv("CLKIT_SUB_GROUP_SIZE") != nullptr;
        CHECK((!is_demanded || (found.uses_sub_groups() && found.path == clkit::KernelPath::portable)));
        CHECK(!clkit::detail::capabilities(test::contexts().back()).uses_sub_groups());
    }

    TEST_CASE("passes are stable, whether a warp's digits are the same or all differ") {
        for (const test::Pattern pattern :
             {test::Pattern::random, test::Pattern::few, test::Pattern::extremes}) {
            test::check_sort<std::uint32_t, std::uint32_t>(test::context(), 20'011, pattern);
        }
    }

    TEST_CASE("a scan of floats takes each lane's value in its turn") {
        const std::size_t size =
            2 * clkit::detail::scan_tile(test::context(), clkit::detail::element_type_of<float>(), 0).size() +
            5;
        // Their sums are exact.
        std::vector<float> values(size);
        std::ranges::transform(test::random_elements<std::uint8_t>(size, 1), values.begin(),
                               [](std::uint8_t byte) { return static_cast<float>(byte); });
        const test::Guarded on_device{test::context(), values};
        clkit::inclusive_scan(on_device.view(), on_device.view());
        std::partial_sum(values.begin(), values.end(), values.begin());
        CHECK(on_device.holds(values));
    }
}

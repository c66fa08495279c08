#include <clkit/algorithm/sort.hpp>

#include "support/support.hpp"

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/container/vector.hpp>

namespace compute = boost::compute;

TEST_CASE("clkit sorts a Boost.Compute vector in place") {
    const compute::device device{test::context().device().handle()};
    const compute::context boost_context{device};
    compute::command_queue queue{boost_context, device};
    std::vector<int> numbers{5, -3, 4, 1, 0};
    compute::vector<int> vector{numbers.begin(), numbers.end(), queue};

    // Boost's buffer may be larger than its vector.
    const auto context = clkit::Context::from_handle(queue.get());
    clkit::sort(clkit::Buffer<int>::from_handle(context, vector.get_buffer().get()).slice(0, vector.size()));
    compute::copy(vector.begin(), vector.end(), numbers.begin(), queue);
    CHECK(numbers == std::vector{-3, 0, 1, 4, 5});
}

TEST_CASE("Boost.Compute reads a clkit buffer") {
    const clkit::Buffer buffer{test::context(), std::vector{1, 2, 3}};
    compute::command_queue queue{test::context().queue_handle()};
    const compute::buffer shared{buffer.handle()};
    std::vector<int> numbers(3);
    compute::copy(compute::make_buffer_iterator<int>(shared, 0),
                  compute::make_buffer_iterator<int>(shared, 3), numbers.begin(), queue);
    CHECK(numbers == std::vector{1, 2, 3});
}

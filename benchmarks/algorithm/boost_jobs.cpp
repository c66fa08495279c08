#include "algorithm/boost_compute.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/gather.hpp>
#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/merge.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/scatter.hpp>
#include <boost/compute/algorithm/unique_copy.hpp>
#include <boost/compute/lambda.hpp>

namespace bench::boost_compute {
namespace {

namespace compute = boost::compute;

template <class T = cl_uint>
compute::buffer_iterator<T> begin(const Words& words) {
    return compute::make_buffer_iterator<T>(compute::buffer{words.handle()}, 0);
}

template <class T = cl_uint>
compute::buffer_iterator<T> end(const Words& words) {
    return compute::make_buffer_iterator<T>(compute::buffer{words.handle()}, words.size());
}

template <class T>
void store_index(const compute::buffer_iterator<T>& position, const Words& output) {
    output.write(std::array{static_cast<std::uint32_t>(position.get_index())});
}

void enqueue(Algorithm algorithm, const Arrays& in, const Arrays& out) {
    compute::command_queue queue{in[0].context().queue_handle()};
    switch (algorithm) {
        case Algorithm::compact_if:
            return store_index(compute::copy_if(begin(in[0]), end(in[0]), begin(out[0]),
                                                compute::lambda::_1 % 2 == 1, queue),
                               out[1]);
        case Algorithm::unique:
            return store_index(compute::unique_copy(begin(in[0]), end(in[0]), begin(out[0]), queue), out[1]);
        case Algorithm::reduce_by_key:
            return store_index(compute::reduce_by_key(begin(in[0]), end(in[0]), begin(in[1]), begin(out[0]),
                                                      begin(out[1]), queue)
                                   .first,
                               out[2]);
        case Algorithm::argmax:
            return store_index(compute::max_element(begin<float>(in[0]), end<float>(in[0]), queue), out[0]);
        case Algorithm::merge:
            compute::merge(begin(in[0]), end(in[0]), begin(in[1]), end(in[1]), begin(out[0]), queue);
            return;
        case Algorithm::gather:
            return compute::gather(begin(in[1]), end(in[1]), begin(in[0]), begin(out[0]), queue);
        default: return compute::scatter(begin(in[0]), end(in[0]), begin(in[1]), begin(out[0]), queue);
    }
}

}  // namespace

std::function<void(const Arrays&, const Arrays&)> job(Algorithm algorithm) {
    using enum Algorithm;
    for (const Algorithm known : {compact_if, unique, reduce_by_key, argmax, merge, gather, scatter}) {
        if (algorithm == known) {
            return [algorithm](const Arrays& in, const Arrays& out) { enqueue(algorithm, in, out); };
        }
    }
    return {};
}

}  // namespace bench::boost_compute

#include "algorithm/job.hpp"

#include <clkit/algorithm/copy.hpp>

#include "algorithm/boost_compute.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/cub_jobs.hpp"
#endif

namespace bench {
namespace {

HostArrays zeros(const Job& job) {
    HostArrays arrays;
    for (const std::size_t size : job.output_sizes) {
        arrays.emplace_back(size);
    }
    return arrays;
}

DeviceArrays upload(const HostArrays& arrays) {
    DeviceArrays buffers;
    for (const auto& array : arrays) {
        buffers.emplace_back(context(), array);
    }
    return buffers;
}

template <class Arrays>
HostArrays download(const Arrays& buffers) {
    HostArrays arrays;
    for (const auto& buffer : buffers) {
        arrays.push_back(buffer.read());
    }
    return arrays;
}

void compare(Comparison& comparison, const Job& job) {
    const HostArrays blank = zeros(job);
    HostArrays expected = blank;
    if (job.is_right == nullptr) {
        job.on_host(job.inputs, expected);
    }
    const auto check = [&](const std::string& contender, HostArrays result) {
        if (contender != "clkit" && job.put_in_order != nullptr) {
            job.put_in_order(job.inputs, result);
        }
        require(job.is_right != nullptr ? job.is_right(job.inputs, result) : result == expected, contender);
    };
    const DeviceArrays inputs = upload(job.inputs);
    const HostArrays rewritten(job.inputs.begin(), job.inputs.begin() + (job.is_fresh ? 1 : 0));
    const DeviceArrays originals = upload(rewritten);
    const auto time = [&](const std::string& contender, const auto& enqueue) {
        const DeviceArrays outputs = upload(blank);
        const auto reset = [&] {
            if (job.is_fresh) {
                clkit::copy(originals.front(), inputs.front());
            }
            for (std::size_t i = 0; job.is_in_place && i < outputs.size(); ++i) {
                clkit::copy(inputs[i], outputs[i]);
            }
        };
        comparison.time_queued(
            contender, [&] { enqueue(inputs, outputs); }, reset);
        check(contender, download(outputs));
    };

    time("clkit", job.enqueue);
    if (on_cpu()) {
        comparison.time("std", [&] { job.on_host(job.inputs, expected); });
        check("std", expected);
        if (const auto peer = boost_compute::job(job.algorithm)) {
            time("Boost.Compute", peer);
        }
    }
#ifdef CLKIT_CUDA_PEERS
    if (on_nvidia()) {
        const cuda::Arrays in(job.inputs.begin(), job.inputs.end());
        const cuda::Arrays in_originals(rewritten.begin(), rewritten.end());
        const auto reset = [&] {
            if (job.is_fresh) {
                cuda::copy_by_kernel(in_originals.front(), in.front());
            }
        };
        for (const auto& [contender, prepare] : cuda::cub_jobs(job.algorithm)) {
            const cuda::Arrays out(blank.begin(), blank.end());
            comparison.time_cuda(contender, prepare(in, out), reset);
            check(contender, download(out));
        }
    }
#endif
}

}  // namespace

std::size_t job_size() {
    return std::size_t{1} << (on_cpu() ? 24 : 26);
}

void add_job(const std::string& name, const std::function<Job()>& make) {
    add(name, [make](Comparison& comparison) { compare(comparison, make()); });
}

}  // namespace bench

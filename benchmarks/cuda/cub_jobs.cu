#include "cuda/cub_jobs.hpp"
#include "cuda/temporary_memory.cuh"

#include <cub/device/device_find.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>

namespace bench::cuda {
namespace {

using std::uint32_t;

/// One call's arguments: CUB's temporary memory, the arrays and their sizes.
struct Call {
    void* memory;
    std::size_t& bytes;
    const Arrays& inputs;
    const Arrays& outputs;

    template <class T = uint32_t>
    const T* in(std::size_t index) const {
        return reinterpret_cast<const T*>(inputs[index].data());
    }
    template <class T = uint32_t>
    T* out(std::size_t index) const {
        return reinterpret_cast<T*>(outputs[index].data());
    }
    int size(std::size_t index = 0) const { return static_cast<int>(inputs[index].size()); }
    int output_size() const { return static_cast<int>(outputs[0].size()); }
};

CubJob job(cudaError_t (*call)(Call), const char* name = "CUB") {
    return {name, [call](const Arrays& in, const Arrays& out) {
                return with_temporary_memory([call, in, out](void* memory, std::size_t& bytes) {
                    return call({memory, bytes, in, out});
                });
            }};
}

struct IsOdd {
    __device__ bool operator()(uint32_t word) const { return word % 2 == 1; }
};

cudaError_t compact(Call c) {
    return cub::DeviceSelect::Flagged(c.memory, c.bytes, c.in(0), c.in<std::uint8_t>(1), c.out(0), c.out(1),
                                      c.size());
}

cudaError_t compact_odd(Call c) {
    return cub::DeviceSelect::If(c.memory, c.bytes, c.in(0), c.out(0), c.out(1), c.size(), IsOdd{});
}

cudaError_t partition(Call c) {
    return cub::DevicePartition::Flagged(c.memory, c.bytes, c.in(0), c.in<std::uint8_t>(1), c.out(0),
                                         c.out(1), c.size());
}

cudaError_t unique(Call c) {
    return cub::DeviceSelect::Unique(c.memory, c.bytes, c.in(0), c.out(0), c.out(1), c.size());
}

cudaError_t run_lengths(Call c) {
    return cub::DeviceRunLengthEncode::Encode(c.memory, c.bytes, c.in(0), c.out(0), c.out(1), c.out(2),
                                              c.size());
}

cudaError_t reduce_by_key(Call c) {
    return cub::DeviceReduce::ReduceByKey(c.memory, c.bytes, c.in(0), c.out(0), c.in(1), c.out(1), c.out(2),
                                          ::cuda::std::plus<>{}, c.size());
}

cudaError_t scan_by_key(Call c) {
    return cub::DeviceScan::InclusiveSumByKey(c.memory, c.bytes, c.in(0), c.in(1), c.out(0), c.size());
}

cudaError_t argmax(Call c) {
    return cub::DeviceReduce::ArgMax(c.memory, c.bytes, c.in<float>(0), ::cuda::discard_iterator{}, c.out(0),
                                     c.size());
}

cudaError_t histogram(Call c) {
    return cub::DeviceHistogram::HistogramEven(c.memory, c.bytes, c.in(0), c.out(0), c.output_size() + 1, 0U,
                                               static_cast<uint32_t>(c.output_size()), c.size());
}

cudaError_t merge(Call c) {
    return cub::DeviceMerge::MergeKeys(c.memory, c.bytes, c.in(0), c.size(0), c.in(1), c.size(1), c.out(0));
}

cudaError_t lower_bound(Call c) {
    return cub::DeviceFind::LowerBound(c.memory, c.bytes, c.in(0), c.size(0), c.in(1), c.size(1), c.out(0),
                                       ::cuda::std::less<>{});
}

cudaError_t top_k(Call c) {
    namespace execution = ::cuda::execution;
    return cub::DeviceTopK::MaxKeys(
        c.memory, c.bytes, c.in<float>(0), c.out<float>(0), c.size(), c.output_size(),
        execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted));
}

cudaError_t segmented_sort(Call c) {
    return cub::DeviceSegmentedSort::StableSortPairs(c.memory, c.bytes, c.in(0), c.out(0), c.in(1), c.out(1),
                                                     c.size(), c.size(2) - 1, c.in<int>(2), c.in<int>(2) + 1);
}

cudaError_t segmented_radix_sort(Call c) {
    return cub::DeviceSegmentedRadixSort::SortPairs(c.memory, c.bytes, c.in(0), c.out(0), c.in(1), c.out(1),
                                                    c.size(), c.size(2) - 1, c.in<int>(2), c.in<int>(2) + 1);
}

cudaError_t segmented_sum(Call c) {
    return cub::DeviceSegmentedReduce::Sum(c.memory, c.bytes, c.in(0), c.out(0), c.size(1) - 1, c.in<int>(1),
                                           c.in<int>(1) + 1);
}

cudaError_t segmented_scan(Call c) {
    return cub::DeviceSegmentedScan::InclusiveSegmentedSum(c.memory, c.bytes, c.in(0), c.out(0), c.in<int>(1),
                                                           c.in<int>(1) + 1, c.size(1) - 1);
}

}  // namespace

std::vector<CubJob> cub_jobs(Algorithm algorithm) {
    switch (algorithm) {
        case Algorithm::compact: return {job(compact)};
        case Algorithm::compact_if: return {job(compact_odd)};
        case Algorithm::partition: return {job(partition)};
        case Algorithm::unique: return {job(unique)};
        case Algorithm::run_lengths: return {job(run_lengths)};
        case Algorithm::reduce_by_key: return {job(reduce_by_key)};
        case Algorithm::scan_by_key: return {job(scan_by_key)};
        case Algorithm::argmax: return {job(argmax)};
        case Algorithm::histogram: return {job(histogram)};
        case Algorithm::merge: return {job(merge)};
        case Algorithm::lower_bound: return {job(lower_bound)};
        case Algorithm::top_k: return {job(top_k)};
        case Algorithm::segmented_sort: return {job(segmented_sort), job(segmented_radix_sort, "CUB radix")};
        case Algorithm::segmented_sum: return {job(segmented_sum)};
        case Algorithm::segmented_scan: return {job(segmented_scan)};
        default: return {};
    }
}

}  // namespace bench::cuda

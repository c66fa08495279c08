#include "cuda/cub_algorithms.hpp"
#include "cuda/temporary_memory.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace bench::cuda {
namespace {

template <class T>
int count_of(const Array<T>& array) {
    return static_cast<int>(array.size());
}

/// CUB may leave its result in either buffer.
template <class T>
void follow_result(const cub::DoubleBuffer<T>& both, Array<T>& current, Array<T>& other) {
    if (both.selector != 0) {
        std::swap(current, other);
    }
}

}  // namespace

template <class Key, class Value>
std::function<void()> cub_sort(Array<Key>& keys, Array<Value>* values, int end_bit) {
    return with_temporary_memory([&keys, values, end_bit, odd_keys = Array<Key>{keys.size()},
                                  odd_values = Array<Value>{values != nullptr ? keys.size() : 0}](
                                     void* memory, std::size_t& bytes) mutable {
        cub::DoubleBuffer<Key> both_keys{keys.data(), odd_keys.data()};
        cudaError_t status = cudaSuccess;
        if (values == nullptr) {
            status = cub::DeviceRadixSort::SortKeys(memory, bytes, both_keys, count_of(keys), 0, end_bit);
        } else {
            cub::DoubleBuffer<Value> both_values{values->data(), odd_values.data()};
            status = cub::DeviceRadixSort::SortPairs(memory, bytes, both_keys, both_values, count_of(keys), 0,
                                                     end_bit);
            follow_result(both_values, *values, odd_values);
        }
        follow_result(both_keys, keys, odd_keys);
        return status;
    });
}

template std::function<void()> cub_sort(Words&, Words*, int);
template std::function<void()> cub_sort(Words&, Array<std::uint64_t>*, int);
template std::function<void()> cub_sort(Array<float>&, Words*, int);
template std::function<void()> cub_sort(Array<std::uint64_t>&, Words*, int);

std::function<void()> cub_exclusive_scan(const Words& input, const Words& output) {
    return with_temporary_memory([input, output](void* memory, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(memory, bytes, input.data(), output.data(), count_of(input));
    });
}

std::function<void()> cub_sum(const Words& input, const Words& result) {
    return with_temporary_memory([input, result](void* memory, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(memory, bytes, input.data(), result.data(), count_of(input));
    });
}

}  // namespace bench::cuda

#include "cuda/cub_algorithms.hpp"
#include "cuda/temporary_memory.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include <type_traits>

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

template <class Key>
std::function<void()> cub_sort(Array<Key>& keys, Words* values) {
    return with_temporary_memory([&keys, values, odd_keys = Array<Key>{keys.size()},
                                  odd_values = Words{values != nullptr ? keys.size() : 0}](
                                     void* memory, std::size_t& bytes) mutable {
        cub::DoubleBuffer<Key> both_keys{keys.data(), odd_keys.data()};
        cudaError_t status = cudaErrorInvalidValue;
        if (values == nullptr) {
            status = cub::DeviceRadixSort::SortKeys(memory, bytes, both_keys, count_of(keys));
        } else if constexpr (std::is_same_v<Key, std::uint32_t>) {
            cub::DoubleBuffer<std::uint32_t> both_values{values->data(), odd_values.data()};
            status = cub::DeviceRadixSort::SortPairs(memory, bytes, both_keys, both_values, count_of(keys));
            follow_result(both_values, *values, odd_values);
        }
        follow_result(both_keys, keys, odd_keys);
        return status;
    });
}

template std::function<void()> cub_sort(Words&, Words*);
template std::function<void()> cub_sort(Array<float>&, Words*);
template std::function<void()> cub_sort(Array<std::uint64_t>&, Words*);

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

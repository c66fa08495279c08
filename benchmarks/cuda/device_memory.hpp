// CUDA memory for the peers, behind an interface that needs no CUDA compiler.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace bench::cuda {

/// Waits for all CUDA work. Throws if any of it failed.
void finish();

std::shared_ptr<void> allocate(std::size_t bytes);
/// In any direction. Waits.
void copy_bytes(void* destination, const void* source, std::size_t bytes);

template <class T>
class Array {
public:
    explicit Array(std::size_t count) : memory_{allocate(count * sizeof(T))}, size_{count} {}
    explicit Array(std::span<const T> elements) : Array{elements.size()} {
        copy_bytes(data(), elements.data(), elements.size_bytes());
    }

    [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
    [[nodiscard]] std::size_t size() const { return size_; }

    void assign(const Array& other) const { copy_bytes(data(), other.data(), size_ * sizeof(T)); }

    void read(std::span<T> elements) const { copy_bytes(elements.data(), data(), elements.size_bytes()); }

    [[nodiscard]] std::vector<T> read() const {
        std::vector<T> elements(size_);
        read(elements);
        return elements;
    }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_;
};

/// Leaves the cache as a kernel does, which the driver's copy need not. The size is a multiple of 4. Waits.
void copy_by_kernel(const Array<std::uint32_t>& source, const Array<std::uint32_t>& destination);

}  // namespace bench::cuda

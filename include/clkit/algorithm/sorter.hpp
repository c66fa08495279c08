/// @file
/// Sorting in memory that the caller owns.
#pragma once

#include <clkit/algorithm/sort.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>

namespace clkit {

/// Two views of one size, between which a Sorter moves the data. The input is in `even`.
template <class T>
struct DoubleBuffer {
    BufferView<T> even;
    BufferView<T> odd;
};

/// One of the two views of a DoubleBuffer.
enum class Parity { even, odd };

namespace detail {

class RadixSort;

/// A Sorter with its types erased.
class UntypedSorter {
public:
    UntypedSorter(const Context& context, const ElementType& key, std::size_t value_size);

    [[nodiscard]] std::size_t scratch_bytes(std::size_t size) const;
    [[nodiscard]] std::size_t scratch_alignment() const noexcept;
    [[nodiscard]] Parity sort(const Records& even, const Records& odd, const BufferView<std::byte>& scratch,
                              const SortOptions& options) const;

private:
    Shared<const RadixSort> sort_;
};

template <class Value>
inline constexpr std::size_t value_size = sizeof(Value);
template <>
inline constexpr std::size_t value_size<void> = 0;

}  // namespace detail

/// The sort behind clkit::sort, for engines that manage memory themselves: it allocates no device memory and
/// only enqueues. `Value` is void for keys alone. It is cheap to copy, and threads may share it.
template <detail::Arithmetic Key, class Value = void>
requires detail::Mutable<Key> && detail::Mutable<Value>
class Sorter {
public:
    /// Builds the kernels.
    explicit Sorter(const Context& context)
        : sorter_{context, detail::element_type_of<Key>(), detail::value_size<Value>} {}

    /// The scratch memory that is enough for every sort of up to `size` elements.
    /// @throws ArgumentError above max_sort_size.
    [[nodiscard]] std::size_t scratch_bytes(detail::Count size) const { return sorter_.scratch_bytes(size); }

    /// The scratch memory must start at a multiple of this many bytes into its buffer.
    [[nodiscard]] std::size_t scratch_alignment() const noexcept { return sorter_.scratch_alignment(); }

    /// Enqueues the sort and returns the view that will hold the result. The other view and `scratch` are
    /// overwritten; `scratch` needs no preparation. It refuses SortOptions::segments.
    [[nodiscard]] Parity sort(const DoubleBuffer<Key>& keys, const BufferView<std::byte>& scratch,
                              const SortOptions& options = {}) const requires std::is_void_v<Value> {
        // nvcc 13 garbles this call unless the braced list names its type.
        return sorter_.sort(detail::Records{keys.even}, detail::Records{keys.odd}, scratch, options);
    }

    /// The same with values, which end on the same side as the keys.
    template <std::same_as<Value> V = Value>
    requires(!std::is_void_v<V>) [[nodiscard]] Parity
        sort(const DoubleBuffer<Key>& keys, const DoubleBuffer<V>& values,
             const BufferView<std::byte>& scratch, const SortOptions& options = {}) const {
        return sorter_.sort(detail::Records{keys.even, values.even}, detail::Records{keys.odd, values.odd},
                            scratch, options);
    }

private:
    detail::UntypedSorter sorter_;
};

}  // namespace clkit

/// @file
/// Summing values by index: scatter-add and histograms.
#pragma once

#include <clkit/algorithm/input.hpp>

#include <concepts>
#include <cstdint>
#include <optional>

namespace clkit {

/// The samples that a histogram's bins cover, in equal parts. Both ends are included.
struct HistogramRange {
    double low = 0;
    double high = 1;
};

namespace detail {

template <class Source>
concept BinIndices = ArithmeticInput<Source> && IntegerInput<Source>;

template <class Source>
concept BinSamples = InputOf<Source, float> || InputOf<Source, double>;

template <class T>
concept BinCount = std::same_as<T, std::int32_t> || std::same_as<T, std::uint32_t>;

template <class T>
concept BinSum = BinCount<T> || std::same_as<T, float> || std::same_as<T, double>;

/// The operands of a sum by index, with their types erased. A key is an index or a sample.
struct Binning {
    Input keys;
    /// Each is 1 if there are none.
    std::optional<Input> values;
    Elements sums;
};

void scatter_add(const Binning& binning);
void histogram(const Binning& binning, const std::optional<HistogramRange>& range);

}  // namespace detail

/// `destination[indices[i]] += values[i]` for every i, in no particular order. Does not wait.
/// An index that is negative or past the end of `destination` is skipped.
template <detail::BinSum T, detail::BinIndices Indices, detail::InputOf<T> Values>
void scatter_add(const Indices& indices, const Values& values, const BufferView<T>& destination) {
    detail::scatter_add({indices, detail::Input{values}, destination});
}

/// Sets each bin to the number of indices that name it. Does not wait.
/// An index that is negative or past the end of `bins` is skipped.
template <detail::BinCount T, detail::BinIndices Indices>
void histogram(const Indices& indices, const BufferView<T>& bins) {
    detail::histogram({indices, std::nullopt, bins}, std::nullopt);
}

/// The same with the sum of their weights.
template <detail::BinSum T, detail::BinIndices Indices, detail::InputOf<T> Weights>
void histogram(const Indices& indices, const Weights& weights, const BufferView<T>& bins) {
    detail::histogram({indices, detail::Input{weights}, bins}, std::nullopt);
}

/// Sets each bin to the number of samples that fall into it. Does not wait.
/// A sample that is outside `range` or NaN is skipped.
template <detail::BinCount T, detail::BinSamples Samples>
void histogram(const Samples& samples, const BufferView<T>& bins, const HistogramRange& range) {
    detail::histogram({samples, std::nullopt, bins}, range);
}

/// The same with the sum of their weights.
template <detail::BinSum T, detail::BinSamples Samples, detail::InputOf<T> Weights>
void histogram(const Samples& samples, const Weights& weights, const BufferView<T>& bins,
               const HistogramRange& range) {
    detail::histogram({samples, detail::Input{weights}, bins}, range);
}

}  // namespace clkit

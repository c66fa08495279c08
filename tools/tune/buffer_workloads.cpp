// Workloads for the algorithms. Their results are exact.
#include <clkit/algorithm/compact.hpp>
#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/histogram.hpp>
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>
#include <clkit/algorithm/sort.hpp>
#include <clkit/image/pixel.hpp>

#include "reference/sort.hpp"
#include "tune/workload.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

namespace clkit::tool {
namespace {

using Word = std::uint32_t;
using Words = std::vector<Word>;

constexpr Word spoiled_word = 0xDEADBEEF;

std::size_t bytes_in(Size size) {
    return size.width * size.height * sizeof(Pixel);
}

template <class T = Word>
std::vector<T> random_integers(std::size_t count) {
    std::vector<T> integers(count);
    std::ranges::generate(integers,
                          [random = std::mt19937_64{}]() mutable { return static_cast<T>(random()); });
    return integers;
}

Words random_words(Size size) {
    return random_integers(bytes_in(size) / sizeof(Word));
}

/// Views keep their buffer alive, and unlike it can be copied into a std::function.
template <class T>
BufferView<T> on_device(const Context& context, const std::vector<T>& elements) {
    return Buffer<T>{context, elements};
}

/// `operation` fills the view that it is given, apart from where `expected` has spoiled_word.
Trial exact_trial(const Context& context, Words expected,
                  std::function<void(const BufferView<Word>&)> operation) {
    const BufferView<Word> output = Buffer<Word>{context, expected.size()};
    const auto run = [output, operation = std::move(operation)] { operation(output); };
    return {run, [run, output, expected = std::move(expected)] {
                output.write(Words(expected.size(), spoiled_word));
                run();
                return output.read() == expected;
            }};
}

Trial copying(const Context& context, Size size) {
    const Words words = random_words(size);
    return exact_trial(context, words,
                       [input = on_device(context, words)](const auto& output) { copy(input, output); });
}

Trial filling(const Context& context, Size size) {
    constexpr Word value = 0x01020304;
    return exact_trial(context, Words(bytes_in(size) / sizeof(Word), value),
                       [](const auto& output) { fill(output, Word{value}); });
}

Trial scanning(const Context& context, Size size) {
    Words words = random_words(size);
    const auto input = on_device(context, words);
    std::partial_sum(words.begin(), words.end(), words.begin());
    return exact_trial(context, std::move(words),
                       [input](const auto& output) { inclusive_scan(input, output); });
}

Trial summing(const Context& context, Size size) {
    const Words words = random_words(size);
    return exact_trial(context, {std::accumulate(words.begin(), words.end(), Word{0})},
                       [input = on_device(context, words)](const auto& output) { sum(input, output); });
}

/// Keeps the odd words. The count goes behind the output.
Trial compacting(const Context& context, Size size) {
    const Words words = random_words(size);
    Words flags(words.size());
    Words expected(words.size() + 1, spoiled_word);
    Word count = 0;
    for (std::size_t index = 0; index < words.size(); ++index) {
        flags[index] = words[index] % 2;
        if (flags[index] != 0) {
            expected[count++] = words[index];
        }
    }
    expected.back() = count;
    return exact_trial(
        context, std::move(expected),
        [input = on_device(context, words), keep = on_device(context, flags)](const auto& output) {
            compact(input, keep, output.slice(0, input.size()), output.slice(input.size(), 1));
        });
}

/// The weights are small whole numbers, so their sums are exact in any order.
Trial binning(const Context& context, Size size) {
    constexpr Word bins = 256;
    constexpr Word distinct_weights = 4;
    Words indices = random_words(size);
    std::vector<float> weights(indices.size());
    std::vector<float> sums(bins);
    for (std::size_t item = 0; item < indices.size(); ++item) {
        weights[item] = static_cast<float>(indices[item] / bins % distinct_weights);
        indices[item] %= bins;
        sums[indices[item]] += weights[item];
    }
    Words expected(bins);
    std::ranges::transform(sums, expected.begin(), [](float total) { return std::bit_cast<Word>(total); });
    return exact_trial(context, std::move(expected),
                       [keys = on_device(context, indices), values = on_device(context, weights)](
                           const BufferView<Word>& output) { histogram(keys, values, output.as<float>()); });
}

template <class Key>
Trial sorting(const Context& context, Size size) {
    std::vector<Key> input = random_integers<Key>(bytes_in(size) / (sizeof(Key) + sizeof(Word)));
    // Equal keys show whether the sort is stable.
    constexpr std::size_t repeat_every = 8;
    for (std::size_t index = 0; index < input.size(); index += repeat_every) {
        input[index] = input[index / 2];
    }
    Words order(input.size());
    std::iota(order.begin(), order.end(), Word{0});
    const auto keys = on_device(context, input);
    const auto positions = on_device(context, order);
    const auto run = [=, unsorted = on_device(context, input), counting = on_device(context, order)] {
        copy(unsorted, keys);
        copy(counting, positions);
        sort(keys, positions);
    };
    return {run, [=, input = std::move(input)] {
                run();
                return reference::is_stable_sort(input, keys.read(), positions.read());
            }};
}

}  // namespace

std::vector<Workload> buffer_workloads() {
    return {{"copy", copying},
            {"fill", filling},
            {"scan", scanning},
            {"reduce", summing},
            {"compact", compacting},
            {"histogram", binning},
            {"sort.narrow", sorting<std::uint32_t>},
            {"sort.wide", sorting<std::uint64_t>},
            {"sort.chunks", sorting<std::uint32_t>}};
}

}  // namespace clkit::tool

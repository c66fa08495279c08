// Algorithms that find, count, merge and move.
#include <clkit/clkit.hpp>

#include "algorithm/job.hpp"
#include "support/parallel.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

namespace {

using bench::Algorithm;
using bench::DeviceArrays;
using bench::HostArrays;
using bench::Job;
using bench::job_size;
using bench::random_words;
using std::size_t;
using std::uint32_t;
using Words = std::vector<uint32_t>;

/// Random steps that together span the words.
Words sorted_words(size_t size, std::uint64_t seed) {
    Words words = random_words(size, seed);
    uint32_t word = 0;
    const auto steps = static_cast<uint32_t>(UINT32_MAX / size * 2);
    std::ranges::transform(words, words.begin(), [&](uint32_t step) { return word += step % steps; });
    return words;
}

/// The bits of floats from 0 to 1, which have the order of the floats.
Words random_scores() {
    Words scores = random_words(job_size());
    std::ranges::transform(scores, scores.begin(), [](uint32_t word) {
        return std::bit_cast<uint32_t>(static_cast<float>(word) * 0x1p-32F);
    });
    return scores;
}

Words scattered_indices() {
    Words indices(job_size());
    std::iota(indices.begin(), indices.end(), 0);
    std::shuffle(indices.begin(), indices.end(), std::mt19937{});
    return indices;
}

Job argmax() {
    return {
        Algorithm::argmax,
        {random_scores()},
        {1},
        [](const HostArrays& in, HostArrays& out) {
            const auto score = [](uint32_t bits) { return std::bit_cast<float>(bits); };
            out[0][0] = static_cast<uint32_t>(std::ranges::max_element(in[0], {}, score) - in[0].begin());
        },
        [](const DeviceArrays& in, const DeviceArrays& out) { clkit::argmax(in[0].as<float>(), out[0]); }};
}

Job histogram() {
    constexpr uint32_t bins = 256;
    Words indices = random_words(job_size());
    std::ranges::transform(indices, indices.begin(), [](uint32_t word) { return word % bins; });
    return {Algorithm::histogram,
            {indices},
            {bins},
            [](const HostArrays& in, HostArrays& out) {
                std::ranges::fill(out[0], 0);
                for (const uint32_t index : in[0]) {
                    ++out[0][index];
                }
            },
            [](const DeviceArrays& in, const DeviceArrays& out) { clkit::histogram(in[0], out[0]); }};
}

Job merge() {
    return {Algorithm::merge,
            {sorted_words(job_size() / 2, 1), sorted_words(job_size() / 2, 2)},
            {job_size()},
            [](const HostArrays& in, HostArrays& out) { std::ranges::merge(in[0], in[1], out[0].begin()); },
            [](const DeviceArrays& in, const DeviceArrays& out) { clkit::merge(in[0], in[1], out[0]); }};
}

bool are_lower_bounds(const HostArrays& in, const HostArrays& out) {
    const Words& keys = in[0];
    auto parts = bench::in_parts(in[1].size(), [&](size_t begin, size_t end) {
        bool is_right = true;
        for (size_t i = begin; i < end && is_right; ++i) {
            const size_t place = out[0][i];
            is_right = place <= keys.size() && (place == 0 || keys[place - 1] < in[1][i]) &&
                       (place == keys.size() || keys[place] >= in[1][i]);
        }
        return is_right;
    });
    return std::ranges::all_of(parts, [](auto& part) { return part.get(); });
}

/// A CPU has fewer needles, for each of which the standard library takes a third of a microsecond.
Job lower_bound() {
    const size_t needles = bench::on_cpu() ? job_size() / 16 : job_size();
    return {Algorithm::lower_bound,
            {sorted_words(job_size(), 1), random_words(needles, 2)},
            {needles},
            [](const HostArrays& in, HostArrays& out) {
                std::ranges::transform(in[1], out[0].begin(), [&](uint32_t needle) {
                    return static_cast<uint32_t>(std::ranges::lower_bound(in[0], needle) - in[0].begin());
                });
            },
            [](const DeviceArrays& in, const DeviceArrays& out) { clkit::lower_bound(in[0], in[1], out[0]); },
            are_lower_bounds};
}

Job top_k(size_t k) {
    return {.algorithm = Algorithm::top_k,
            .inputs = {random_scores()},
            .output_sizes = {k},
            .on_host = [](const HostArrays& in,
                          HostArrays& out) { std::ranges::partial_sort_copy(in[0], out[0], std::greater{}); },
            .enqueue = [](const DeviceArrays& in,
                          const DeviceArrays& out) { clkit::top_k(in[0].as<float>(), out[0].as<float>()); },
            // CUB leaves them unsorted.
            .put_in_order = [](const HostArrays&,
                               HostArrays& out) { std::ranges::sort(out[0], std::greater{}); }};
}

Job median() {
    return {Algorithm::nth_element,
            {random_scores()},
            {1},
            [](const HostArrays& in, HostArrays& out) {
                Words copy = in[0];
                const auto middle = copy.begin() + std::ssize(copy) / 2;
                std::ranges::nth_element(copy, middle);
                out[0][0] = *middle;
            },
            [](const DeviceArrays& in, const DeviceArrays& out) {
                clkit::nth_element(in[0].as<float>(), in[0].size() / 2, out[0].as<float>());
            }};
}

Job gather() {
    return {Algorithm::gather,
            {random_words(job_size()), scattered_indices()},
            {job_size()},
            [](const HostArrays& in, HostArrays& out) {
                std::ranges::transform(in[1], out[0].begin(), [&](uint32_t index) { return in[0][index]; });
            },
            [](const DeviceArrays& in, const DeviceArrays& out) { clkit::gather(in[0], in[1], out[0]); }};
}

Job scatter() {
    return {Algorithm::scatter,
            {random_words(job_size()), scattered_indices()},
            {job_size()},
            [](const HostArrays& in, HostArrays& out) {
                for (size_t i = 0; i < in[0].size(); ++i) {
                    out[0][in[1][i]] = in[0][i];
                }
            },
            [](const DeviceArrays& in, const DeviceArrays& out) { clkit::scatter(in[0], in[1], out[0]); }};
}

const bench::Suite suite{[] {
    bench::add_job("algorithm/argmax", argmax);
    bench::add_job("algorithm/histogram", histogram);
    bench::add_job("algorithm/merge", merge);
    bench::add_job("algorithm/lower_bound", lower_bound);
    bench::add_job("algorithm/top_k/1000", [] { return top_k(1000); });
    bench::add_job("algorithm/nth_element", median);
    if (bench::on_cpu()) {
        bench::add_job("algorithm/gather", gather);
        bench::add_job("algorithm/scatter", scatter);
    }
}};

}  // namespace

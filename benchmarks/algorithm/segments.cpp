// Sorts, sums and scans of segments.
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>
#include <clkit/algorithm/sort.hpp>

#include "algorithm/job.hpp"
#include "support/parallel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace {

using bench::Algorithm;
using bench::DeviceArrays;
using bench::HostArrays;
using bench::Job;
using bench::job_size;
using std::size_t;
using std::uint32_t;
using Words = std::vector<uint32_t>;

/// Stands for lengths with a power law: half are below 2, and each doubling up to 2^20 holds as many elements
/// as any other.
constexpr size_t mixed = 0;

Words offsets_of(size_t length) {
    constexpr double longest = 1 << 20;
    std::mt19937_64 random;
    std::uniform_real_distribution<double> chance{1 / longest, 1};
    Words offsets{0};
    while (offsets.back() < job_size()) {
        const size_t next = length == mixed ? static_cast<size_t>(1 / chance(random) - 0.5) : length;
        offsets.push_back(static_cast<uint32_t>(std::min(offsets.back() + next, job_size())));
    }
    return offsets;
}

/// The inputs are the keys, their positions and the offsets.
bool are_stable_sorts(const HostArrays& in, const HostArrays& out) {
    const Words& offsets = in[2];
    auto parts = bench::in_parts(offsets.size() - 1, [&](size_t first, size_t last) {
        for (size_t segment = first; segment < last; ++segment) {
            for (size_t i = offsets[segment]; i < offsets[segment + 1]; ++i) {
                const uint32_t origin = out[1][i];
                if (origin < offsets[segment] || origin >= offsets[segment + 1] ||
                    in[0][origin] != out[0][i] ||
                    (i > offsets[segment] &&
                     std::pair{out[0][i], origin} <= std::pair{out[0][i - 1], out[1][i - 1]})) {
                    return false;
                }
            }
        }
        return true;
    });
    return std::ranges::all_of(parts, [](auto& part) { return part.get(); });
}

/// A key above its position sorts stably, and faster than std::stable_sort does.
void sort_on_host(const HostArrays& in, HostArrays& out) {
    std::vector<std::uint64_t> pairs;
    for (size_t segment = 0; segment + 1 < in[2].size(); ++segment) {
        const size_t begin = in[2][segment];
        pairs.resize(in[2][segment + 1] - begin);
        for (size_t i = 0; i < pairs.size(); ++i) {
            pairs[i] = std::uint64_t{in[0][begin + i]} << 32 | in[1][begin + i];
        }
        std::ranges::sort(pairs);
        for (size_t i = 0; i < pairs.size(); ++i) {
            out[0][begin + i] = static_cast<uint32_t>(pairs[i] >> 32);
            out[1][begin + i] = static_cast<uint32_t>(pairs[i]);
        }
    }
}

Job sort(size_t length) {
    Words positions(job_size());
    std::iota(positions.begin(), positions.end(), 0);
    return {.algorithm = Algorithm::segmented_sort,
            .inputs = {bench::random_words(job_size()), positions, offsets_of(length)},
            .output_sizes = {job_size(), job_size()},
            .on_host = sort_on_host,
            .enqueue = [](const DeviceArrays& in,
                          const DeviceArrays& out) { clkit::sort(out[0], out[1], {.segments = in[2]}); },
            .is_right = are_stable_sorts,
            .is_in_place = true};
}

Job sum(size_t length) {
    const Words offsets = offsets_of(length);
    return {Algorithm::segmented_sum,
            {bench::random_words(job_size()), offsets},
            {offsets.size() - 1},
            [](const HostArrays& in, HostArrays& out) {
                for (size_t segment = 0; segment < out[0].size(); ++segment) {
                    out[0][segment] =
                        std::reduce(in[0].begin() + in[1][segment], in[0].begin() + in[1][segment + 1]);
                }
            },
            [](const DeviceArrays& in, const DeviceArrays& out) {
                clkit::sum(in[0], out[0], {.segments = in[1]});
            }};
}

Job scan(size_t length) {
    return {Algorithm::segmented_scan,
            {bench::random_words(job_size()), offsets_of(length)},
            {job_size()},
            [](const HostArrays& in, HostArrays& out) {
                for (size_t segment = 0; segment + 1 < in[1].size(); ++segment) {
                    std::inclusive_scan(in[0].begin() + in[1][segment], in[0].begin() + in[1][segment + 1],
                                        out[0].begin() + in[1][segment]);
                }
            },
            [](const DeviceArrays& in, const DeviceArrays& out) {
                clkit::inclusive_scan(in[0], out[0], {.segments = in[1]});
            }};
}

const bench::Suite suite{[] {
    for (const auto& [name, job] : {std::pair{"sort", &sort}, {"sum", &sum}, {"scan", &scan}}) {
        for (const size_t length : {size_t{32}, size_t{256}, size_t{2048}, size_t{65536}, mixed}) {
            bench::add_job(
                "segments/" + std::string{name} + "/" + (length == mixed ? "mixed" : std::to_string(length)),
                [make = job, length] { return make(length); });
        }
    }
    if (!bench::on_cpu()) {
        bench::add_job("segments/sum/65536/fresh", [] {
            Job job = sum(65536);
            job.is_fresh = true;
            return job;
        });
    }
}};

}  // namespace

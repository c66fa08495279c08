// Algorithms that keep some elements, or work on runs of keys. Each count stays on the device.
#include <clkit/algorithm/by_key.hpp>
#include <clkit/algorithm/compact.hpp>

#include "algorithm/job.hpp"

#include <algorithm>
#include <span>

namespace {

using bench::Algorithm;
using bench::DeviceArrays;
using bench::HostArrays;
using bench::Job;
using bench::job_size;
using std::size_t;
using std::uint32_t;
using Words = std::vector<uint32_t>;

/// Elements, and a byte of 0 or 1 for each.
HostArrays flagged_elements() {
    Words flags = bench::random_words(job_size() / sizeof(uint32_t), 2);
    std::ranges::transform(flags, flags.begin(), [](uint32_t bytes) { return bytes & 0x01010101; });
    return {bench::random_words(job_size()), flags};
}

/// Copies the elements with this flag, and returns their end.
Words::iterator copy_flagged(const HostArrays& in, std::byte flag, Words::iterator to) {
    const std::byte* next = std::as_bytes(std::span{in[1]}).data();
    return std::copy_if(in[0].begin(), in[0].end(), to, [&](uint32_t) { return *next++ == flag; });
}

uint32_t written(const Words& output, Words::const_iterator end) {
    return static_cast<uint32_t>(end - output.begin());
}

Job compact() {
    return {Algorithm::compact,
            flagged_elements(),
            {job_size(), 1},
            [](const HostArrays& in, HostArrays& out) {
                out[1][0] = written(out[0], copy_flagged(in, std::byte{1}, out[0].begin()));
            },
            [](const DeviceArrays& in, const DeviceArrays& out) {
                clkit::compact(in[0], in[1].as<std::uint8_t>(), out[0], out[1]);
            }};
}

Job compact_odd() {
    return {Algorithm::compact_if,
            {bench::random_words(job_size())},
            {job_size(), 1},
            [](const HostArrays& in, HostArrays& out) {
                const auto is_odd = [](uint32_t word) { return word % 2 == 1; };
                out[1][0] = written(out[0], std::ranges::copy_if(in[0], out[0].begin(), is_odd).out);
            },
            [](const DeviceArrays& in, const DeviceArrays& out) {
                clkit::compact(in[0], clkit::Expression<int>{"x % 2", {{"x", in[0]}}}, out[0], out[1]);
            }};
}

Job partition() {
    return {.algorithm = Algorithm::partition,
            .inputs = flagged_elements(),
            .output_sizes = {job_size(), 1},
            .on_host =
                [](const HostArrays& in, HostArrays& out) {
                    const auto middle = copy_flagged(in, std::byte{1}, out[0].begin());
                    copy_flagged(in, std::byte{0}, middle);
                    out[1][0] = written(out[0], middle);
                },
            .enqueue =
                [](const DeviceArrays& in, const DeviceArrays& out) {
                    clkit::partition(in[0], in[1].as<std::uint8_t>(), out[0], out[1]);
                },
            // CUB writes the rest backwards from the end, which saves it a pass over the flags.
            .put_in_order =
                [](const HostArrays&, HostArrays& out) {
                    if (!bench::on_cpu()) {
                        std::reverse(out[0].begin() + out[1][0], out[0].end());
                    }
                }};
}

/// Each key starts a run with a chance of one in `mean_length`.
Words keys_in_runs(uint32_t mean_length) {
    Words keys = bench::random_words(job_size(), 3);
    uint32_t key = 0;
    std::ranges::transform(keys, keys.begin(), [&](uint32_t word) { return key += word % mean_length == 0; });
    return keys;
}

/// The standard library has nothing for this. The outputs are the keys, the totals and their count.
template <class Value>
void total_runs(const Words& keys, const Value& value, HostArrays& out) {
    size_t runs = 0;
    for (size_t i = 0; i < keys.size(); ++runs) {
        uint32_t total = 0;
        for (out[0][runs] = keys[i]; i < keys.size() && keys[i] == out[0][runs]; ++i) {
            total += value(i);
        }
        out[1][runs] = total;
    }
    out[2][0] = static_cast<uint32_t>(runs);
}

Job unique(uint32_t mean_length) {
    return {Algorithm::unique,
            {keys_in_runs(mean_length)},
            {job_size(), 1},
            [](const HostArrays& in, HostArrays& out) {
                out[1][0] = written(out[0], std::ranges::unique_copy(in[0], out[0].begin()).out);
            },
            [](const DeviceArrays& in, const DeviceArrays& out) { clkit::unique(in[0], out[0], out[1]); }};
}

Job run_lengths(uint32_t mean_length) {
    return {Algorithm::run_lengths,
            {keys_in_runs(mean_length)},
            {job_size(), job_size(), 1},
            [](const HostArrays& in, HostArrays& out) {
                total_runs(
                    in[0], [](size_t) { return 1U; }, out);
            },
            [](const DeviceArrays& in, const DeviceArrays& out) {
                clkit::run_lengths(in[0], out[0], out[1], out[2]);
            }};
}

Job reduce_by_key(uint32_t mean_length) {
    return {Algorithm::reduce_by_key,
            {keys_in_runs(mean_length), bench::random_words(job_size())},
            {job_size(), job_size(), 1},
            [](const HostArrays& in, HostArrays& out) {
                total_runs(
                    in[0], [&](size_t i) { return in[1][i]; }, out);
            },
            [](const DeviceArrays& in, const DeviceArrays& out) {
                clkit::reduce_by_key(in[0], in[1], out[0], out[1], out[2]);
            }};
}

Job scan_by_key(uint32_t mean_length) {
    return {Algorithm::scan_by_key,
            {keys_in_runs(mean_length), bench::random_words(job_size())},
            {job_size()},
            [](const HostArrays& in, HostArrays& out) {
                uint32_t total = 0;
                for (size_t i = 0; i < in[0].size(); ++i) {
                    out[0][i] = total = (i > 0 && in[0][i] == in[0][i - 1] ? total : 0) + in[1][i];
                }
            },
            [](const DeviceArrays& in, const DeviceArrays& out) {
                clkit::inclusive_scan_by_key(in[0], in[1], out[0]);
            }};
}

const bench::Suite suite{[] {
    bench::add_job("algorithm/compact/flags", compact);
    bench::add_job("algorithm/compact/expression", compact_odd);
    bench::add_job("algorithm/partition", partition);
    for (const auto& [name, job] : {std::pair{"unique", &unique},
                                    {"run_lengths", &run_lengths},
                                    {"reduce_by_key", &reduce_by_key},
                                    {"scan_by_key", &scan_by_key}}) {
        for (const uint32_t length : {4, 256}) {
            bench::add_job("algorithm/" + std::string{name} + "/" + std::to_string(length),
                           [make = job, length] { return make(length); });
        }
    }
}};

}  // namespace

// The sort, against CUB, Boost.Compute, vqsort and std::sort.
#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/sort.hpp>

#include "algorithm/application_keys.hpp"
#include "algorithm/boost_compute.hpp"
#include "algorithm/sort_problem.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/cub_algorithms.hpp"
#include "cuda/stopwatch.hpp"
#endif
#ifdef CLKIT_CPU_PEERS
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>
#endif

#include <algorithm>
#include <bit>
#include <numeric>
#include <string>
#include <type_traits>

namespace {

namespace keys = bench::keys;
using bench::SortProblem;
using clkit::Buffer;
using std::uint32_t;
using std::uint64_t;

struct Extras {
    bool has_values = false;
    /// Also times the portable path, an indirect count and Boost.Compute.
    bool is_headline = false;
};

/// A SortProblem on an OpenCL device.
template <class Key, class Value = uint32_t>
struct OnDevice {
    const SortProblem<Key, Value>& problem;
    const clkit::Context& context;
    Buffer<Key> original_keys{context, problem.keys};
    Buffer<Value> original_values{context, problem.values};
    Buffer<Key> keys{context, problem.keys.size()};
    Buffer<Value> values{context, problem.values.size()};

    void sort(const clkit::SortOptions& options = {}) const {
        values.empty() ? clkit::sort(keys, options) : clkit::sort(keys, values, options);
    }

    void time(bench::Comparison& comparison, const std::string& contender,
              const bench::Action& enqueue) const {
        const auto run = [&] {
            enqueue();
            context.finish();
        };
        const auto reset = [&] {
            clkit::copy(original_keys, keys);
            clkit::copy(original_values, values);
            context.finish();
        };
        comparison.time(contender, run, reset);
        if (contender == "clkit" && bench::needs_device_time(keys.size())) {
            comparison.time_on_device(contender, bench::opencl_stopwatch(), enqueue, reset);
        }
        keys.read(problem.sorted_keys);
        values.read(problem.sorted_values);
        problem.check(contender);
        context.release_scratch();
    }
};

#ifdef CLKIT_CUDA_PEERS
template <class Key, class Value>
void time_cub(bench::Comparison& comparison, const SortProblem<Key, Value>& problem,
              int end_bit = 8 * sizeof(Key)) {
    using bench::cuda::Array;
    const Array<Key> original_keys{problem.keys};
    const Array<Value> original_values{problem.values};
    Array<Key> keys{problem.keys.size()};
    Array<Value> values{problem.values.size()};
    const bench::Action enqueue =
        bench::cuda::cub_sort(keys, problem.values.empty() ? nullptr : &values, end_bit);
    const auto reset = [&] {
        keys.assign(original_keys);
        values.assign(original_values);
    };
    comparison.time_cuda("CUB", enqueue, reset);
    if (bench::needs_device_time(keys.size())) {
        comparison.time_on_device("CUB", bench::cuda::stopwatch(), enqueue, reset);
    }
    keys.read(problem.sorted_keys);
    values.read(problem.sorted_values);
    problem.check("CUB");
}
#endif

template <class Key>
void time_host_sorts(bench::Comparison& comparison, const SortProblem<Key>& problem) {
    const std::span<Key> keys = problem.sorted_keys;
    const auto time = [&](const std::string& contender, const bench::Action& run) {
        comparison.time(contender, run, [&] { std::ranges::copy(problem.keys, keys.begin()); });
        problem.check(contender);
    };
    time("std::sort", [&] { std::sort(keys.begin(), keys.end()); });
#ifdef CLKIT_CPU_PEERS
    const hwy::Sorter vqsort;
    const auto run_vqsort = [&] { vqsort(keys.data(), keys.size(), hwy::SortAscending{}); };
    time("vqsort", run_vqsort);
    // On some AMD processors its AVX-512 code is by far the slower one.
    hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
    time("vqsort without AVX-512", run_vqsort);
    hwy::DisableTargets(0);
#endif
}

template <class Key>
void compare_sorts(bench::Comparison& comparison, Key (*key_at)(uint64_t), std::size_t size,
                   const Extras& extras) {
    const SortProblem<Key> problem{key_at, size, extras.has_values};
    const OnDevice<Key> own{problem, bench::context()};
    own.time(comparison, "clkit", [&] { own.sort(); });
#ifdef CLKIT_CUDA_PEERS
    if (bench::on_nvidia()) {
        time_cub(comparison, problem);
    }
#endif
    if (bench::on_cpu() && !extras.has_values) {
        time_host_sorts<Key>(comparison, problem);
    }
    if constexpr (std::is_same_v<Key, uint32_t>) {
        if (extras.is_headline && std::ranges::count(bench::log_sizes(), std::countr_zero(size)) > 0) {
            const Buffer count{bench::context(), std::vector{static_cast<uint32_t>(size)}};
            own.time(comparison, "indirect", [&] { own.sort({.count = count}); });
            if (bench::on_nvidia()) {
                const OnDevice<Key> portable{problem, bench::portable_context()};
                portable.time(comparison, "portable", [&] { portable.sort(); });
            }
            own.time(comparison, "Boost.Compute", [&] { bench::boost_compute::sort(own.keys); });
        }
    }
}

/// An indirect sort of the first sixteenth of a buffer, against a direct sort of the same keys.
void compare_with_spare_capacity(bench::Comparison& comparison, std::size_t capacity) {
    const SortProblem<uint32_t> problem{keys::uniform<uint32_t>, capacity / 16, false};
    const Buffer<uint32_t> original{bench::context(), problem.keys};
    const Buffer count{bench::context(), std::vector{static_cast<uint32_t>(original.size())}};
    const Buffer<uint32_t> all{bench::context(), capacity};
    const auto keys = all.slice(0, original.size());
    const auto time = [&](const std::string& contender, const bench::Action& enqueue) {
        comparison.time_queued(contender, enqueue, [&] { clkit::copy(original, keys); });
        keys.read(problem.sorted_keys);
        problem.check(contender);
    };
    time("clkit", [&] { clkit::sort(keys); });
    time("indirect", [&] { clkit::sort(all, {.count = count}); });
}

template <class Key>
void add_sort(const std::string& name, Key (*key_at)(uint64_t), std::size_t size, const Extras& extras) {
    bench::add("sort/" + name,
               [=](bench::Comparison& comparison) { compare_sorts(comparison, key_at, size, extras); });
}

template <class Key>
void add_sorts(const std::string& name, Key (*key_at)(uint64_t), const std::vector<int>& log_sizes,
               const Extras& extras = {}) {
    for (const int log_size : log_sizes) {
        add_sort(name + "/2^" + std::to_string(log_size), key_at, std::size_t{1} << log_size, extras);
    }
}

/// On a GPU, also one tile and the first size at which all keys try the MSD bucket path, where skew costs
/// most.
std::vector<int> skewed_log_sizes() {
    return bench::on_cpu() ? bench::log_sizes() : std::vector{12, 16, 20, 24, 25, 28};
}

template <class Key>
void add_skewed_sorts(const std::string& kind, const Extras& extras = {}) {
    const std::vector<int> sizes = skewed_log_sizes();
    add_sorts(kind + "/low-entropy", keys::low_entropy<Key>, sizes, extras);
    add_sorts(kind + "/zipf", keys::zipf<Key>, sizes, extras);
    add_sorts(kind + "/sorted", keys::sorted<Key>, sizes, extras);
    add_sorts(kind + "/constant", keys::constant<Key>, sizes, extras);
    add_sorts(kind + "/2-distinct", keys::few_distinct<Key, 2>, sizes, extras);
    add_sorts(kind + "/16-distinct", keys::few_distinct<Key, 16>, sizes, extras);
    add_sorts(kind + "/1000-distinct", keys::few_distinct<Key, 1000>, sizes, extras);
    add_sorts(kind + "/huge-bucket", keys::huge_bucket<Key>, sizes, extras);
    add_sorts(kind + "/repeated", keys::repeated<Key>, sizes, extras);
    add_sorts(kind + "/hidden-256th", keys::hidden_bucket<Key, 256>, sizes, extras);
    add_sorts(kind + "/hidden-512th", keys::hidden_bucket<Key, 512>, sizes, extras);
    add_sorts(kind + "/hidden-1024th", keys::hidden_bucket<Key, 1024>, sizes, extras);
}

/// On a GPU, every power of two from 2^12.
std::vector<int> all_log_sizes() {
    if (bench::on_cpu()) {
        return bench::log_sizes();
    }
    std::vector<int> all(bench::log_sizes().back() - 11);
    std::iota(all.begin(), all.end(), 12);
    return all;
}

/// The most that NVIDIA's GPUs sort in one launch, where clkit's work is quadratic and CUB's is not.
void add_full_tile_sorts(const std::string& kind, const Extras& extras = {}) {
    constexpr std::size_t size = 4864;
    add_sort(kind + "/uniform/" + std::to_string(size), keys::uniform<uint32_t>, size, extras);
    add_sort(kind + "/zipf/" + std::to_string(size), keys::zipf<uint32_t>, size, extras);
}

/// With values on a GPU. On a CPU the keys are alone, as vqsort takes them.
template <class Value = uint32_t, class Key>
void add_application_sorts(const std::string& name, Key (*key_at)(uint64_t, uint64_t),
                           int end_bit = 8 * sizeof(Key)) {
    const auto compare = [=](bench::Comparison& comparison, std::size_t size) {
        const auto key_of = [&](uint64_t index) { return key_at(index, size); };
        if (bench::on_cpu()) {
            const SortProblem<Key> problem{key_of, size, false};
            const OnDevice<Key> own{problem, bench::context()};
            own.time(comparison, "clkit", [&] { own.sort({.end_bit = end_bit}); });
            return time_host_sorts(comparison, problem);
        }
        const SortProblem<Key, Value> problem{key_of, size, true};
        const OnDevice<Key, Value> own{problem, bench::context()};
        own.time(comparison, "clkit", [&] { own.sort({.end_bit = end_bit}); });
#ifdef CLKIT_CUDA_PEERS
        if (bench::on_nvidia()) {
            time_cub(comparison, problem, end_bit);
        }
#endif
    };
    for (const std::size_t millions : bench::on_cpu() ? std::vector{16} : std::vector{4, 20, 100}) {
        bench::add("sort/application/" + name + "/" + std::to_string(millions) + "M",
                   [=](bench::Comparison& comparison) { compare(comparison, millions * 1'000'000); });
    }
}

void add_application_sorts() {
    add_application_sorts("splats", keys::splat, keys::splat_bits);
    add_application_sorts("depths", keys::depth);
    add_application_sorts("normal", keys::normal);
    add_application_sorts("morton30", keys::morton<uint32_t>, 30);
    add_application_sorts("morton63", keys::morton<uint64_t>, 63);
    add_application_sorts("cells", keys::moved_cell);
    add_application_sorts("ids100", keys::id_below<100>);
    add_application_sorts("ids50000", keys::id_below<50'000>);
    add_application_sorts("timestamps", keys::timestamp);
    add_application_sorts<uint64_t>("edges", keys::edge_source);
}

const bench::Suite suite{[] {
    add_application_sorts();
    add_sorts("u32/uniform", keys::uniform<uint32_t>, all_log_sizes(), {.is_headline = true});
    add_skewed_sorts<uint32_t>("u32");
    add_sorts("u32-pairs/uniform", keys::uniform<uint32_t>, all_log_sizes(), {.has_values = true});
    add_skewed_sorts<uint32_t>("u32-pairs", {.has_values = true});
    add_full_tile_sorts("u32");
    add_full_tile_sorts("u32-pairs", {.has_values = true});
    add_sorts("f32/uniform", keys::uniform_float, bench::log_sizes());
    add_sorts("f32/normal", keys::normal_float, skewed_log_sizes());
    add_sorts("u64/uniform", keys::uniform<uint64_t>, bench::log_sizes());
    add_skewed_sorts<uint64_t>("u64");
    const int largest = bench::log_sizes().back();
    bench::add("sort/u32/2^" + std::to_string(largest - 4) + "-of-2^" + std::to_string(largest),
               [=](bench::Comparison& comparison) {
                   compare_with_spare_capacity(comparison, std::size_t{1} << largest);
               });
}};

}  // namespace

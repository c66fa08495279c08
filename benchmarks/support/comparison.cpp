#include "support/comparison.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/device_memory.hpp"
#endif

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr Milliseconds warm_up_time{20};
constexpr Milliseconds measuring_time{100};
constexpr std::size_t min_runs = 7;
constexpr std::size_t turns = 51;

std::vector<void (*)()>& suites() {
    static std::vector<void (*)()> all;
    return all;
}

double time_once(const Action& run, const Action& reset = {}) {
    if (reset) {
        reset();
    }
    const auto start = Clock::now();
    run();
    return Milliseconds{Clock::now() - start}.count();
}

std::vector<double> time_repeatedly(const Action& run, const Action& reset, Milliseconds period,
                                    std::size_t runs) {
    std::vector<double> times;
    for (const auto end = Clock::now() + period; times.size() < runs || Clock::now() < end;) {
        times.push_back(time_once(run, reset));
    }
    return times;
}

}  // namespace

const clkit::Context& context() {
    static const clkit::Context shared;
    return shared;
}

bool on_cpu() {
    return context().device().type() == clkit::DeviceType::cpu;
}

bool on_nvidia() {
    return context().device().has_extension("cl_nv_device_attribute_query");
}

void Comparison::time(const std::string& contender, const Action& run, const Action& reset) {
    time_once(run, reset);  // Builds kernels and allocates.
    time_repeatedly(run, reset, warm_up_time, 1);
    record(contender, time_repeatedly(run, reset, measuring_time, min_runs));
}

void Comparison::time_elsewhere(const std::string& contender, const std::function<double()>& run) {
    record(contender, {run(), run(), run()});
}

void Comparison::time_queued(const std::string& contender, const Action& enqueue, const Action& reset) {
    const auto waiting = [](const Action& action) {
        return [&action] {
            if (action) {
                action();
            }
            context().finish();
        };
    };
    time(contender, waiting(enqueue), waiting(reset));
}

#ifdef CLKIT_CUDA_PEERS
void Comparison::time_cuda(const std::string& contender, const Action& enqueue, const Action& reset) {
    const auto run = [&] {
        enqueue();
        cuda::finish();
    };
    time(contender, run, reset);
}
#endif

void Comparison::time_on_device(const std::string& contender, const Stopwatch& stopwatch,
                                const Action& enqueue, const Action& reset) {
    std::vector<double> times(turns);
    for (double& time : times) {
        if (reset) {
            reset();
        }
        time = Milliseconds{stopwatch(enqueue)}.count();
    }
    record(std::string{device_time_prefix} + contender, times);
}

void Comparison::time_in_turns(const std::vector<std::pair<std::string, Action>>& contenders) {
    std::vector<std::vector<double>> times(contenders.size());
    for (std::size_t turn = 0; turn < turns; ++turn) {
        for (std::size_t index = 0; index < contenders.size(); ++index) {
            times[index].push_back(time_once(contenders[index].second));
        }
    }
    for (std::size_t index = 0; index < contenders.size(); ++index) {
        record(contenders[index].first, times[index]);
    }
}

void Comparison::record(const std::string& contender, std::vector<double> milliseconds) {
    std::ranges::sort(milliseconds);
    const double median = milliseconds[milliseconds.size() / 2];
    if (contenders_ == 0) {
        state_.SetIterationTime(std::chrono::duration<double>{Milliseconds{median}}.count());
    }
    // Counters are sorted by name, so a letter keeps them in order.
    state_.counters[std::string{static_cast<char>('a' + contenders_++), ' '} + contender] = median;
}

void require(bool correct, const std::string& what) {
    if (!correct) {
        throw std::runtime_error{"wrong result: " + what};
    }
}

void add(const std::string& name, const std::function<void(Comparison&)>& body) {
    const auto run = [body](benchmark::State& state) {
        while (state.KeepRunning()) {
            try {
                Comparison comparison{state};
                body(comparison);
            } catch (const std::exception& error) {
                state.SetLabel(error.what());
            }
            context().release_scratch();
        }
    };
    benchmark::RegisterBenchmark(name.c_str(), run)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
}

Suite::Suite(void (*add_comparisons)()) noexcept {
    suites().push_back(add_comparisons);
}

void add_all_suites() {
    for (const auto add_comparisons : suites()) {
        add_comparisons();
    }
}

std::vector<std::uint32_t> random_words(std::size_t count, std::uint64_t seed) {
    std::vector<std::uint32_t> words(count + 1);
    std::mt19937_64 random{seed};
    for (std::size_t index = 0; index < count; index += 2) {
        const std::uint64_t pair = random();
        std::memcpy(&words[index], &pair, sizeof pair);
    }
    words.pop_back();
    return words;
}

}  // namespace bench

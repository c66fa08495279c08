// One piece of work, timed for clkit and for its peers in the same process.
#pragma once

#include <clkit/core/context.hpp>

#include "support/stopwatch.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace benchmark {
class State;
}

namespace bench {

using Action = std::function<void()>;

/// On the device that CLKIT_DEVICE chooses.
const clkit::Context& context();

[[nodiscard]] bool on_cpu();
[[nodiscard]] bool on_nvidia();

/// Comes before the name of a contender's device time.
constexpr std::string_view device_time_prefix = "device: ";

class Comparison {
public:
    explicit Comparison(benchmark::State& state) : state_{state} {}

    /// Records the median time of `run`, which must wait for its work. `reset` comes before each run,
    /// untimed, and must wait too. The first contender is the one that the others are compared with.
    void time(const std::string& contender, const Action& run, const Action& reset = {});

    /// Like time(), for work on context(): waits after `enqueue` and after `reset`.
    void time_queued(const std::string& contender, const Action& enqueue, const Action& reset = {});

#ifdef CLKIT_CUDA_PEERS
    /// Like time(), for work on CUDA's default stream: waits after `enqueue`.
    void time_cuda(const std::string& contender, const Action& enqueue, const Action& reset = {});
#endif

    /// Records the median device time of a contender that has been timed, and so is warm. `reset` must wait.
    void time_on_device(const std::string& contender, const Stopwatch& stopwatch, const Action& enqueue,
                        const Action& reset = {});

    /// Like time() for runs of microseconds, which take turns so that drift affects all of them alike.
    void time_in_turns(const std::vector<std::pair<std::string, Action>>& contenders);

    /// Records the median of a few runs that take seconds, and that return their own time in milliseconds.
    void time_elsewhere(const std::string& contender, const std::function<double()>& run);

private:
    void record(const std::string& contender, std::vector<double> milliseconds);

    benchmark::State& state_;
    int contenders_ = 0;
};

/// Fails the comparison and the whole run unless `correct`.
void require(bool correct, const std::string& what);

/// Registers a comparison. `--benchmark_filter` selects by its name.
void add(const std::string& name, const std::function<void(Comparison&)>& body);

/// Runs `add_comparisons` once the device is known.
struct Suite {
    explicit Suite(void (*add_comparisons)()) noexcept;
};

void add_all_suites();

/// Uniform random words, the same for the same seed.
std::vector<std::uint32_t> random_words(std::size_t count, std::uint64_t seed = 1);

}  // namespace bench

/// @file
/// A device together with the queue that runs its work.
#pragma once

#include <clkit/core/device.hpp>
#include <clkit/core/event.hpp>
#include <clkit/core/profile.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace clkit {

namespace detail {
struct ContextState;
}

/// Later releases may add members.
struct ContextOptions {
    /// Record device times, for Event::duration(). On NVIDIA that doubles the cost of a launch.
    bool timing = false;
    /// Keep built-in algorithms and headers to plain OpenCL 1.2, as `CLKIT_PORTABLE=1` does.
    bool portable = false;
    /// Sum up each kernel's device time, for Context::take_profile(). Turns `timing` on.
    bool profile = false;
    /// Where compiled programs are kept. Empty means `CLKIT_CACHE_DIR`, or else the user's cache folder.
    std::filesystem::path cache_folder{};
    /// The most that the folder's programs may take. 0 turns the cache off, as `CLKIT_CACHE=0` does.
    std::uint64_t cache_bytes = std::uint64_t{256} << 20;
    /// Use the settings that `clkit tune` stored for the device. `CLKIT_TUNING=0` turns this off.
    bool tuning = true;
    /// Where those are kept. Empty means `CLKIT_TUNING_DIR`, or else the user's folder for settings.
    std::filesystem::path tuning_folder{};
    /// Make each launch of your own kernels wait, and throw if it wrote outside a buffer. New buffers are
    /// then filled with NaN or -1. `CLKIT_CHECK=1` turns this on too.
    bool check = false;
};

/// An OpenCL context with one in-order queue. Copies share both, and threads may share a Context.
/// The last copy to go waits for the queued work.
class Context {
public:
    /// Uses default_device().
    Context();
    explicit Context(const ContextOptions& options);
    explicit Context(const Device& device, const ContextOptions& options = {});

    /// Works on the application's in-order queue, and takes references of its own.
    [[nodiscard]] static Context from_handle(cl_command_queue queue, const ContextOptions& options = {});

    /// Waits for the queued work, then moves this Context and all that was made with it to another queue of
    /// the same OpenCL context and device. No other thread may use any of them meanwhile.
    void replace_queue(cl_command_queue queue) const;

    /// A Context with the same device, OpenCL context and options, whose queue runs independently of this
    /// one. Objects cross over with their `on()`, and wait_for() orders the work.
    [[nodiscard]] Context with_new_queue() const;

    [[nodiscard]] const Device& device() const noexcept;
    /// With the environment's settings applied.
    [[nodiscard]] const ContextOptions& options() const noexcept;

    /// Starts the queued work without waiting for it.
    void flush() const;
    /// Waits for all queued work.
    void finish() const;
    /// An event that completes when everything queued so far has.
    [[nodiscard]] Event mark() const;
    /// Holds back work that is queued from now on until `event` completes. The host waits only for an event
    /// of another OpenCL context.
    void wait_for(const Event& event) const;

    /// Waits, and returns the kernels launched on this queue since the last call, the longest total first.
    /// Needs ContextOptions::profile.
    [[nodiscard]] std::vector<KernelProfile> take_profile() const;

    /// The scratch memory that built-in algorithms keep between calls.
    [[nodiscard]] std::size_t scratch_bytes() const;
    /// Frees that memory, and what the context keeps of destroyed buffers for new ones. The next algorithm
    /// that needs some allocates it again.
    void release_scratch() const;

    [[nodiscard]] cl_context handle() const noexcept;
    [[nodiscard]] cl_command_queue queue_handle() const noexcept;

    /// Whether the two are copies of one Context.
    friend bool operator==(const Context& a, const Context& b) noexcept { return &*a.state_ == &*b.state_; }

private:
    friend detail::Internals;
    explicit Context(const detail::Shared<detail::ContextState>& state) : state_{state} {}

    detail::Shared<detail::ContextState> state_;
};

}  // namespace clkit

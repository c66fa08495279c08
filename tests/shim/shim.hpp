// A layer between the library and the driver, which counts calls and handles, makes calls fail, and pretends
// to be another device. It works on Linux; elsewhere it sees no calls.
#pragma once

#include <clkit/detail/opencl.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace test::shim {

/// Since the program began.
struct Usage {
    std::int64_t builds = 0;
    std::int64_t launches = 0;
    /// By the driver, within the device.
    std::int64_t copies = 0;
    /// Handles that were created or retained, less those that were released.
    std::int64_t references = 0;
    /// Of the buffers that have a reference, and the most since reset_peak().
    std::size_t bytes = 0;
    std::size_t peak_bytes = 0;
};

Usage usage();
void reset_peak();

/// Makes the driver fail with `status` while this object lives.
class Fault {
public:
    static constexpr cl_int status = CL_OUT_OF_HOST_MEMORY;

    enum class Kind {
        /// Retains and releases never fail, since no caller could recover from that.
        one_call,
        /// That call and all after it, as when the device is lost.
        all_later_calls,
        /// A launch, copy or write is accepted, and only its own event says that it failed.
        one_command,
    };

    /// `index` calls or commands succeed first.
    Fault(Kind kind, std::int64_t index);
    Fault(const Fault&) = delete;
    Fault& operator=(const Fault&) = delete;
    ~Fault();

    /// The function in which the fault struck, or nothing so far.
    [[nodiscard]] std::string_view function() const;
};

/// Gives the device room for only `bytes` more of buffers while this object lives.
class MemoryLimit {
public:
    enum class Kind {
        /// `clCreateBuffer` fails.
        at_creation,
        /// Commands fail while there is too much, as with a driver that allocates for the first command.
        at_first_use,
    };

    MemoryLimit(Kind kind, std::size_t bytes);
    MemoryLimit(const MemoryLimit&) = delete;
    MemoryLimit& operator=(const MemoryLimit&) = delete;
    ~MemoryLimit();
};

/// The arguments of `clEnqueueNDRangeKernel`, in three dimensions.
struct Launch {
    using Sizes = std::array<std::size_t, 3>;

    cl_kernel kernel = nullptr;
    Sizes offset{};
    Sizes global{1, 1, 1};
    /// Also where the driver is to choose.
    Sizes local{1, 1, 1};
};

/// Shows each launch to a function while this object lives. A marker takes the place of one for which that
/// returns false.
class LaunchWatch {
public:
    using Function = std::function<bool(const Launch&)>;

    explicit LaunchWatch(Function function);
    LaunchWatch(const LaunchWatch&) = delete;
    LaunchWatch& operator=(const LaunchWatch&) = delete;
    ~LaunchWatch();
};

/// Changes the devices that are listed while this object lives, and how they behave meanwhile.
class Pretence {
public:
    static constexpr std::size_t small_group_size = 64;
    static constexpr cl_ulong small_local_bytes = 16384;
    static constexpr cl_ulong small_allocation_bytes = cl_ulong{4} << 20;
    static constexpr cl_ulong huge_allocation_bytes = cl_ulong{1} << 40;

    enum class Kind {
        none,
        /// The real limits, without NVIDIA's extension and without sharing the host's memory.
        plain_device,
        /// The same with the small limits above, no doubles and no images. It refuses what exceeds them.
        small_device,
        /// Makes huge buffers that have no memory behind them, and so refuses every command.
        huge_device,
        /// The real device, with that small limit for one allocation.
        small_allocations,
        /// A plain device whose kernels allow groups of only 32 or 16 work-items, depending on their names.
        low_kernel_limits,
        /// A plain device with AMD's vendor id and with one compute unit.
        amd_device,
        /// A plain device that claims to be a GPU of this vendor, and so gets that vendor's defaults.
        amd_gpu,
        intel_gpu,
        arm_gpu,
    };

    explicit Pretence(Kind kind);
    Pretence(const Pretence&) = delete;
    Pretence& operator=(const Pretence&) = delete;
    ~Pretence();
};

}  // namespace test::shim

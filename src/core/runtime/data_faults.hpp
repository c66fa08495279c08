// Bad data that built-in kernels meet on the device. A kernel notes it in a word of its queue's table, and
// the host reads that table only once it has waited anyway, so a launch costs no further command. Where a
// kernel can also raise a flag in the host's memory, a wait reads the table only after a fault.
#pragma once

#include <clkit/detail/region.hpp>

#include "core/runtime/host_flag.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// The arguments for FAULT_PARAMETERS of kernels/algorithm/fault.cl.
struct FaultSlot {
    Region table;
    std::size_t index;
    Region flag;
};

class DataFaults {
public:
    /// Calls `launch`, whose kernels may report to the slot. `message` is a literal with `{}` for the number
    /// that they report.
    void watch(const Context& context, std::string_view message,
               const std::function<void(const FaultSlot&)>& launch);

    /// Throws a DataError for what was reported since the last call. If anything may have been, it waits.
    void throw_reported(const Context& context);

private:
    [[nodiscard]] FaultSlot slot_for(const Context& context, std::string_view message);
    [[nodiscard]] Region table(const Context& context) const;

    std::atomic<bool> is_unread_ = false;
    /// Null until `flag_` is made, so that a wait needs no lock.
    std::atomic<HostFlag*> made_flag_ = nullptr;
    std::mutex mutex_;
    std::shared_ptr<Memory> table_;
    std::unique_ptr<HostFlag> flag_;          ///< Null where the driver has none.
    std::vector<std::string_view> messages_;  ///< One for each word that is in use.
};

/// Of the context's queue.
DataFaults& data_faults(const Context& context) noexcept;

/// DataFaults::watch(), but unless the launch `may_fail`, the next wait has nothing to read.
void watch_if(bool may_fail, const Context& context, std::string_view message,
              const std::function<void(const FaultSlot&)>& launch);

}  // namespace clkit::detail

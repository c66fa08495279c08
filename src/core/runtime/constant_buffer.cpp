#include <clkit/core/constant_buffer.hpp>

#include <clkit/core/error.hpp>

#include "core/runtime/context_state.hpp"

#include <atomic>
#include <cstring>
#include <deque>
#include <vector>

namespace clkit::detail {

/// Each update is written from a copy of its own, and the in-order queue puts it between the right launches.
class ConstantBytes {
public:
    ConstantBytes(const Region& region, const void* value)
        : region_{region}, value_(region.bytes / sizeof(cl_double16) + 1) {
        std::memcpy(value_.data(), value, region.bytes);
        send();
    }

    void* map() {
        require_not_forked();
        if (is_mapped_.exchange(true)) {
            throw ArgumentError{
                "Cannot map a ConstantBuffer twice at once: destroy the earlier Update first"};
        }
        return value_.data();
    }

    void unmap() noexcept {
        if (is_forked()) {
            return;
        }
        try {
            send();
        } catch (const Error& error) {
            state_of(region_.context).watch->defer(error);
        }
        is_mapped_ = false;
    }

private:
    /// Aligned for any OpenCL type.
    using Storage = std::vector<cl_double16>;

    struct InFlight {
        Storage value;
        Transfer transfer;
    };

    void send() {
        // An update that failed is for the queue's next wait to report, and must not hold up this one.
        const auto has_ended = [](const InFlight& update) {
            return execution_status(cl::Event{update.transfer.event().handle(), true}) <= CL_COMPLETE;
        };
        while (!in_flight_.empty() && has_ended(in_flight_.front())) {
            in_flight_.pop_front();
        }
        InFlight update{value_, {}};
        update.transfer = region_.write_async(update.value.data(), region_.bytes, 1);
        in_flight_.push_back(std::move(update));
    }

    Region region_;
    Storage value_;
    std::deque<InFlight> in_flight_;
    std::atomic<bool> is_mapped_ = false;
};

std::shared_ptr<ConstantBytes> make_constant_bytes(const Region& region, const void* value) {
    return std::make_shared<ConstantBytes>(region, value);
}

std::shared_ptr<void> map_constant_bytes(const std::shared_ptr<ConstantBytes>& bytes) {
    if (!bytes) {
        throw ArgumentError{"Cannot map a ConstantBuffer that was moved from"};
    }
    return {bytes->map(), [bytes](void* /*value*/) { bytes->unmap(); }};
}

}  // namespace clkit::detail

// What an object without a Context of its own keeps on a device.
#pragma once

#include <clkit/core/buffer_view.hpp>

#include "core/runtime/upload.hpp"

#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace clkit::detail {

/// Made on its first use, and again only for another OpenCL context. All queues of one share it, so it must
/// be complete once it is made, and never change.
template <class T>
class OnDevice {
public:
    explicit OnDevice(std::function<T(const Context&)> make) : make_{std::move(make)} {}

    [[nodiscard]] T on(const Context& context) const {
        const std::scoped_lock lock{mutex_};
        if (!made_ || made_->context().handle() != context.handle()) {
            made_.emplace(make_(context));
        }
        return made_->on(context);
    }

private:
    std::function<T(const Context&)> make_;
    mutable std::mutex mutex_;
    mutable std::optional<T> made_;
};

/// Weights or colours.
class DeviceTable : public OnDevice<BufferView<const float>> {
public:
    using OnDevice::OnDevice;
    explicit DeviceTable(std::vector<float> values)
        : OnDevice{
              [kept = std::move(values)](const Context& context) { return upload<float>(context, kept); }} {}
};

}  // namespace clkit::detail

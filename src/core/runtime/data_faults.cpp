#include "core/runtime/data_faults.hpp"

#include <clkit/core/buffer_view.hpp>
#include <clkit/core/data_error.hpp>

#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string>

namespace clkit::detail {
namespace {

/// More than the library has messages. The first word stands in for the flag where there is none.
constexpr std::size_t fault_slots = 32;
constexpr std::size_t fault_table_bytes = fault_slots * sizeof(std::uint32_t);

}  // namespace

void DataFaults::watch(const Context& context, std::string_view message,
                       const std::function<void(const FaultSlot&)>& launch) {
    launch(slot_for(context, message));
    // Only now, or another thread's wait could read the table before the kernel is in the queue.
    if (made_flag_ == nullptr) {
        is_unread_ = true;
    }
}

void DataFaults::throw_reported(const Context& context) {
    HostFlag* flag = made_flag_;
    const bool is_raised = flag != nullptr && flag->lower();
    if (!is_unread_.exchange(false) && !is_raised) {
        return;
    }
    std::vector<std::string> reports;
    try {
        std::array<std::uint32_t, fault_slots> words{};
        const auto stored = Internals::make<BufferView<std::uint32_t>>(table(context));
        stored.read_async(words).wait();
        for (std::size_t slot = 1; slot < words.size(); ++slot) {
            if (words[slot] != 0) {
                stored.slice(slot, 1).write(std::array<std::uint32_t, 1>{});
                const std::lock_guard lock{mutex_};
                reports.push_back(fmt::format(fmt::runtime(messages_.at(slot - 1)), words[slot]));
            }
        }
    } catch (...) {
        is_unread_ = true;
        throw;
    }
    if (!reports.empty()) {
        throw DataError{fmt::to_string(fmt::join(reports, "\n"))};
    }
}

FaultSlot DataFaults::slot_for(const Context& context, std::string_view message) {
    const std::lock_guard lock{mutex_};
    if (!table_) {
        table_ =
            std::make_shared<Memory>(context, std::vector<std::byte>(fault_table_bytes), Access::read_write);
        flag_ = HostFlag::make(context);
        made_flag_ = flag_.get();
    }
    const auto index = static_cast<std::size_t>(std::ranges::find(messages_, message) - messages_.begin());
    if (index == messages_.size()) {
        messages_.push_back(message);
    }
    return {table(context), index + 1, flag_ ? flag_->region(context) : table(context)};
}

Region DataFaults::table(const Context& context) const {
    return {context, table_, 0, fault_table_bytes};
}

DataFaults& data_faults(const Context& context) noexcept {
    return state_of(context).data_faults;
}

void watch_if(bool may_fail, const Context& context, std::string_view message,
              const std::function<void(const FaultSlot&)>& launch) {
    if (may_fail) {
        data_faults(context).watch(context, message, launch);
    } else {
        const Region none{context, nullptr, 0, 0};
        launch({none, 0, none});
    }
}

}  // namespace clkit::detail

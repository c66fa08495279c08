#include "core/runtime/queue_watch.hpp"

#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/runtime/event_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace clkit::detail {
namespace {

/// Looking this often keeps memory flat in a program that never waits.
constexpr std::size_t commands_per_look = 64;

}  // namespace

QueueWatch::QueueWatch(const Device& device)
    : connection_{device}, events_can_lag_{quirks::events_can_lag(device)} {}

void QueueWatch::add(const cl::Event& event, std::string_view kind, std::string_view name, Handles held) {
    const std::lock_guard lock{mutex_};
    commands_.push_back({event, kind, std::string{name}, std::move(held)});
    if (commands_.size() % commands_per_look == 0) {
        drop_ended();
    }
}

void QueueWatch::defer(cl_int status, std::string_view action) {
    if (status != CL_SUCCESS) {
        defer(status_error(status, action));
    }
}

void QueueWatch::defer(const Error& error) {
    const std::lock_guard lock{mutex_};
    failure_ = failure_.value_or(error);
}

void QueueWatch::release_ended() {
    const std::lock_guard lock{mutex_};
    drop_ended();
    if (events_can_lag_) {
        // A command that seems to be running may hide a later one that failed.
        std::erase_if(commands_, [this](const Command& command) { return has_ended(command); });
    }
}

void QueueWatch::throw_failure() {
    release_ended();
    const std::lock_guard lock{mutex_};
    if (const std::optional<Error> failure = std::exchange(failure_, std::nullopt)) {
        throw Error{*failure};
    }
}

std::vector<cl::Event> QueueWatch::events() {
    const std::lock_guard lock{mutex_};
    std::vector<cl::Event> all(commands_.size());
    std::ranges::transform(commands_, all.begin(), &Command::event);
    return all;
}

cl::Event QueueWatch::newest_launch(std::string_view kernel_name) {
    const std::lock_guard lock{mutex_};
    const auto found = std::ranges::find(commands_.rbegin(), commands_.rend(), kernel_name, &Command::name);
    return found != commands_.rend() ? found->event : cl::Event{};
}

bool QueueWatch::is_running() {
    const std::lock_guard lock{mutex_};
    drop_ended();
    return !connection_.is_lost() && std::ranges::any_of(commands_, [](const Command& command) {
        const cl_int status = execution_status(command.event);
        return status == CL_SUBMITTED || status == CL_RUNNING;
    });
}

void QueueWatch::clear() {
    const std::lock_guard lock{mutex_};
    commands_.clear();
    failure_.reset();
}

bool QueueWatch::has_ended(const Command& command) {
    const cl_int status = execution_status(command.event);
    if (status < CL_COMPLETE && !failure_) {
        failure_ = status_error(status, fmt::format("complete a queued {}{}", command.kind,
                                                    command.name.empty() ? "" : " '" + command.name + '\''));
    }
    return status <= CL_COMPLETE;
}

void QueueWatch::drop_ended() {
    while (!commands_.empty() && has_ended(commands_.front())) {
        commands_.pop_front();
    }
}

}  // namespace clkit::detail

// OpenCL tells of a command that fails after it was enqueued only through that command's own event: clFinish
// and later commands may succeed. This keeps one queue's events until they end, so that any wait can report
// it.
#pragma once

#include <clkit/core/error.hpp>

#include "core/driver/cl_api.hpp"
#include "core/driver/connection.hpp"

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

class QueueWatch {
public:
    using Handles = std::vector<std::shared_ptr<void>>;

    explicit QueueWatch(const Device& device);

    /// Every wait for one of the queue's commands goes through this.
    Connection& connection() noexcept { return connection_; }

    /// `kind` is a literal, such as "copy" or "kernel". `name` is a kernel's. `held` is released once the
    /// command has ended.
    void add(const cl::Event& event, std::string_view kind, std::string_view name = {}, Handles held = {});

    /// For a destructor, which cannot throw. `action` follows "Cannot".
    void defer(cl_int status, std::string_view action);
    void defer(const Error& error);

    /// Throws the first failure since the last call, if there was one. Does not wait.
    void throw_failure();

    /// Lets go of the commands that have ended. On rusticl, an event keeps its command's memory alive.
    void release_ended();

    /// Of the commands that are not yet known to have ended.
    std::vector<cl::Event> events();

    /// Null if all launches of the kernel are known to have ended.
    cl::Event newest_launch(std::string_view kernel_name);

    /// Whether the driver is at work on one of the commands.
    bool is_running();

    /// Whether the application can hold the queue back with an event that it sets itself, so that a wait
    /// which it has not asked for might never end.
    [[nodiscard]] bool may_be_gated() const noexcept { return may_be_gated_; }
    void expect_gates() noexcept { may_be_gated_ = true; }

    void clear();

private:
    struct Command {
        cl::Event event;
        std::string_view kind;
        std::string name;
        Handles held;
    };

    /// Keeps the command's failure, if it is the first.
    bool has_ended(const Command& command);
    void drop_ended();

    Connection connection_;
    bool events_can_lag_;
    std::atomic<bool> may_be_gated_ = false;
    std::mutex mutex_;
    std::deque<Command> commands_;
    std::optional<Error> failure_;
};

}  // namespace clkit::detail

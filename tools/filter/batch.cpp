#include "filter/batch.hpp"

#include <clkit/core/error.hpp>

#include "common/messages.hpp"
#include "filter/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <iostream>
#include <mutex>
#include <system_error>
#include <thread>

namespace clkit::tool {
namespace {

/// How often the passing of time is looked at, and each device is asked whether it is still there.
constexpr std::chrono::milliseconds batch_tick{50};
/// A device drops out once others have done this many files on which its driver failed, and it has done none
/// in between.
constexpr std::size_t max_proven_faults = 3;

Schedule::Time current_time() {
    return std::chrono::steady_clock::now();
}

/// What the threads share. One that hangs in a driver keeps it alive.
class Batch {
public:
    Batch(std::vector<std::string> files, const std::vector<std::shared_ptr<Station>>& stations,
          const BatchOptions& options)
        : files_{std::move(files)},
          options_{options},
          schedule_{files_.size(), stations.size(), options.patience} {
        for (const std::shared_ptr<Station>& station : stations) {
            members_.push_back({.station = station, .working_threads = options.threads});
        }
    }

    /// The life of a device's first thread.
    void tend(std::size_t device) {
        Member& member = members_[device];
        std::optional<std::string> failure;
        try {
            member.station->open();
        } catch (const std::exception& error) {
            failure = error.what();
        }
        Lock lock{mutex_};
        member.stage = failure ? Stage::unusable : Stage::open;
        if (failure) {
            retire(device, *failure);
        } else if (!console_ && !has_ended_) {
            start_reporting();
        }
        changed_.notify_all();
        changed_.wait(lock, [&] { return has_ended_ && member.working_threads == 0; });
        lock.unlock();
        member.station->close();
        lock.lock();
        member.is_closed = true;
        changed_.notify_all();
    }

    /// The life of each of its other threads.
    void take_files(std::size_t device, std::size_t thread) {
        Member& member = members_[device];
        const auto has_settled = [&] { return member.stage != Stage::opening; };
        Lock lock{mutex_};
        changed_.wait(lock, [&] { return thread < options_.early_threads || has_settled(); });
        while (!schedule_.is_done() && !schedule_.is_retired(device)) {
            if (const std::optional<Attempt> attempt = schedule_.take(device, current_time())) {
                lock.unlock();
                const FileResult result = member.station->work(
                    thread, attempt->file, [&](double share) { return may_go_on(*attempt, share); });
                lock.lock();
                changed_.wait(lock, has_settled);
                record(*attempt, result);
                changed_.notify_all();
            } else {
                changed_.wait_for(lock, batch_tick);
            }
        }
        --member.working_threads;
        changed_.notify_all();
    }

    /// Returns once every file is reported, or no device has opened.
    BatchOutcome supervise() {
        Lock lock{mutex_};
        const auto is_unusable = [](const Member& member) { return member.stage == Stage::unusable; };
        while (!schedule_.is_done() && !std::ranges::all_of(members_, is_unusable)) {
            retire_lost_devices(lock);
            report_hopeless_files();
            changed_.wait_for(lock, batch_tick, [&] { return schedule_.is_done(); });
        }
        has_ended_ = true;
        changed_.notify_all();
        if (!console_) {
            changed_.wait(lock, [&] { return std::ranges::all_of(members_, &Member::is_closed); });
            throw Error{why_none_opened()};
        }
        changed_.wait_for(lock, options_.patience.with_file,
                          [&] { return std::ranges::none_of(members_, &Member::is_about_to_close); });
        BatchOutcome outcome{failures_, {}, !std::ranges::all_of(members_, &Member::is_closed)};
        std::ranges::transform(members_, std::back_inserter(outcome.shares), &Member::files_done);
        return outcome;
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    enum class Stage { opening, open, unusable };

    struct Member {
        std::shared_ptr<Station> station;
        std::size_t working_threads = 0;
        Stage stage = Stage::opening;
        bool is_closed = false;
        std::size_t files_done = 0;
        std::size_t proven_faults = 0;
        /// Why it has dropped out.
        std::optional<std::string> cause{};

        [[nodiscard]] bool is_about_to_close() const { return !is_closed && stage == Stage::open && !cause; }
    };

    struct Fault {
        std::size_t device;
        std::string message;
    };

    bool may_go_on(const Attempt& attempt, double share) {
        const Lock lock{mutex_};
        return schedule_.note_progress(attempt, current_time()) && (share < 1 || schedule_.claim(attempt));
    }

    void record(const Attempt& attempt, const FileResult& result) {
        using Kind = FileResult::Kind;
        // Once a save has begun, a second attempt might filter a file that was replaced in place.
        if (result.kind == Kind::done || result.kind == Kind::bad_file || schedule_.is_saving(attempt)) {
            if (schedule_.finish(attempt, current_time())) {
                result.kind == Kind::done ? report_done(attempt, result.text)
                                          : report_failure(attempt.file, result.text);
            }
        } else if (result.kind == Kind::lost) {
            retire(attempt.device, result.text);
        } else {
            schedule_.refuse(attempt, result.text, current_time());
            if (result.kind == Kind::fault) {
                faults_[attempt.file].push_back({attempt.device, result.text});
            }
        }
    }

    void report_done(const Attempt& attempt, const std::string& output) {
        console_.value().report(std::cout, output);
        ++members_[attempt.device].files_done;
        members_[attempt.device].proven_faults = 0;
        if (const auto faults = faults_.extract(attempt.file)) {
            for (const Fault& fault : faults.mapped()) {
                if (++members_[fault.device].proven_faults == max_proven_faults) {
                    retire(fault.device, fault.message);
                }
            }
        }
    }

    void report_failure(std::size_t file, const std::string& message) {
        ++failures_;
        faults_.erase(file);
        console_.value().report(std::cerr, error_line(message));
    }

    void report_hopeless_files() {
        if (!console_) {
            return;
        }
        for (const auto& [file, message] : schedule_.give_up(current_time())) {
            report_failure(file, message.empty()
                                     ? fmt::format("Cannot filter '{}': no device is left", files_[file])
                                     : message);
        }
    }

    void retire_lost_devices(Lock& lock) {
        for (std::size_t device = 0; device < members_.size(); ++device) {
            if (members_[device].stage == Stage::open && !schedule_.is_retired(device)) {
                lock.unlock();
                try {
                    members_[device].station->require_alive();
                    lock.lock();
                } catch (const std::exception& error) {
                    lock.lock();
                    retire(device, error.what());
                }
            }
        }
    }

    void retire(std::size_t device, const std::string& cause) {
        if (!schedule_.is_retired(device)) {
            schedule_.retire(device);
            members_[device].cause = cause;
            if (console_ && !has_ended_) {
                console_->warn(error_line(dropping(members_[device])));
            }
        }
    }

    static std::string dropping(const Member& member) {
        return fmt::format("Giving up on {}: {}", member.station->name(), member.cause.value());
    }

    /// Until one device has opened, the cause of a failure may be the command and not the device.
    void start_reporting() {
        Console& console = console_.emplace(files_.size(), options_.progress);
        for (const Member& member : members_) {
            if (member.cause) {
                console.warn(error_line(dropping(member)));
            }
        }
    }

    [[nodiscard]] std::string why_none_opened() const {
        const std::optional<std::string>& first = members_.front().cause;
        if (std::ranges::all_of(members_, [&](const Member& member) { return member.cause == first; })) {
            return first.value();
        }
        std::string message = "No device can be used";
        for (const Member& member : members_) {
            message += '\n' + dropping(member);
        }
        return message;
    }

    const std::vector<std::string> files_;
    const BatchOptions options_;

    std::mutex mutex_;
    std::condition_variable changed_;
    Schedule schedule_;
    std::vector<Member> members_;
    /// By file. They count against their devices only if another device does the file.
    std::map<std::size_t, std::vector<Fault>> faults_;
    std::optional<Console> console_;
    std::size_t failures_ = 0;
    bool has_ended_ = false;
};

std::vector<std::thread> start_threads(const std::shared_ptr<Batch>& batch, std::size_t devices,
                                       std::size_t threads_each) {
    // No thread works until all have started, since none can start while a driver is being loaded.
    std::promise<bool> starting;
    const std::shared_future<bool> have_all_started = starting.get_future();
    std::vector<std::thread> threads;
    const auto start = [&](const auto& life) {
        threads.emplace_back([=] { have_all_started.get() ? life() : void(); });
    };
    try {
        for (std::size_t device = 0; device < devices; ++device) {
            start([=] { batch->tend(device); });
            for (std::size_t thread = 0; thread < threads_each; ++thread) {
                start([=] { batch->take_files(device, thread); });
            }
        }
    } catch (const std::system_error& error) {
        starting.set_value(false);
        std::ranges::for_each(threads, &std::thread::join);
        throw Error{
            fmt::format("Cannot start {} threads: {}. Lower --jobs", devices * threads_each, error.what())};
    }
    starting.set_value(true);
    return threads;
}

}  // namespace

BatchOutcome run_batch(const std::vector<std::string>& files,
                       const std::vector<std::shared_ptr<Station>>& stations, const BatchOptions& options) {
    const auto batch = std::make_shared<Batch>(files, stations, options);
    std::vector<std::thread> threads = start_threads(batch, stations.size(), options.threads);
    try {
        BatchOutcome outcome = batch->supervise();
        std::ranges::for_each(threads, outcome.has_stragglers ? &std::thread::detach : &std::thread::join);
        return outcome;
    } catch (const Error&) {
        std::ranges::for_each(threads, &std::thread::join);
        throw;
    }
}

}  // namespace clkit::tool

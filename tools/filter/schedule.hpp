// Which device works on which file of a batch, and when a file is given up.
//
// A device takes a file whenever it has room, so a faster one takes more. Nothing can tell a hung device from
// a slow one, so neither is dropped: a file that has been silent goes to an idle device as well, and only the
// first attempt that is ready may save it.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clkit::tool {

struct Attempt {
    std::size_t device;
    std::size_t file;
};

struct Patience {
    /// A file that makes no progress for this long may go to a further device.
    std::chrono::milliseconds with_file = std::chrono::seconds{5};
    /// A file that one device has refused waits no longer for another that is silent.
    std::chrono::milliseconds with_device = std::chrono::seconds{60};
};

/// Threads must take turns with it.
class Schedule {
public:
    using Time = std::chrono::steady_clock::time_point;

    struct Failure {
        std::size_t file;
        /// From the first device that refused the file, or empty if there was none.
        std::string message;
    };

    Schedule(std::size_t files, std::size_t devices, const Patience& patience);

    /// Nothing if the device has nothing to do for now.
    std::optional<Attempt> take(std::size_t device, Time now);

    /// Returns whether the attempt is still wanted.
    bool note_progress(const Attempt& attempt, Time now);
    /// Returns whether the attempt may save the file. No other is wanted from then on.
    bool claim(const Attempt& attempt);
    /// Whether claim() has agreed.
    [[nodiscard]] bool is_saving(const Attempt& attempt) const;

    /// Returns whether this attempt decides the file, which is then done.
    bool finish(const Attempt& attempt, Time now);
    /// Leaves the file to the other devices.
    void refuse(const Attempt& attempt, const std::string& message, Time now);

    /// Leaves the device's files to the others, except those that it is saving.
    void retire(std::size_t device);
    [[nodiscard]] bool is_retired(std::size_t device) const { return devices_[device].is_retired; }

    /// Takes out the files for which no device is left.
    std::vector<Failure> give_up(Time now);
    [[nodiscard]] bool is_done() const { return next_ == files_ && open_.empty(); }

private:
    struct OpenFile {
        std::set<std::size_t> running;
        std::set<std::size_t> refused;
        std::optional<std::size_t> saver;
        std::string first_refusal;
        Time last_sign;

        [[nodiscard]] bool suits(std::size_t device) const {
            return !saver && !running.contains(device) && !refused.contains(device);
        }
    };

    struct DeviceState {
        bool is_retired = false;
        Time last_sign;
    };

    [[nodiscard]] std::optional<std::size_t> choose(std::size_t device, Time now) const;
    /// Null unless the attempt is still wanted.
    OpenFile* file_of(const Attempt& attempt);
    [[nodiscard]] bool is_hopeless(const OpenFile& file, Time now) const;

    std::size_t files_;
    Patience patience_;
    std::vector<DeviceState> devices_;
    std::size_t next_ = 0;
    /// Those before `next_` that are not done.
    std::map<std::size_t, OpenFile> open_;
};

}  // namespace clkit::tool

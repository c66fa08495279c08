// One device's part in a batch.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace clkit::tool {

struct FileResult {
    enum class Kind {
        done,
        bad_file,  ///< No other device would do better.
        refused,   ///< Another device may take it, as when it needs more memory.
        fault,     ///< The driver failed on it, but the device still answers.
        lost,      ///< The device no longer works.
    };

    Kind kind = Kind::done;
    /// For the standard output if the file is done, and else the error's message.
    std::string text{};
};

/// Is told the share of a file that is done, and 1 before it is saved. False means that the work must stop
/// and save nothing.
using MayGoOn = std::function<bool(double share)>;

/// Any of its functions but require_alive() may hang, as a driver can.
class Station {
public:
    Station() = default;
    Station(const Station&) = delete;
    Station& operator=(const Station&) = delete;
    virtual ~Station() = default;

    /// How messages call it.
    [[nodiscard]] virtual std::string name() const = 0;

    /// Throws if the device cannot do the batch.
    virtual void open() = 0;
    /// `thread` counts from 0. A call may come while open() runs.
    virtual FileResult work(std::size_t thread, std::size_t file, const MayGoOn& may_go_on) = 0;
    /// Throws if an open device is known to be gone.
    virtual void require_alive() const = 0;
    /// Comes after all other calls.
    virtual void close() = 0;
};

}  // namespace clkit::tool

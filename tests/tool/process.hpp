// Running the real tool.
#pragma once

#include <clkit/image/image_file.hpp>

#include "support/support.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace test {

struct Outcome {
    int status = -1;
    int signal = 0;  ///< That ended it.
    std::string out;
    std::string err;
    std::size_t peak_kib = 0;  ///< Resident memory; 0 where the system does not tell.
};

/// Four channels a pixel, as a file holds them.
using Codes = std::vector<std::uint8_t>;

/// A temporary folder in which the tool runs.
class Workspace : public TemporaryFolder {
public:
    enum class Errors { to_file, to_terminal };

    /// Runs in the tool's process, before the tool does.
    void (*set_limits)() = [] {};

    /// While the tool runs, `signal_to_send` is asked again and again, until it gives something else than 0.
    [[nodiscard]] Outcome run(std::vector<std::string> arguments, Errors errors = Errors::to_file,
                              std::function<int()> signal_to_send = {}) const;

    void succeeds(const std::vector<std::string>& arguments) const;
    void fails(int status, const std::vector<std::string>& arguments,
               std::initializer_list<std::string_view> parts) const;

    /// These use no device.
    void write_png(const std::string& name, std::size_t width, const Codes& codes) const;
    [[nodiscard]] Codes read_codes(const std::string& name) const;
    [[nodiscard]] std::string contents(const std::string& name) const;
    [[nodiscard]] bool has(const std::string& name) const { return exists(path() / name); }
};

}  // namespace test

// A batch that shows whether each file was filtered exactly once: its files are mirrored in place.
#pragma once

#include "tool/process.hpp"

namespace test {

class FlippedBatch {
public:
    /// Writes "0.png", "1.png" and so on, each with other pixels.
    explicit FlippedBatch(std::size_t files);

    [[nodiscard]] Outcome run_on_all(std::function<int()> signal_to_send = {}) const;

    [[nodiscard]] bool is_flipped(std::size_t file) const;
    /// Also checks that the other files are untouched, and that there are no more.
    [[nodiscard]] std::size_t count_flipped() const;

    Workspace here;
    /// Further files of the command.
    std::vector<std::string> others;

private:
    std::size_t files_;
};

}  // namespace test

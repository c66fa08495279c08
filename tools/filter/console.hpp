// A batch's messages, above a line of progress.
#pragma once

#include <cstddef>
#include <ostream>
#include <string>

namespace clkit::tool {

/// Threads must take turns with it.
class Console {
public:
    /// The progress shows only if the standard error is a terminal, too.
    Console(std::size_t total, bool shows_progress);

    /// Counts one file as done.
    void report(std::ostream& stream, const std::string& message);
    void warn(const std::string& message);

private:
    [[nodiscard]] std::string progress() const;
    void print(std::ostream& stream, const std::string& message, std::size_t done);
    void draw() const;

    std::size_t total_;
    std::size_t done_ = 0;
    bool shows_progress_;
};

}  // namespace clkit::tool

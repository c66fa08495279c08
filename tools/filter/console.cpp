#include "filter/console.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <iostream>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace clkit::tool {

Console::Console(std::size_t total, bool shows_progress)
    : total_{total}, shows_progress_{shows_progress && isatty(fileno(stderr)) != 0} {
    draw();
}

void Console::report(std::ostream& stream, const std::string& message) {
    print(stream, message, done_ + 1);
}

void Console::warn(const std::string& message) {
    print(std::cerr, message, done_);
}

std::string Console::progress() const {
    constexpr std::size_t bar_length = 20;
    std::string bar(bar_length * done_ / total_, '#');
    bar.resize(bar_length, '.');
    return fmt::format("[{}] {}/{}", bar, done_, total_);
}

void Console::print(std::ostream& stream, const std::string& message, std::size_t done) {
    if (shows_progress_ && done_ < total_) {
        std::cerr << '\r' + std::string(progress().size(), ' ') + '\r';
    }
    stream << message << std::flush;
    done_ = done;
    draw();
}

void Console::draw() const {
    if (shows_progress_ && done_ < total_) {
        std::cerr << progress();
    }
}

}  // namespace clkit::tool

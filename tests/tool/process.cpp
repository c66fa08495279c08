#include "tool/process.hpp"

#include "image/codec/decode.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/host_channels.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace test {
namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& file) {
    std::ostringstream text;
    text << std::ifstream{file, std::ios::binary}.rdbuf();
    return text.str();
}

/// getrusage() would also count this process's memory, which the child had before its exec.
std::size_t peak_kib_of(pid_t child) {
    const std::string status = text_of("/proc/" + std::to_string(child) + "/status");
    const std::size_t field = status.find("VmHWM:");
    const bool is_tool = status.starts_with("Name:\tclkit\n");
    return is_tool && field != std::string::npos ? std::stoul(status.substr(status.find(':', field) + 1)) : 0;
}

int open_terminal() {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE((terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0));
    REQUIRE(fcntl(terminal, F_SETFL, O_NONBLOCK) == 0);
    return terminal;
}

void drain(int terminal, std::string& text) {
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = read(terminal, piece.data(), piece.size())) > 0;) {
        text.append(piece.data(), static_cast<std::size_t>(size));
    }
}

}  // namespace

Outcome Workspace::run(std::vector<std::string> arguments, Errors errors,
                       std::function<int()> signal_to_send) const {
    const TemporaryFolder streams;
    const int terminal = errors == Errors::to_terminal ? open_terminal() : -1;
    const fs::path out = streams.write("out", "");
    const fs::path err = terminal >= 0 ? ptsname(terminal) : streams.write("err", "");
    arguments.insert(arguments.begin(), CLKIT_TOOL);
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });

    // Some systems drop what a terminal holds when its last writer closes it.
    const int writer = open(err.c_str(), O_WRONLY | O_NOCTTY);
    const pid_t child = fork();
    if (child == 0) {
        // A shell or nohup may have started the tests with these ignored.
        for (const int signal : {SIGINT, SIGHUP}) {
            std::signal(signal, SIG_DFL);
        }
        set_limits();
        if (dup2(open(out.c_str(), O_WRONLY), STDOUT_FILENO) >= 0 && dup2(writer, STDERR_FILENO) >= 0 &&
            chdir(path().c_str()) == 0) {
            execv(argv[0], argv.data());
        }
        _exit(127);
    }
    REQUIRE(child > 0);
    Outcome outcome;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (signal_to_send) {
            if (const int signal = signal_to_send(); signal != 0) {
                kill(child, signal);
                signal_to_send = {};
            }
            // A remote device's server may be waiting for this core.
            std::this_thread::sleep_for(std::chrono::microseconds{100});
            continue;
        }
        outcome.peak_kib = std::max(outcome.peak_kib, peak_kib_of(child));
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome.out = text_of(out);
    if (terminal >= 0) {
        drain(terminal, outcome.err);
        close(terminal);
    } else {
        outcome.err = text_of(err);
    }
    close(writer);
    return outcome;
}

void Workspace::succeeds(const std::vector<std::string>& arguments) const {
    const Outcome outcome = run(arguments);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
}

void Workspace::fails(int status, const std::vector<std::string>& arguments,
                      std::initializer_list<std::string_view> parts) const {
    const Outcome outcome = run(arguments);
    CHECK_MESSAGE(outcome.status == status, outcome.err);
    check_mentions(outcome.err, parts);
}

void Workspace::write_png(const std::string& name, std::size_t width, const Codes& codes) const {
    const fs::path file = write(name, "");
    const clkit::detail::ImageSize size{width, codes.size() / 4 / width};
    auto image = clkit::detail::HostImage::allocate(size, clkit::detail::format_for_file(file, size, {}));
    std::ranges::copy(codes, image.samples<std::uint8_t>().begin());
    clkit::detail::drop_unneeded_channels(image, {.alpha = true, .color = false});
    clkit::detail::encode_file(image, file, {});
}

Codes Workspace::read_codes(const std::string& name) const {
    const auto image = clkit::detail::decode_file(path() / name, {UINT32_MAX, UINT32_MAX});
    REQUIRE(image.format.type == clkit::detail::SampleType::uint8);
    Codes codes;
    for (const std::uint8_t sample : image.samples<std::uint8_t>()) {
        codes.push_back(sample);
        if (!image.format.has_alpha() && codes.size() % 4 == 3) {
            codes.push_back(255);
        }
    }
    return codes;
}

std::string Workspace::contents(const std::string& name) const {
    return text_of(path() / name);
}

}  // namespace test

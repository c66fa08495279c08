#include "common/interruption.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace clkit::tool {
namespace {

// A handler sets the signal before it reads the count, and a guard does the reverse, so one sees the other.
std::atomic<int> received_signal = 0;
std::atomic<int> open_saves = 0;
static_assert(std::atomic<int>::is_always_lock_free);

[[noreturn]] void end_by(int signal) {
    std::signal(signal, SIG_DFL);
#ifndef _WIN32
    sigset_t blocked_in_handler;
    sigemptyset(&blocked_in_handler);
    sigaddset(&blocked_in_handler, signal);
    pthread_sigmask(SIG_UNBLOCK, &blocked_in_handler, nullptr);
#endif
    std::raise(signal);
    // A container's first process outlives its own signals. Shells report a signal like this.
    constexpr int signal_status = 128;
    std::_Exit(signal_status + signal);
}

void on_signal(int signal) {
    std::signal(signal, on_signal);  // Some systems forget a handler once it has run.
    received_signal = signal;
    if (open_saves == 0) {
        end_by(signal);
    }
}

void close_save() {
    if (--open_saves == 0 && received_signal != 0) {
        end_by(received_signal);
    }
}

}  // namespace

void guard_saves_from_signals() {
    const auto handle = [](int signal) {
        if (std::signal(signal, on_signal) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    };
    handle(SIGINT);
    handle(SIGTERM);
#ifdef SIGHUP
    handle(SIGHUP);
#endif
}

SaveGuard::SaveGuard() {
    ++open_saves;
    if (received_signal != 0) {
        close_save();
        for (;;) {
            std::this_thread::sleep_for(std::chrono::seconds{1});
        }
    }
}

SaveGuard::~SaveGuard() {
    close_save();
}

}  // namespace clkit::tool

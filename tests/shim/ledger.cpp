#include "shim/ledger.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace test::shim {
namespace {

struct Handle {
    int references = 0;
    std::size_t bytes = 0;
    bool has_failed = false;
};

struct ArmedFault {
    Fault::Kind kind;
    std::int64_t countdown;
    std::string_view function;

    bool strikes(std::string_view name) {
        if (countdown-- == 0) {
            function = name;
            return true;
        }
        return kind == Fault::Kind::all_later_calls && !function.empty();
    }
};

struct State {
    std::mutex mutex;
    Usage usage;
    std::unordered_map<const void*, Handle> handles;
    std::optional<ArmedFault> fault;
    std::map<MemoryLimit::Kind, std::size_t> most_bytes;
    Pretence::Kind pretence = Pretence::Kind::none;
    LaunchWatch::Function watch;
};

/// Never destroyed, because static objects release their handles after main().
State& shared_state() {
    static auto* const state = new State;
    return *state;
}

template <class Action>
auto locked(const Action& action) {
    const std::lock_guard lock{shared_state().mutex};
    return action(shared_state());
}

}  // namespace

Usage usage() {
    return locked([](State& state) { return state.usage; });
}

void reset_peak() {
    locked([](State& state) { state.usage.peak_bytes = state.usage.bytes; });
}

Fault::Fault(Kind kind, std::int64_t index) {
    locked([&](State& state) { state.fault = ArmedFault{kind, index, {}}; });
}

Fault::~Fault() {
    locked([](State& state) { state.fault.reset(); });
}

std::string_view Fault::function() const {
    return locked([](State& state) { return state.fault->function; });
}

MemoryLimit::MemoryLimit(Kind kind, std::size_t bytes) {
    locked([&](State& state) { state.most_bytes[kind] = state.usage.bytes + bytes; });
}

MemoryLimit::~MemoryLimit() {
    locked([](State& state) { state.most_bytes.clear(); });
}

bool ledger::exceeds_limit(MemoryLimit::Kind kind, std::size_t more_bytes) {
    return locked([&](State& state) {
        return state.most_bytes.contains(kind) && state.usage.bytes + more_bytes > state.most_bytes[kind];
    });
}

Pretence::Pretence(Kind kind) {
    locked([&](State& state) { state.pretence = kind; });
}

Pretence::~Pretence() {
    locked([](State& state) { state.pretence = Kind::none; });
}

LaunchWatch::LaunchWatch(Function function) {
    locked([&](State& state) { state.watch = std::move(function); });
}

LaunchWatch::~LaunchWatch() {
    locked([](State& state) { state.watch = nullptr; });
}

bool ledger::show_launch(const Launch& launch) {
    const LaunchWatch::Function watch = locked([](State& state) { return state.watch; });
    return !watch || watch(launch);
}

bool ledger::call_fails(std::string_view function) {
    return locked([&](State& state) {
        state.usage.builds += function == "clBuildProgram" ? 1 : 0;
        state.usage.launches += function == "clEnqueueNDRangeKernel" ? 1 : 0;
        state.usage.copies += function.starts_with("clEnqueueCopy") ? 1 : 0;
        return state.fault && state.fault->kind != Fault::Kind::one_command && state.fault->strikes(function);
    });
}

bool ledger::command_fails(std::string_view function) {
    return locked([&](State& state) {
        return state.fault && state.fault->kind == Fault::Kind::one_command && state.fault->strikes(function);
    });
}

void ledger::add_reference(const void* handle) {
    locked([&](State& state) {
        ++state.usage.references;
        ++state.handles[handle].references;
    });
}

void ledger::remove_reference(const void* handle) {
    locked([&](State& state) {
        --state.usage.references;
        if (Handle& known = state.handles[handle]; --known.references <= 0) {
            state.usage.bytes -= known.bytes;
            state.handles.erase(handle);
        }
    });
}

void ledger::set_bytes(cl_mem buffer, std::size_t bytes) {
    locked([&](State& state) {
        state.handles[buffer].bytes = bytes;
        state.usage.bytes += bytes;
        state.usage.peak_bytes = std::max(state.usage.peak_bytes, state.usage.bytes);
    });
}

void ledger::set_failed(cl_event event) {
    locked([&](State& state) { state.handles[event].has_failed = true; });
}

bool ledger::has_failed(cl_event event) {
    return locked([&](State& state) {
        const auto found = state.handles.find(event);
        return found != state.handles.end() && found->second.has_failed;
    });
}

Pretence::Kind ledger::pretence() {
    return locked([](State& state) { return state.pretence; });
}

}  // namespace test::shim

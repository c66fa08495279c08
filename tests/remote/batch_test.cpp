// `clkit filter --device all` with devices that come and go.
#include "remote/server.hpp"
#include "tool/flipped_batch.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

namespace {

using test::FlippedBatch;
using test::Outcome;

constexpr std::size_t long_batch = 400;

/// Signals the server once an early file is done.
Outcome run_and_signal_server(const FlippedBatch& batch, int signal) {
    bool is_sent = false;
    Outcome outcome = batch.run_on_all([&] {
        if (!is_sent && batch.is_flipped(long_batch / 8)) {
            test::signal_server(signal);
            is_sent = true;
        }
        return 0;
    });
    CHECK(is_sent);
    return outcome;
}

TEST_CASE("the files of a server that is killed go to the other device") {
    const FlippedBatch batch{long_batch};
    const Outcome outcome = run_and_signal_server(batch, SIGKILL);
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
    // If the server dies while its device is being opened, the driver hangs and reports nothing.
    const bool has_worked = outcome.err.find("\n0 of 400 files on device 1") == std::string::npos;
    test::check_mentions(outcome.err, {has_worked ? "Giving up on device 1 (" : "device 1 (", ", remote)"});
    CHECK(batch.count_flipped() == long_batch);
}

TEST_CASE("when one of two servers is killed the batch does not wait for the other") {
    const FlippedBatch batch{long_batch};
    const Outcome outcome = run_and_signal_server(batch, SIGKILL);
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(batch.count_flipped() == long_batch);
}

TEST_CASE("the files of a server that hangs go to the other device") {
    const FlippedBatch batch{long_batch};
    const Outcome outcome = run_and_signal_server(batch, SIGSTOP);
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(batch.count_flipped() == long_batch);
}

TEST_CASE("when the only server is killed each file is either done or named") {
    FlippedBatch batch{long_batch};
    batch.here.set_limits = [] { setenv("POCL_DEVICES", "remote", 1); };
    const Outcome outcome = run_and_signal_server(batch, SIGKILL);
    CHECK(outcome.status == 1);
    for (std::size_t file = 0; file < long_batch; ++file) {
        const std::string complaint = fmt::format("Cannot filter '{}.png'", file);
        CHECK(batch.is_flipped(file) == (outcome.err.find(complaint) == std::string::npos));
    }
    test::check_mentions(
        outcome.err, {"no device is left",
                      fmt::format("{} of {} files failed", long_batch - batch.count_flipped(), long_batch)});
}

TEST_CASE("a server that does not answer at the start is named as a cause") {
    FlippedBatch batch{1};
    // Nothing listens there in this network namespace.
    batch.here.set_limits = [] { setenv("POCL_REMOTE0_PARAMETERS", "127.0.0.1:12000/0", 1); };
    const Outcome outcome = batch.run_on_all();
    CHECK(outcome.status == 1);
    test::check_mentions(outcome.err, {"POCL_REMOTEn_PARAMETERS", "a server that answers"});
    CHECK(batch.count_flipped() == 0);
}

TEST_CASE("a CPU that two drivers offer is used once") {
    FlippedBatch batch{2};
    batch.here.set_limits = [] {
        unsetenv("POCL_DEVICES");
        setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors", 1);
        setenv("RUSTICL_ENABLE", "llvmpipe", 1);
    };
    test::check_mentions(batch.here.run({"devices"}).out, {"llvmpipe", "Portable Computing Language"});
    const Outcome outcome = batch.run_on_all();
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
    CHECK((outcome.err.find("llvmpipe") == std::string::npos) !=
          (outcome.err.find("pthread") == std::string::npos));
    CHECK(batch.count_flipped() == 2);
}

}  // namespace

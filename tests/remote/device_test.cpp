// The library on a remote device, and when its server dies.
#include <clkit/core/kernel.hpp>

#include "remote/server.hpp"
#include "support/support.hpp"

#include <chrono>
#include <csignal>
#include <functional>
#include <future>

namespace {

using clkit::Buffer;
using clkit::Context;
using clkit::Program;
using clkit::Range;

constexpr const char* remote_source = R"(
#define WIDE (2 * 3)
kernel __attribute__((work_group_size_hint(1, 1, 1), reqd_work_group_size(WIDE, 2, 1)))
void shape(global int* sizes) {
    if (get_global_id(0) + get_global_id(1) == 0) {
        sizes[0] = get_local_size(0);
        sizes[1] = get_local_size(1);
    }
}
kernel void spin(volatile global int* flag) { while (*flag == 0) {} }
)";

Context remote_context(const clkit::ContextOptions& options = {.cache_bytes = 0}) {
    return Context{clkit::find_device("remote"), options};
}

/// Starts the calls, kills the server while they wait, and checks that each says so.
void check_all_notice_the_loss(const std::vector<std::function<void()>>& calls) {
    std::vector<std::future<void>> waiting;
    waiting.reserve(calls.size());
    for (const std::function<void()>& call : calls) {
        waiting.push_back(std::async(std::launch::async, call));
    }
    CHECK(waiting.back().wait_for(std::chrono::milliseconds{500}) == std::future_status::timeout);
    test::signal_server(SIGKILL);
    for (std::future<void>& call : waiting) {
        try {
            call.get();
            FAIL_CHECK("nothing was thrown");
        } catch (const clkit::Error& error) {
            CHECK(error.code() == CL_DEVICE_NOT_AVAILABLE);
            test::check_mentions(error.what(), {"a server has ended"});
        }
    }
}

TEST_CASE("a remote device is chosen only on request") {
    const std::vector<clkit::Device> all = clkit::devices();
    REQUIRE(all.size() == 2);
    CHECK_FALSE(all[0].is_remote());
    CHECK(all[1].is_remote());
    CHECK(clkit::find_device("") == all[0]);
    CHECK(clkit::find_device("remote") == all[1]);
}

TEST_CASE("a required group size holds from the source and the cache and a binary") {
    const test::TemporaryFolder cache;
    const Context context = remote_context({.cache_folder = cache.path()});
    const Program built{context, remote_source};
    CHECK_FALSE(std::filesystem::is_empty(cache.path()));
    for (const Program& program :
         {built, Program{context, remote_source}, Program::from_binary(context, built.binary())}) {
        const Buffer sizes{context, std::vector{0, 0, 0}};
        program.kernel("shape")(Range::groups(2, 3), sizes.slice(1, 2));
        CHECK(sizes.read() == std::vector{0, 6, 2});
        test::check_refused([&] { program.kernel("shape")(Range{12, 2}.local(4, 2), sizes); }, {"6x2x1"});
    }
}

TEST_CASE("a server that dies ends every wait and leaves the local device working") {
    const Context context = remote_context();
    const Buffer flag{context, std::vector{0}};
    std::vector<int> lent(64);
    const Buffer wrapped = Buffer<int>::wrap(context, lent);
    const clkit::Kernel spin = Program{context, remote_source}.kernel("spin");
    wrapped.write(std::vector<int>(lent.size(), 1));
    const clkit::Event endless = spin(Range{1}, flag);
    check_all_notice_the_loss(
        {[&] { endless.wait(); }, [&] { static_cast<void>(flag.read()); }, [&] { context.finish(); }});

    test::check_refused<clkit::Error>([&] { spin(Range{1}, flag); }, {"CL_DEVICE_NOT_AVAILABLE"});
    test::check_refused<clkit::Error>([&] { return endless.done(); }, {"CL_DEVICE_NOT_AVAILABLE"});
    test::check_refused<clkit::Error>(
        [&] {
            return Program{context, remote_source};
        },
        {"CL_DEVICE_NOT_AVAILABLE"});
    CHECK(clkit::devices() == std::vector{test::context().device()});
    CHECK(Buffer{test::context(), std::vector{1, 2}}.read() == std::vector{1, 2});
}

TEST_CASE("a server that dies ends a build and a long write") {
    const Context context = remote_context();
    // More than the sockets hold, so that the driver is still sending when they close.
    const std::vector<int> numbers(std::size_t{16} << 20);
    const Buffer buffer{context, numbers};
    buffer.write(numbers);
    test::signal_server(SIGSTOP);
    check_all_notice_the_loss({[&] { buffer.write(numbers); }, [&] { Program{context, remote_source}; }});
}

}  // namespace

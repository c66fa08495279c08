// The child of a process that has used OpenCL.
#include <clkit/clkit.hpp>

#include "support/gate.hpp"
#include "support/support.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <optional>

namespace {

/// One of each kind of object, with work that has not run.
struct Inheritance {
    clkit::Context context{test::context().device()};
    clkit::Program program{context, "kernel void one(global int* x) { x[get_global_id(0)] = 1; }"};
    clkit::Kernel kernel = program.kernel("one");
    clkit::Buffer<int> buffer{context, std::vector{0, 0}};
    std::vector<int> host{0, 0};
    clkit::Buffer<int> wrapped = clkit::Buffer<int>::wrap(context, host);
    clkit::Mapping<int> mapping = clkit::pinned<int>(context, 2);
    clkit::ConstantBuffer<int> constant{context};
    clkit::Dispatch dispatch{kernel, clkit::Range{2}, buffer};
    clkit::Event event;
    clkit::Transfer transfer;
};

/// The child's exit status, or -1 if it crashed or hung.
int status_of_child(const std::function<int()>& child) {
    constexpr unsigned seconds_until_hung = 20;
    const pid_t id = fork();
    if (id == 0) {
        alarm(seconds_until_hung);
        _exit(child());
    }
    int status = 0;
    REQUIRE(waitpid(id, &status, 0) == id);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool blames_fork(const std::function<void()>& use) {
    try {
        use();
    } catch (const clkit::Error& error) {
        return std::string_view{error.what()}.find("after fork()") != std::string_view::npos;
    }
    return false;
}

}  // namespace

TEST_CASE("after fork, every use throws, destructors return, and the parent goes on") {
    std::optional<Inheritance> all{std::in_place};
    const clkit::Context& context = all->context;
    const std::vector<std::function<void()>> uses{
        [&] { context.finish(); },
        [&] { context.flush(); },
        [&] { static_cast<void>(context.mark()); },
        [&] { context.wait_for(all->event); },
        [&] { context.release_scratch(); },
        [&] { static_cast<void>(context.with_new_queue()); },
        [&] { static_cast<void>(clkit::Context::from_handle(context.queue_handle())); },
        [&] { static_cast<void>(clkit::Context{context.device()}); },
        [] { static_cast<void>(clkit::Context{}); },
        [&] { static_cast<void>(clkit::Buffer<int>(context, 2)); },
        [&] { static_cast<void>(clkit::Program(context, "kernel void none(int x) {}")); },
        [&] { static_cast<void>(all->program.kernel("one")); },
        [&] { static_cast<void>(all->program.binary()); },
        [&] { all->kernel(clkit::Range{2}, all->buffer); },
        [&] { all->dispatch(); },
        [&] { clkit::fill(all->buffer, 3); },
        [&] { static_cast<void>(all->buffer.read()); },
        [&] { static_cast<void>(all->buffer.map()); },
        [&] { static_cast<void>(all->constant.map()); },
        [&] { all->event.wait(); },
        [&] { static_cast<void>(all->event.done()); },
    };
    {
        const test::Gate gate{context};
        all->event = all->kernel(clkit::Range{2}, all->wrapped);
        all->dispatch();
        all->transfer = all->buffer.read_async(all->mapping);
        // The status is the number of the first use that did not throw, counting from 1.
        CHECK(status_of_child([&] {
                  const auto missed = std::ranges::find_if_not(uses, blames_fork);
                  all.reset();
                  return missed == uses.end() ? 0 : static_cast<int>(missed - uses.begin()) + 1;
              }) == 0);
    }
    CHECK(all->wrapped.read() == std::vector{1, 1});
    CHECK(all->buffer.read() == std::vector{1, 1});
}

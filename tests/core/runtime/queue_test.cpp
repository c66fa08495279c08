// Several queues, transfers and profiling.
#include <clkit/clkit.hpp>

#include "core/format/trace_file.hpp"
#include "core/runtime/context_state.hpp"

#include "support/gate.hpp"
#include "support/support.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <random>

using clkit::Buffer;
using clkit::Context;
using clkit::Range;
using test::check_refused;
using test::context;

namespace {

constexpr const char* queue_source = R"(
    kernel void add(global int* x, int n) { x[get_global_id(0)] += n; }
    kernel void multiply(global int* x, int n) { x[get_global_id(0)] *= n; })";

std::vector<std::uint32_t> random_words(std::size_t count, unsigned seed) {
    std::vector<std::uint32_t> words(count);
    std::ranges::generate(words, std::mt19937{seed});
    return words;
}

}  // namespace

TEST_CASE("events order work across queues") {
    const Context first{context().device()};
    const Context second = first.with_new_queue();
    const clkit::Program program{first, queue_source};
    const Buffer x{first, std::vector{1}};
    clkit::Event multiplied;
    {
        const test::Gate gate{first};
        second.wait_for(program.kernel("add")(Range{1}, x, 2));
        multiplied = program.kernel("multiply").on(second)(Range{1}, x.on(second), 10);
        CHECK_FALSE(multiplied.done());
    }
    first.wait_for(multiplied);
    CHECK(x.read() == std::vector{30});

    // Another OpenCL context stands for another device.
    const clkit::Event added = program.kernel("add")(Range{1}, x, 1);
    context().wait_for(added);
    CHECK(added.done());
}

TEST_CASE("memory of another queue is refused until it is moved") {
    const Context second = context().with_new_queue();
    const Buffer x{context(), std::vector{1}};
    const clkit::Kernel add = clkit::Program{context(), queue_source}.kernel("add");
    check_refused([&] { add.on(second)(Range{1}, x, 1); }, {"int* x", "another queue", "on()"});
    check_refused([&] { clkit::copy(x, Buffer<int>{second, 1}); }, {"'source'", "another queue"});
    check_refused([&] { return x.on(test::contexts().back()); }, {"another OpenCL context"});
}

TEST_CASE("algorithms and filters run on their arguments' queue, with its own scratch memory") {
    const Context first{context().device()};
    const Context second = first.with_new_queue();
    std::vector<std::uint32_t> a = random_words(300'000, 1);
    std::vector<std::uint32_t> b = random_words(300'000, 2);
    const Buffer keys_a{first, a};
    const Buffer keys_b{first, b};
    clkit::ImageBuffer image{first, 5, 5};
    clkit::fill(image.pixels(), {1, 1, 1, 1});
    second.wait_for(first.mark());

    clkit::sort(keys_b.on(second));
    clkit::ImageBuffer on_second = image.on(second);
    clkit::gaussian_blur(on_second, on_second, 1, clkit::Border::zero);
    CHECK(first.scratch_bytes() == 0);
    CHECK(second.scratch_bytes() > 0);
    clkit::sort(keys_a);
    first.wait_for(second.mark());

    std::ranges::sort(a);
    std::ranges::sort(b);
    CHECK(keys_a.read() == a);
    CHECK(keys_b.read() == b);
    CHECK(image.read()[0].a == doctest::Approx(0.4893).epsilon(0.001));
}

TEST_CASE("large transfers are exact from pageable, pinned and staged memory") {
    const std::vector<std::uint32_t> input = random_words((40 << 20) / sizeof(std::uint32_t) + 3, 3);
    const auto device = Buffer<std::uint32_t>{context(), input.size() + 1}.slice(1, input.size());
    device.write(input);
    CHECK(device.read() == input);

    const clkit::Mapping<std::uint32_t> pinned = clkit::pinned<std::uint32_t>(context(), input.size());
    device.read(pinned);
    CHECK(std::ranges::equal(pinned, input));
    clkit::detail::ContextState& state = clkit::detail::state_of(context());
    CHECK(state.pinned->contains(&pinned[input.size() - 1]));
    CHECK_FALSE(state.pinned->contains(input.data()));

    // A device that shares the host's memory never stages by itself.
    clkit::fill(device, 0);
    std::vector<std::uint32_t> output(input.size());
    state.staging.write(region_of(device), std::as_bytes(std::span{input}).data());
    state.staging.read(region_of(device), std::as_writable_bytes(std::span{output}).data());
    CHECK(output == input);
}

TEST_CASE("a device that shares the host's memory works in it without a copy") {
    if (!context().device().features().unified_memory) {
        return test::skip("the device has memory of its own");
    }
    alignas(4096) std::array<int, 1024> memory{};
    const auto buffer = Buffer<int>::wrap(context(), memory);
    CHECK(buffer.map().data() == memory.data());
}

TEST_CASE("the profile sums up each kernel") {
    const Context profiled{{.profile = true}};
    const clkit::Program program{profiled, queue_source};
    const Buffer x{profiled, std::vector<int>(1000)};
    const clkit::Kernel add = program.kernel("add");
    std::vector<clkit::Event> additions;
    std::generate_n(std::back_inserter(additions), 1500, [&] { return add(Range{x.size()}, x, 1); });
    program.kernel("multiply")(Range{x.size()}, x, 2);

    std::vector<clkit::KernelProfile> profile = profiled.take_profile();
    REQUIRE(profile.size() == 2);
    CHECK(profile[0].total >= profile[1].total);
    std::ranges::sort(profile, {}, &clkit::KernelProfile::name);
    std::vector<std::chrono::nanoseconds> times(additions.size());
    std::ranges::transform(additions, times.begin(), &clkit::Event::duration);
    CHECK(profile[0].launches == 1500);
    CHECK(profile[0].total == std::reduce(times.begin(), times.end()));
    CHECK(profile[0].shortest == std::ranges::min(times));
    CHECK(profile[0].longest == std::ranges::max(times));
    CHECK(profile[1].name == "multiply");
    CHECK(profiled.take_profile().empty());
    check_refused<clkit::Error>([] { return context().take_profile(); }, {".profile = true"});
}

TEST_CASE("any name is valid JSON in a trace") {
    const test::TemporaryFolder folder;
    const std::string path = (folder.path() / "trace.json").string();
    clkit::detail::TraceFile trace{path};
    trace.add_track("größe_😀 a\"b\\c\n");
    trace.add_track("\xFF \xC3");
    const auto events = nlohmann::json::parse(std::ifstream{path}).at("traceEvents");
    REQUIRE(events.size() == 3);
    CHECK(events[1]["args"]["name"].get<std::string>() == "größe_😀 a\"b\\c\n");
    CHECK(events[2]["args"]["name"].get<std::string>() == "\uFFFD \uFFFD");
}

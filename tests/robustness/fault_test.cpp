// Failing each call to the driver in turn.
#include <clkit/clkit.hpp>

#include "algorithm/sort/sort_check.hpp"
#include "core/support/read_file.hpp"
#include "shim/shim.hpp"
#include "support/images.hpp"

#include <cstdlib>
#include <functional>
#include <set>

namespace {

using clkit::Buffer;
using clkit::Context;
using clkit::Range;
using test::shim::Fault;
using test::shim::Pretence;
using Ints = std::vector<int>;

constexpr std::string_view kernels = R"(
    kernel void add(global int* x, int amount) { x[get_global_id(0)] += amount; })";

struct Sweep {
    /// Checks its own result, so a failure that goes unreported is found too.
    std::function<void()> work;
    /// The functions whose failure the work may survive.
    std::set<std::string_view> dispensable = {};
    /// Runs after each failure. It is the work itself, unless that is slow.
    std::function<void()> check_usable = work;
};

/// With nothing held that only waits to be used again.
std::int64_t references_at_rest(const Context& context) {
    try {
        context.finish();
    } catch (const clkit::Error&) {
        // A destructor failed too, while the first error was on its way.
    }
    // A failed allocation empties the pools of other contexts too.
    for (const Context& other : test::contexts()) {
        other.release_scratch();
    }
    context.release_scratch();
    static_cast<void>(context.queue_handle());
    context.finish();
    return test::shim::usage().references;
}

/// Returns false if the work ended before the fault could strike.
bool run_with_fault(const Context& context, const Sweep& sweep, Fault::Kind kind, std::int64_t index) {
    const Fault fault{kind, index};
    try {
        sweep.work();
        context.finish();
        // An allocation is tried again once the pools have given way.
        const bool is_allocation =
            fault.function() == "clCreateBuffer" || fault.function() == "clCreateImage";
        CHECK_MESSAGE(
            (fault.function().empty() || is_allocation || sweep.dispensable.contains(fault.function())),
            "nothing reported the failure of " << fault.function());
    } catch (const clkit::Error& error) {
        INFO(fault.function(), ": ", std::string_view{error.what()});
        if (error.code() == CL_DEVICE_NOT_FOUND && sweep.dispensable.contains(fault.function()) &&
            std::getenv("CLKIT_DEVICE") != nullptr) {
            return true;  // CLKIT_DEVICE names a device of the platform that was passed over.
        }
        CHECK(error.code() == Fault::status);
        CHECK(dynamic_cast<const clkit::ArgumentError*>(&error) == nullptr);
        test::check_mentions(error.what(), {"CL_OUT_OF_HOST_MEMORY"});
    }
    return !fault.function().empty();
}

void fail_in_turn(const Context& context, const Sweep& sweep,
                  std::initializer_list<Fault::Kind> kinds = {Fault::Kind::one_call,
                                                              Fault::Kind::all_later_calls}) {
    sweep.work();
    if (context.device().is_remote()) {
        return test::skip("a remote device is polled, so the calls that could fail have no fixed order");
    }
    const std::int64_t references = references_at_rest(context);
    for (const Fault::Kind kind : kinds) {
        std::int64_t index = 0;
        for (bool struck = true; struck; ++index) {
            INFO("fault of kind ", static_cast<int>(kind), " at ", index);
            struck = run_with_fault(context, sweep, kind, index);
            REQUIRE(references_at_rest(context) <= references);
            sweep.check_usable();
            REQUIRE(references_at_rest(context) == references);
        }
        CHECK(index > 1);
    }
}

/// Its driver reports a failed command only through that command's event.
Context plain_context() {
    const Pretence plain{Pretence::Kind::plain_device};
    return Context{};
}

void check_launch(const clkit::Kernel& add) {
    const Buffer x{add.context(), Ints{1, 2}};
    add(Range{2}, x, 10);
    CHECK(x.read() == Ints{11, 12});
}

void sort_pairs(const Context& context) {
    test::check_sort<std::uint32_t, std::uint32_t>(context, test::several_tiles(context), test::Pattern::few);
}

/// Loads, blurs and saves over an existing file.
class FilePipeline {
public:
    explicit FilePipeline(const Context& context) : context_{context} {
        clkit::save_image(test::Image::random(19, 13).upload(context), input_);
        clkit::save_image(clkit::gaussian_blur(clkit::load_image(context, input_), 2), output_);
        expected_ = contents();
    }

    void run() const {
        folder_.write(output_.filename(), "old");
        try {
            clkit::save_image(clkit::gaussian_blur(clkit::load_image(context_, input_), 2), output_);
        } catch (const clkit::Error&) {
            CHECK(contents() == "old");
            CHECK(std::distance(std::filesystem::directory_iterator{folder_.path()}, {}) == 2);
            throw;
        }
        CHECK(contents() == expected_);
    }

private:
    [[nodiscard]] std::string contents() const { return clkit::detail::read_file(output_, SIZE_MAX); }

    Context context_;
    test::TemporaryFolder folder_;
    std::filesystem::path input_ = folder_.path() / "in.png";
    std::filesystem::path output_ = folder_.path() / "out.png";
    std::string expected_;
};

}  // namespace

TEST_SUITE_BEGIN("faults");

TEST_CASE("any call may fail while a device is opened") {
    cl_uint platforms = 0;
    REQUIRE(clGetPlatformIDs(0, nullptr, &platforms) == CL_SUCCESS);
    // A platform that fails is passed over if another has a device, whether or not it has one itself. The
    // wait at a context's end has nobody to tell.
    const std::set<std::string_view> dispensable{"clFinish", "clEnqueueMarkerWithWaitList", "clWaitForEvents",
                                                 platforms > 1 ? "clGetDeviceIDs" : ""};
    const auto open = [] { CHECK(!Context{}.with_new_queue().device().name().empty()); };
    fail_in_turn(test::context(), {open, dispensable, [] { CHECK(!clkit::devices().empty()); }},
                 {Fault::Kind::one_call});
}

TEST_CASE("any call may fail during a build") {
    const Context context{test::context().device(), {.cache_bytes = 0}};
    const clkit::Kernel add = clkit::Program{context, kernels}.kernel("add");
    // The typedef makes the library build and run a probe.
    const auto build = [&] {
        const clkit::Program program{context, "typedef int Id; kernel void clear(global Id* x) { *x = 0; }"};
        const Buffer<float> floats{context, 1};
        test::check_refused([&, clear = program.kernel("clear")] { clear(Range{1}, floats); }, {"float"});
    };
    fail_in_turn(context, {build, {}, [&] { check_launch(add); }}, {Fault::Kind::one_call});
}

TEST_CASE("any call may fail while a program is taken from the disk cache, and the source is then built") {
    const test::TemporaryFolder folder;
    const Context context{test::context().device(), {.cache_folder = folder.path()}};
    const clkit::Kernel add = clkit::Program{context, kernels}.kernel("add");
    fail_in_turn(context,
                 {[&] {
                      check_launch(clkit::Program{context, kernels}.kernel("add"));
                  },
                  {"clCreateProgramWithBinary", "clBuildProgram", "clGetProgramBuildInfo"},
                  [&] { check_launch(add); }},
                 {Fault::Kind::one_call});
}

TEST_CASE("any call may fail around a launch") {
    for (const bool timing : {false, true}) {
        const Context context{test::context().device(), {.timing = timing}};
        const Context other = context.with_new_queue();
        const clkit::Kernel add = clkit::Program{context, kernels}.kernel("add");
        const std::size_t aligned = context.device().limits().slice_alignment_bytes / sizeof(int);
        const auto launch = [&] {
            const Buffer x{context, Ints(aligned + 1, 1)};
            add(Range{1}, x.slice(1, 1), 2).wait();
            clkit::Dispatch{add, Range{1}, x.slice(aligned, 1), 4}();
            x.map()[0] = 7;
            const clkit::Event marker = context.mark();
            marker.wait();
            other.wait_for(marker);
            const Ints result = x.clone().read();
            CHECK(Ints{result[0], result[1], result[2], result[aligned]} == Ints{7, 3, 1, 5});
        };
        fail_in_turn(context, {launch});
    }
}

TEST_CASE("any call may fail around textures, constants and the caller's own memory") {
    const Context& context = test::context();
    if (!context.device().features().images) {
        return test::skip("the device has no images");
    }
    const clkit::Kernel scale = clkit::Program{context, R"(
        kernel void scale(read_only image2d_t from, sampler_t sampler, constant float* by, write_only image2d_t to) {
            write_imagef(to, (int2)0, *by * read_imagef(from, sampler, (float2)0.5f));
        })"}
                                    .kernel("scale");
    const clkit::ConstantBuffer<float> factor{context};
    const auto work = [&] {
        const clkit::Texture texture{context, clkit::TextureFormat::rgba32f, 1, 1};
        texture.write(std::array{1.0F, 2.0F, 3.0F, 4.0F});
        *factor.map() = 2;
        std::array<clkit::Pixel, 1> pixel{};
        {
            clkit::ImageBuffer image{Buffer<clkit::Pixel>::wrap(context, pixel), 1, 1};
            scale(Range{1}, texture, clkit::Sampler{context, {.normalized = true}}, factor, image);
        }
        context.finish();
        CHECK(pixel[0] == clkit::Pixel{2, 4, 6, 8});
    };
    // A constant buffer that cannot ask whether its last update has ended waits for it.
    fail_in_turn(context, {work, {"clGetEventInfo"}});
}

TEST_CASE("any call may fail during a staged transfer") {
    const Context context = plain_context();
    const auto input =
        test::random_elements<std::uint64_t>((std::size_t{16} << 20) / sizeof(std::uint64_t), 1);
    const Buffer x{context, input};
    std::vector<std::uint64_t> output(input.size());
    const auto read = [&] {
        output.front() = output.back() = 0;
        x.read(output);
        CHECK(test::same_bits(output, input));
    };
    fail_in_turn(context, {read}, {Fault::Kind::one_call});
}

TEST_CASE("any call may fail during a sort") {
    fail_in_turn(test::context(), {[] { sort_pairs(test::context()); }});
}

TEST_CASE("any call may fail during a load, a filter and a save, and the old file stays") {
    const FilePipeline pipeline{test::context()};
    fail_in_turn(test::context(), {[&] { pipeline.run(); }});
}

TEST_CASE("a kernel that fails after it was enqueued surfaces at the next wait, once") {
    const Context context = plain_context();
    const clkit::Kernel add = clkit::Program{context, kernels}.kernel("add");
    const Buffer x{context, Ints{0}};
    const std::vector<std::function<void()>> waits{
        [&] { context.finish(); },
        [&] { context.mark().wait(); },
        [&] { add(Range{1}, x, 1).wait(); },
        [&] { static_cast<void>(x.read()); },
        [&] { x.write(Ints{0}); },
        [&] { static_cast<void>(x.map()); },
        [&] {
            for (const clkit::Event event = context.mark(); !event.done();) {
            }
        },
        // A destructor cannot report it, and must not lose it.
        [&] {
            int value = 0;
            static_cast<void>(x.read_async(std::span{&value, 1}));
            context.finish();
        },
        // Nor must it be lost among many later launches.
        [&] {
            for (int launch = 0; launch < 1000; ++launch) {
                add(Range{1}, x, 1);
            }
            context.finish();
        },
    };
    for (std::size_t index = 0; index < waits.size(); ++index) {
        CAPTURE(index);
        const Fault fault{Fault::Kind::one_command, 0};
        add(Range{1}, x, 1);
        test::check_refused<clkit::Error>(waits[index], {"kernel 'add'", "CL_OUT_OF_HOST_MEMORY"});
        check_launch(add);
    }
}

TEST_CASE("a failure surfaces though the event of an earlier command lags") {
    const Context context = plain_context();
    const clkit::Kernel add = clkit::Program{context, kernels}.kernel("add");
    const Buffer x{context, Ints{0}};
    // On rusticl, some rounds have such an event: the more, the busier the machine.
    for (int round = 0; round < 500; ++round) {
        const Fault fault{Fault::Kind::one_command, 1};
        add(Range{1}, x, 1);
        add(Range{1}, x, 1);
        test::check_refused<clkit::Error>([&] { context.mark().wait(); }, {"kernel 'add'"});
        REQUIRE_NOTHROW(context.finish());
    }
}

TEST_CASE("any command may fail after it was enqueued") {
    const Context context = plain_context();
    const FilePipeline pipeline{context};
    const auto work = [&] {
        const clkit::ConstantBuffer<int> constant{context};
        *constant.map() = 1;
        sort_pairs(context);
        pipeline.run();
    };
    fail_in_turn(context, {work}, {Fault::Kind::one_command});
}

TEST_SUITE_END();

// A first call builds only the programs that it launches, and later calls build none.
#include <clkit/clkit.hpp>

#include "core/builtin/pending_kernel.hpp"

#include "shim/shim.hpp"
#include "support/images.hpp"
#include "support/random_elements.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <functional>

namespace {

std::int64_t builds_in(const std::function<void()>& call) {
    const std::int64_t before = test::shim::usage().builds;
    call();
    return test::shim::usage().builds - before;
}

clkit::Context unused_context() {
    return clkit::Context{test::context().device(), {.cache_bytes = 0}};
}

std::int64_t builds_to_sort(const clkit::Context& context, std::size_t size) {
    std::vector<std::uint32_t> keys = test::random_elements<std::uint32_t>(size, 1);
    const clkit::Buffer buffer{context, keys};
    const std::int64_t builds = builds_in([&] { clkit::sort(buffer); });
    std::ranges::sort(keys);
    CHECK(buffer.read() == keys);
    return builds;
}

clkit::detail::Defines move_defines() {
    return clkit::detail::Defines{clkit::detail::TileShape{}}
        .define("FROM_WORD", "uint")
        .define("TO_WORD", "uint")
        .define("FLIP", 0);
}

}  // namespace

TEST_CASE("a first sort builds only the programs for its size") {
    const clkit::Context context = unused_context();
    // Onesweep has one for its histogram and one for its passes.
    const int large_programs = clkit::kernel_path(context) == clkit::KernelPath::nvidia ? 2 : 1;
    CHECK(builds_to_sort(context, 100) == 1);
    CHECK(builds_to_sort(context, 200'000) == large_programs);
    CHECK(builds_to_sort(context, 101) == 0);
    CHECK(builds_to_sort(context.with_new_queue(), 200'001) == 0);
}

TEST_CASE("a first large sort leaves the slowest builds to the second") {
    const clkit::Context context = unused_context();
    if (clkit::kernel_path(context) != clkit::KernelPath::nvidia) {
        return test::lacks_hardware("an NVIDIA GPU, whose sort alone has such builds");
    }
    constexpr std::size_t size = std::size_t{1} << 25;
    CHECK(builds_to_sort(context, size) == 2);
    CHECK(builds_to_sort(context, size) == 3);
    CHECK(builds_to_sort(context, size) == 0);
}

TEST_CASE("a build is put off once, and only if the disk cache lacks it") {
    constexpr std::string_view file = "algorithm/sort/move.cl";
    const auto defines = move_defines();
    const test::TemporaryFolder cache;
    const clkit::Context context{test::context().device(), {.cache_folder = cache.path()}};
    CHECK(clkit::detail::puts_off_build(context, file, defines));
    CHECK_FALSE(clkit::detail::puts_off_build(context, file, defines));
    static_cast<void>(clkit::detail::PendingKernel{context, file, "move_elements", defines}.get());
    const clkit::Context later{context.device(), {.cache_folder = cache.path()}};
    CHECK_FALSE(clkit::detail::puts_off_build(later, file, defines));
}

TEST_CASE("a first blur builds one program") {
    const clkit::Context context = unused_context();
    const clkit::ImageBuffer image = test::Image::random(40, 30).upload(context);
    CHECK(builds_in([&] { return clkit::gaussian_blur(image, 1); }) == 1);
    CHECK(builds_in([&] { return clkit::gaussian_blur(image, 1); }) == 0);
}

TEST_CASE("pending kernels share the build of their program, and one that fails spoils no other") {
    using clkit::detail::PendingKernel;
    const clkit::Context context = unused_context();
    const auto defines = move_defines();
    CHECK(builds_in([&] {
              const PendingKernel first{context, "algorithm/sort/move.cl", "move_elements", defines};
              const PendingKernel second{context, "algorithm/sort/move.cl", "move_elements", defines};
              test::check_refused<clkit::BuildError>(
                  [&] {
                      return PendingKernel{context, "absent.cl", "absent", defines}.get();
                  },
                  {"kernels/absent.cl"});
              CHECK(first.get().name() == "move_elements");
              CHECK(first.get().handle() == second.get().handle());
          }) == 1);
}

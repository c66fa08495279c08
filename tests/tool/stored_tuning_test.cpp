// Users keep their tuning files, so each name and value that release 0.1.0 could store must stay in effect.
#include "core/driver/quirks.hpp"
#include "core/runtime/tuning_state.hpp"
#include "support/support.hpp"
#include "tune/workload.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace {

// Between them, they have every name in docs/tuning.md.

constexpr std::string_view released_portable_settings = R"(
blur.passes = 4 32 2
blur.radius12 = 32 8 1 256
blur.radius24 = 32 8 1 336
blur.radius3 = 32 4 4 128
blur.radius6 = 32 4 4 128
color.histogram = 128 64
color.steps = 64 2
compact = 64 15
copy = 64 4
fill = 16 1024
geometry.rows = 64 4 64 1
geometry.turns = 4 16 4 16
geometry.warp = 16 4 16 4
histogram = 64 4 16 4
reduce = 64 32
scan = 64 15
sort.chunks = 8
sort.narrow = 64 15
sort.wide = 64 15
window.bilateral = 2 32 2
window.large = 4 32 2
window.median5 = 32 4 1 128
window.radius1 = 2 64 2
window.radius2 = 32 4 4 128
window.radius4 = 32 4 4 128
window.radius7 = 32 2 4 128
)";

constexpr std::string_view released_cpu_settings = R"(
blur.tile = 256 4 128
geometry.turns = 16 64 1 1
geometry.warp = 32 32 1 1
window.tile = 256 4 128
)";

/// The library must ask for the setting, know the stored value, and give the right result with it.
void check_in_effect(const clkit::Context& context, const clkit::tool::Workload& workload,
                     const clkit::detail::Numbers& stored) {
    bool is_candidate = false;
    auto& listener = clkit::detail::tuning_of(context).listener;
    listener = [&](const clkit::detail::Setting& setting) {
        if (setting.name == workload.setting) {
            is_candidate = setting.standard == stored || std::ranges::count(setting.alternatives, stored) > 0;
        }
    };
    CHECK(workload.prepare(context, {293, 149}).is_right());
    listener = nullptr;
    if (!is_candidate && clkit::detail::quirks::compiles_unrolled_code_slowly(context.device())) {
        return test::skip(fmt::format("this driver does not take the value of {}", workload.setting));
    }
    CHECK(is_candidate);
}

void check_released_file(bool portable, std::string_view settings) {
    const test::TemporaryFolder folder;
    const clkit::ContextOptions options{
        .portable = portable, .cache_bytes = 0, .tuning_folder = folder.path()};
    const auto file = clkit::detail::read_tuning_file(clkit::Context{test::context().device(), options});
    folder.write(file.location.filename(),
                 fmt::format("clkit-tuning 1\ndevice = {}\npath = {}\n{}", file.text.device,
                             portable ? "portable" : "cpu", settings));

    const clkit::Context context{test::context().device(), options};
    const auto& values = clkit::detail::tuning_of(context).values;
    REQUIRE(std::ssize(values) == std::ranges::count(settings, '='));
    std::vector<clkit::tool::Workload> workloads = clkit::tool::buffer_workloads();
    std::ranges::move(clkit::tool::image_workloads(), std::back_inserter(workloads));
    for (const auto& setting : values) {
        INFO(setting.first);
        const auto workload = std::ranges::find(workloads, setting.first, &clkit::tool::Workload::setting);
        REQUIRE(workload != workloads.end());
        if (test::runs_sweep()) {
            check_in_effect(context, *workload, setting.second);
        }
    }
}

}  // namespace

TEST_CASE("a released tuning file for the portable path stays in effect") {
    check_released_file(true, released_portable_settings);
}

TEST_CASE("a released tuning file for the CPU path stays in effect") {
    if (clkit::kernel_path(test::context()) != clkit::KernelPath::cpu) {
        return test::skip("the kernels for CPUs do not run on this device");
    }
    check_released_file(false, released_cpu_settings);
}

// What particular drivers do differently. Each quirk has its name here, and docs/drivers.md describes it.
#pragma once

#include <clkit/core/device.hpp>

#include <string>
#include <string_view>

namespace clkit::detail::quirks {

/// The compilers of NVIDIA and Oclgrind ignore `#line`, and put this before each line number of their logs.
inline std::string_view unmapped_source_name(const Device& device) {
    return device.platform_name() == "Oclgrind" ? "input.cl:" : "<kernel>:";
}

/// NVIDIA's compiler logs a line with this for every kernel, whatever the source says.
constexpr std::string_view idle_warning = "is a kernel, so overriding noinline attribute";

/// With `-cl-kernel-arg-info`, NVIDIA's compiler fails on a kernel without parameters. This says whether
/// `source` seems to have one. A wrong yes costs a second build.
inline bool may_break_argument_info(std::string_view source) {
    for (std::size_t at = source.find("kernel"); at != std::string_view::npos;
         at = source.find("kernel", at)) {
        const std::size_t end = source.find_first_of("{;", at);
        std::string head{source.substr(at, end - at)};
        std::erase_if(
            head, [](char character) { return character == ' ' || character == '\t' || character == '\n'; });
        if (head.ends_with("()") || head.ends_with("(void)")) {
            return true;
        }
        at = end;
    }
    return false;
}

/// Mesa's llvmpipe is a CPU, but runs work-items as a GPU does and silently ends their loops after 65,535
/// rounds.
inline bool cuts_long_loops(const Device& device) {
    return device.name().starts_with("llvmpipe");
}

/// PoCL makes its sub-groups of local memory and barriers, and the time to compile a kernel doubles with each
/// place that chooses between them and other barriers.
inline bool emulates_sub_groups(const Device& device) {
    return device.platform_name() == "Portable Computing Language";
}

/// Mesa's llvmpipe takes minutes to compile a kernel with long unrolled loops over memory.
inline bool compiles_unrolled_code_slowly(const Device& device) {
    return device.name().starts_with("llvmpipe");
}

/// Mesa's rusticl counts a kernel's local arrays twice, and then finds them too large.
inline bool doubles_local_memory(const Device& device) {
    return device.platform_name() == "rusticl";
}

/// On rusticl, `clFinish` does not wait for commands that `clFlush` has already sent off.
inline bool forgets_flushed_commands(const Device& device) {
    return device.platform_name() == "rusticl";
}

/// On rusticl, a wait for one command can return before the events of earlier ones say that they have ended.
inline bool events_can_lag(const Device& device) {
    return device.platform_name() == "rusticl";
}

/// PoCL 3 lists textures with one channel of halves, but its kernels read wrong values from them.
inline bool misreads_single_halves(const Device& device) {
    return device.platform_name() == "Portable Computing Language" &&
           device.driver_version().starts_with("3.");
}

/// PoCL 7 can abort when a buffer is used after one of its sub-buffers was released.
inline bool loses_track_of_sub_buffers(const Device& device) {
    return device.platform_name() == "Portable Computing Language" &&
           device.driver_version().starts_with("7.");
}

}  // namespace clkit::detail::quirks

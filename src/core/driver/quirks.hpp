// What particular drivers do differently, and what the library does about it.
//
// A workaround that is kept to the drivers that need it has its name here. These cost so little that every
// driver gets them:
// - PoCL reads a sampler after it was released, so a launch holds its samplers until it ends.
// - PoCL 7.1 can run parts of a group of one work-item twice: see CLKIT_DETAIL_GUARD_LONE_ITEM.
// - Intel's CPU runtime refuses a program that only its kernels still hold, so each Kernel holds its program.
// - Intel's CPU runtime can return a wrong `sub_group_shuffle` in a kernel without a barrier, so
//   <clkit/warp.cl> keeps one.
#pragma once

#include <clkit/core/device.hpp>

#include "core/driver/device_facts.hpp"
#include "core/support/internals.hpp"

#include <string>
#include <string_view>

namespace clkit::detail::quirks {

/// The compilers of NVIDIA and Oclgrind ignore `#line`, and put this before each line number of their logs.
/// Such lines are mapped back to the user's files.
inline std::string_view unmapped_source_name(const Device& device) {
    return device.platform_name() == "Oclgrind" ? "input.cl:" : "<kernel>:";
}

/// NVIDIA's compiler logs a line with this for every kernel, whatever the source says. The line is dropped.
constexpr std::string_view idle_warning = "is a kernel, so overriding noinline attribute";

/// With `-cl-kernel-arg-info`, NVIDIA's compiler fails on a kernel without parameters. This says whether
/// `source` seems to have one. Such a program is built without the flag, and its signatures are read from a
/// twin in which those kernels have a parameter. A wrong yes costs that second build.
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

/// NVIDIA and rusticl 22 run larger work-groups than they report for a kernel. Built-in kernels ignore that
/// limit, and on any device a launch is refused only if the driver refuses it.
inline bool understates_group_limits(const Device& device) {
    constexpr unsigned last_known_rusticl = 22;
    const DeviceFacts& facts = Internals::facts(device);
    return facts.nvidia_compute_capability != 0 ||
           (device.platform_name() == "rusticl" && facts.driver_major <= last_known_rusticl);
}

/// AMD's driver keeps only the low 32 bits of a launch's size along each axis. A wider launch runs in parts.
inline bool truncates_wide_launches(const Device& device) {
    return device.platform_name().starts_with("AMD") || Internals::facts(device).vendor_id == amd_vendor_id;
}

/// Mesa's llvmpipe is a CPU, but runs work-items as a GPU does and silently ends their loops after 65,535
/// rounds in all. It gets the kernels for GPUs, since those for CPUs loop over long runs. A built-in kernel
/// must bound its loops for any input: histograms take shorter runs, and huge windows take several launches.
inline bool cuts_long_loops(const Device& device) {
    return device.name().starts_with("llvmpipe");
}

/// PoCL knows an image or a sampler parameter only by its type's name, and crashes or reads garbage if that
/// is a typedef. Such a program is built again with the plain type in the typedef's place.
inline bool misses_opaque_typedefs(const Device& device) {
    return device.platform_name() == "Portable Computing Language";
}

/// PoCL makes its sub-groups of local memory and barriers, and the time to compile a kernel doubles with each
/// place that chooses between them and other barriers: PoCL 7.1 takes minutes. Warp operations use local
/// memory there instead.
inline bool emulates_sub_groups(const Device& device) {
    return device.platform_name() == "Portable Computing Language";
}

/// Mesa's llvmpipe takes minutes to compile a kernel with long unrolled loops over memory, so it gets
/// smaller tiles with less unrolling.
inline bool compiles_unrolled_code_slowly(const Device& device) {
    return device.name().starts_with("llvmpipe");
}

/// PoCL's compiler has one lock for the whole process, and Oclgrind's has none. The programs of a call are
/// built in turn, on the caller's thread.
inline bool builds_one_program_at_a_time(const Device& device) {
    return device.platform_name() == "Portable Computing Language" || device.platform_name() == "Oclgrind";
}

/// When PoCL is asked for a program's binary, it compiles every kernel for groups of any size, and a launch
/// then compiles its kernel again all the same. The disk cache keeps the program's LLVM bitcode instead,
/// which PoCL takes as a binary too.
inline bool compiles_kernels_for_binaries(const Device& device) {
    return device.platform_name() == "Portable Computing Language" && !device.is_remote();
}

/// Mesa's rusticl counts a kernel's local arrays twice, and then finds them too large. Built-in kernels
/// use only half of its local memory.
inline bool doubles_local_memory(const Device& device) {
    return device.platform_name() == "rusticl";
}

/// On rusticl 22.3, `clFinish` does not wait for commands that `clFlush` has already sent off. A context
/// waits for a marker and for each command's event instead.
inline bool forgets_flushed_commands(const Device& device) {
    return device.platform_name() == "rusticl";
}

/// On rusticl 22.3, a wait for one command can return before the events of earlier ones say that they have
/// ended. The search for failed commands goes on past such an event.
inline bool events_can_lag(const Device& device) {
    return device.platform_name() == "rusticl";
}

/// On PoCL and rusticl, a command that waits for an event stays `CL_QUEUED`, so a queue that is busy can be
/// told from one that the application holds back. Intel's runtime calls both submitted.
inline bool shows_blocked_commands(const Device& device) {
    return device.platform_name() == "Portable Computing Language" || device.platform_name() == "rusticl";
}

/// The driver of a CPU compiles and runs kernels on threads of this process. It crashes if the process exits
/// under them, or if it leaves them no address space.
inline bool works_in_the_process(const Device& device) {
    return device.type() == DeviceType::cpu && !device.is_remote();
}

/// PoCL allocates memory only for its first command, and aborts if that fails. With `CL_MEM_ALLOC_HOST_PTR`,
/// which on a CPU is the same memory, it allocates at once and reports a failure.
inline bool aborts_on_late_allocation(const Device& device) {
    return device.platform_name() == "Portable Computing Language" && works_in_the_process(device);
}

/// PoCL up to 6 lists textures with one channel of halves, but its kernels read wrong values from them. The
/// format `r16f` is refused.
inline bool misreads_single_halves(const Device& device) {
    constexpr unsigned first_correct_version = 7;
    return device.platform_name() == "Portable Computing Language" &&
           Internals::facts(device).driver_major < first_correct_version;
}

/// PoCL up to 5 can abort in `pocl_release_dlhandle_cache` with `found->ref_count > 0`. It keeps the machine
/// code of kernels in one list for the whole process (lib/CL/devices/common.c). A launch that starts counts a
/// reference on the entry for its kernel, its local size, its grid's width and whether it has an offset, and
/// moves that entry to the front. A launch that ends takes a reference from the first entry for its kernel
/// and local size alone. That is the wrong entry if, while the launch ran,
/// - another queue started the kernel with a wider grid than any before, or with the other kind of offset, or
/// - a binary was made of the same source, which adds an entry without references for each kernel that has a
///   `reqd_work_group_size`.
///
/// PoCL 3.1 also counts each start twice, so there it takes two running launches. OverlapGuard makes both
/// wait for them. PoCL 6 releases the very entry that it took.
inline bool miscounts_loaded_kernels(const Device& device) {
    constexpr unsigned first_correct_version = 6;
    return device.platform_name() == "Portable Computing Language" &&
           Internals::facts(device).driver_major < first_correct_version;
}

/// PoCL keeps the private memory of a whole work-group on one thread's stack, reports none of it, and chooses
/// groups of up to 4096 regardless. A range without a local size gets groups that fit.
inline bool keeps_groups_on_the_stack(const Device& device) {
    return device.platform_name() == "Portable Computing Language" && device.type() == DeviceType::cpu;
}

/// PoCL 7 can abort when a buffer is used after one of its sub-buffers was released. A slice is bound
/// like one that is not aligned.
inline bool loses_track_of_sub_buffers(const Device& device) {
    return device.platform_name() == "Portable Computing Language" &&
           device.driver_version().starts_with("7.");
}

/// PoCL-Remote gives a kernel the start of the whole buffer in place of a sub-buffer's. A slice is bound like
/// one that is not aligned, and an application's sub-buffer is refused.
inline bool ignores_sub_buffer_origins(const Device& device) {
    return device.is_remote();
}

/// PoCL-Remote reports no `reqd_work_group_size`, so it is read from the kernel's attributes. A program from
/// a binary has none of those either, so a stored program holds the source instead.
inline bool hides_required_group_size(const Device& device) {
    return device.is_remote();
}

}  // namespace clkit::detail::quirks

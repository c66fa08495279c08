#include "core/device_defines.hpp"

#include <clkit/core/backends.hpp>

#include "core/device_facts.hpp"
#include "core/expanded_source.hpp"
#include "core/internals.hpp"
#include "core/quirks.hpp"
#include "core/text.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// Volta: the first whose warps and memory model give the guarantees that the PTX paths rely on.
constexpr unsigned min_nvidia_compute_capability = 70;

/// Hopper, and the first driver that accepts PTX 8.1.
constexpr unsigned min_vector_atomics_capability = 90;
constexpr unsigned min_vector_atomics_driver = 530;

/// Calls `visit` with the name of each atomic, such as "add_f32_local", and its back end.
template <class Visit>
void for_each_atomic(const Context& context, const Visit& visit) {
    using enum AtomicType;
    for (const auto operation : {AtomicOperation::add, AtomicOperation::min, AtomicOperation::max}) {
        for (const AtomicType type : {f32, f64, f16x2, f16x4}) {
            const std::string name = concat(to_string(operation), '_', to_string(type));
            visit(name, atomic_backend(context, operation, type, AddressSpace::global));
            visit(name + "_local", atomic_backend(context, operation, type, AddressSpace::local));
        }
    }
}

bool uses_atomics_extension(const Context& context) {
    bool found = false;
    for_each_atomic(context, [&](const std::string&, AtomicBackend backend) {
        found = found || backend == AtomicBackend::extension;
    });
    return found;
}

std::string truth(bool value) {
    return value ? "1" : "0";
}

}  // namespace

Path path_of(const Context& context) {
    const DeviceFacts& facts = Internals::facts(context.device());
    if (context.options().portable) {
        return Path::portable;
    }
    if (facts.nvidia_compute_capability >= min_nvidia_compute_capability) {
        return Path::nvidia;
    }
    return facts.type == DeviceType::cpu && !quirks::cuts_long_loops(context.device()) ? Path::cpu
                                                                                       : Path::portable;
}

std::string_view path_name(Path path) {
    switch (path) {
        case Path::nvidia: return "nvidia";
        case Path::cpu: return "cpu";
        default: return "portable";
    }
}

bool has_ptx_vector_atomics(const Context& context) {
    const DeviceFacts& facts = Internals::facts(context.device());
    return path_of(context) == Path::nvidia &&
           facts.nvidia_compute_capability >= min_vector_atomics_capability &&
           facts.driver_major >= min_vector_atomics_driver;
}

bool may_use_opencl_c_2(const Context& context) {
    return !context.options().portable && Internals::facts(context.device()).opencl_major >= 2;
}

std::vector<Define> device_defines(const Context& context) {
    const DeviceFacts& facts = Internals::facts(context.device());
    const unsigned ptx_capability = path_of(context) == Path::nvidia ? facts.nvidia_compute_capability : 0;
    std::vector<Define> defines{
        {"CLKIT_PTX_CAPABILITY", std::to_string(ptx_capability)},
        {"CLKIT_HAS_ATOMIC_F64",
         truth(atomic_backend(context, AtomicOperation::add, AtomicType::f64) != AtomicBackend::none)},
        {"CLKIT_DETAIL_PTX_VECTOR_ATOMICS", truth(has_ptx_vector_atomics(context))},
        {"CLKIT_DETAIL_SUB_GROUPS", truth(warp_backend(context) == WarpBackend::sub_groups)},
        {"CLKIT_DETAIL_CHOOSES_SUB_GROUP_SIZE",
         truth(std::ranges::count(facts.sub_group_sizes, warp_width) > 0)},
        {"CLKIT_DETAIL_MAX_GROUP_SIZE", std::to_string(facts.limits.max_work_group_size)},
    };
    for_each_atomic(context, [&](const std::string& name, AtomicBackend backend) {
        defines.push_back({"CLKIT_DETAIL_BACKEND_" + name, concat("clkit_detail_", to_string(backend))});
    });
    return defines;
}

std::string header_flags(const Context& context, const ExpandedSource& source, std::string_view flags) {
    const bool needs_opencl_c_2 =
        (source.has_file("clkit/atomics.cl") && uses_atomics_extension(context)) ||
        (source.has_file("clkit/warp.cl") && warp_backend(context) == WarpBackend::sub_groups);
    if (!needs_opencl_c_2 || flags.find("-cl-std=") != std::string_view::npos) {
        return "";
    }
    const DeviceFacts& facts = Internals::facts(context.device());
    // Without the second flag, the newer language would let the driver choose groups of unequal size.
    return concat(" -cl-std=CL", facts.opencl_major >= 3 ? "3.0" : "2.0",
                  facts.non_uniform_groups ? " -cl-uniform-work-group-size" : "");
}

}  // namespace clkit::detail

#include "core/program/device_defines.hpp"

#include <clkit/core/backends.hpp>

#include "core/driver/device_facts.hpp"
#include "core/runtime/context_capabilities.hpp"
#include "core/source/expanded_source.hpp"
#include "core/support/internals.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clkit::detail {
namespace {

/// Calls `visit` with the name of each atomic, such as "add_f32_local", and its back end.
template <class Visit>
void for_each_atomic(const Context& context, const Visit& visit) {
    using enum AtomicType;
    for (const auto operation : {AtomicOperation::add, AtomicOperation::min, AtomicOperation::max}) {
        for (const AtomicType type : {f32, f64, f16x2, f16x4}) {
            const std::string name = fmt::format("{}_{}", to_string(operation), to_string(type));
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

std::vector<Define> device_defines(const Context& context) {
    const DeviceFacts& facts = Internals::facts(context.device());
    std::vector<Define> defines{
        {"CLKIT_PTX_CAPABILITY", std::to_string(capabilities(context).ptx)},
        {"CLKIT_HAS_ATOMIC_F64",
         truth(atomic_backend(context, AtomicOperation::add, AtomicType::f64) != AtomicBackend::none)},
        {"CLKIT_DETAIL_PTX_VECTOR_ATOMICS", truth(capabilities(context).ptx_vector_atomics)},
        {"CLKIT_DETAIL_WARP_BACKEND", std::to_string(static_cast<int>(warp_backend(context)))},
        {"CLKIT_DETAIL_BUILTINS_USE_WARPS", truth(capabilities(context).uses_sub_groups())},
        {"CLKIT_DETAIL_SUB_GROUP_SIZE", std::to_string(capabilities(context).sub_group_size)},
        {"CLKIT_DETAIL_CHOOSES_SUB_GROUP_SIZE",
         truth(std::ranges::count(facts.sub_group_sizes, warp_width) > 0)},
        {"CLKIT_DETAIL_MAX_GROUP_SIZE", std::to_string(facts.limits.max_work_group_size)},
    };
    for_each_atomic(context, [&](const std::string& name, AtomicBackend backend) {
        defines.push_back(
            {"CLKIT_DETAIL_BACKEND_" + name, fmt::format("clkit_detail_{}", to_string(backend))});
    });
    return defines;
}

std::string header_flags(const Context& context, const ExpandedSource& source, std::string_view flags) {
    const Capabilities& device = capabilities(context);
    const bool has_sub_groups = device.warp == WarpBackend::sub_groups;
    const bool needs_opencl_c_2 = (source.has_file("clkit/atomics.cl") && uses_atomics_extension(context)) ||
                                  (source.has_file("clkit/warp.cl") && has_sub_groups);
    std::string added;
    if (needs_opencl_c_2 && flags.find("-cl-std=") == std::string_view::npos) {
        const DeviceFacts& facts = Internals::facts(context.device());
        // Without the second flag, the newer language would let the driver choose groups of unequal size.
        added = fmt::format(" -cl-std=CL{}{}", facts.opencl_major >= 3 ? "3.0" : "2.0",
                            facts.non_uniform_groups ? " -cl-uniform-work-group-size" : "");
    }
    if (has_sub_groups && device.uses_sub_groups() && source.has_file("block/lanes.cl")) {
        added += " -DCLKIT_DETAIL_SUB_GROUP_ORDER";
    }
    // Where tiles wait for each other they must run together, and such a GPU is too fast for that to take
    // long.
    if (device.splits_launches && source.has_file("launch/parts.cl") &&
        !(device.group_progress && source.has_file("block/tile.cl"))) {
        added += runs_in_parts_flag;
    }
    return added;
}

}  // namespace clkit::detail

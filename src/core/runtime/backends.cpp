#include <clkit/core/backends.hpp>

#include "core/driver/device_facts.hpp"
#include "core/runtime/context_capabilities.hpp"
#include "core/support/internals.hpp"

#include <array>

namespace clkit {
namespace detail {
namespace {

bool has_instruction(const Capabilities& device, AtomicOperation operation, AtomicType type,
                     AddressSpace space) {
    const bool is_global = space == AddressSpace::global;
    if (operation != AtomicOperation::add) {
        return (type == AtomicType::f16x2 || type == AtomicType::f16x4) && is_global &&
               device.ptx_vector_atomics;
    }
    if (type != AtomicType::f32) {
        return device.additions.f64_and_halves;
    }
    return is_global ? device.additions.global_f32 : device.additions.local_f32;
}

bool has_extension_function(const DeviceFacts& facts, AtomicOperation operation, AtomicType type,
                            AddressSpace space) {
    // The extension has only single halves, so it would take an atomic for each.
    if (type != AtomicType::f32 && type != AtomicType::f64) {
        return false;
    }
    const FloatAtomics& support = type == AtomicType::f32 ? facts.f32_atomics : facts.f64_atomics;
    if (operation == AtomicOperation::add) {
        return space == AddressSpace::global ? support.global_add : support.local_add;
    }
    return space == AddressSpace::global ? support.global_min_max : support.local_min_max;
}

template <class Enum, class... Names>
std::string_view name_of(Enum value, Names... names) noexcept {
    const std::array all{names...};
    const auto index = static_cast<std::size_t>(value);
    return index < all.size() ? all[index] : "unknown";
}

}  // namespace
}  // namespace detail

AtomicBackend atomic_backend(const Context& context, AtomicOperation operation, AtomicType type,
                             AddressSpace space) {
    const detail::DeviceFacts& facts = detail::Internals::facts(context.device());
    if (type == AtomicType::f64 && !(facts.features.fp64 && facts.features.int64_atomics)) {
        return AtomicBackend::none;
    }
    const detail::Capabilities& device = detail::capabilities(context);
    if (device.opencl_c_2 && detail::has_extension_function(facts, operation, type, space)) {
        return AtomicBackend::extension;
    }
    return detail::has_instruction(device, operation, type, space) ? device.additions.backend
                                                                   : AtomicBackend::integer;
}

WarpBackend warp_backend(const Context& context) {
    return detail::capabilities(context).warp;
}

KernelPath kernel_path(const Context& context) noexcept {
    return detail::capabilities(context).path;
}

std::string_view to_string(AtomicOperation operation) noexcept {
    return detail::name_of(operation, "add", "min", "max");
}

std::string_view to_string(AtomicType type) noexcept {
    return detail::name_of(type, "f32", "f64", "f16x2", "f16x4");
}

std::string_view to_string(AddressSpace space) noexcept {
    return detail::name_of(space, "global", "local");
}

std::string_view to_string(AtomicBackend backend) noexcept {
    return detail::name_of(backend, "none", "integer", "extension", "ptx", "amdgcn");
}

std::string_view to_string(WarpBackend backend) noexcept {
    return detail::name_of(backend, "local_memory", "sub_groups", "ptx", "amdgcn");
}

}  // namespace clkit

#include "core/launch/binding.hpp"

#include "core/driver/status.hpp"
#include "core/launch/argument_check.hpp"
#include "core/launch/image_arguments.hpp"
#include "core/launch/pointers.hpp"
#include "core/runtime/memory.hpp"

#include <fmt/format.h>

namespace clkit::detail {
namespace {

void check_count(const Signature& signature, std::size_t given) {
    const std::size_t wanted = signature.parameters.size();
    if (given != wanted) [[unlikely]] {
        throw ArgumentError{fmt::format(
            "Kernel '{}' takes {}{}, but was given {}{}: {}", signature.name, wanted,
            wanted == 1 ? " argument" : " arguments", given,
            given < wanted ? fmt::format(", so '{}' is missing", signature.parameters[given].name) : "",
            signature.declaration())};
    }
}

/// Returns the bytes of local memory that the argument takes.
std::size_t set_directly(const BindingTarget& target, std::size_t index, const Argument& argument,
                         const ScalarBytes& number) {
    const Parameter& parameter = target.signature.parameters[index];
    if (const Region* region = argument.region) {
        target.set(index, region->bytes != 0 ? region->memory->handle() : nullptr);
    } else if (argument.kind == Argument::Kind::null) {
        target.set(index, nullptr);
    } else if (argument.object != nullptr) {
        const void* handle = argument.object->handle.get();
        target.set(index, sizeof handle, &handle);
    } else if (argument.kind == Argument::Kind::number) {
        const bool keeps_own_type = parameter.kind == Parameter::Kind::unknown;
        target.set(index, (keeps_own_type ? argument.type : parameter.type).size, number.bytes.data());
    } else if (argument.kind == Argument::Kind::local) {
        // OpenCL has no empty local memory.
        const std::size_t bytes = std::max<std::size_t>(argument.count, 1) * argument.type.size;
        target.set(index, bytes, nullptr);
        return bytes;
    } else {
        target.set(index, argument.type.size, argument.data);
    }
    return 0;
}

/// OpenCL leaves the result undefined when a kernel gets one image both to write and for anything else.
void check_texture_is_alone(const Signature& signature, std::span<const Argument> arguments,
                            std::size_t index) {
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
        const Object* other = arguments[earlier].object;
        if (other != nullptr && other->handle == arguments[index].object->handle &&
            !(signature.parameters[earlier].read_only && signature.parameters[index].read_only)) {
            Slot{signature, index}.refuse(
                "is the same Texture as parameter '{}', and one of them is written. Write into a second "
                "Texture",
                signature.parameters[earlier].name);
        }
    }
}

void check_local_memory(const Context& context, const BindingTarget& target, std::uint64_t argument_bytes) {
    const std::uint64_t total = target.driver.own_local_bytes + argument_bytes;
    const std::uint64_t limit = context.device().limits().local_memory_bytes;
    if (total > limit) [[unlikely]] {
        throw ArgumentError{
            fmt::format("Kernel '{}' needs {} bytes of local memory, but the device's limit is {}",
                        target.signature.name, total, limit)};
    }
}

}  // namespace

void BindingTarget::set(std::size_t index, std::size_t size, const void* value) const {
    const cl_int status = clSetKernelArg(driver.kernel(), static_cast<cl_uint>(index), size, value);
    if (status != CL_SUCCESS) [[unlikely]] {
        check_not_exhausted(status, fmt::format("pass an argument to kernel '{}'", signature.name));
        if (index < signature.parameters.size()) {
            Slot{signature, index}.refuse("was refused by the driver, given {} bytes: {}", size,
                                          status_name(status));
        }
        check(status, "pass a slice's offset to kernel '{}'", signature.name);
    }
}

bool BindingTarget::check_and_set(const Context& context, std::span<const Argument> arguments) const {
    check_count(signature, arguments.size());
    bool some_are_left = false;
    std::uint64_t local_bytes = 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = signature.parameters[index];
        const Argument& argument = arguments[index];
        const ScalarBytes number = check_argument(context, {signature, index}, argument);
        if (parameter.kind == Parameter::Kind::image && argument.object != nullptr) {
            check_texture_is_alone(signature, arguments, index);
        }
        if (needs_image(parameter, argument)) {
            check_image_argument(signature, arguments, index);
            some_are_left = true;
        } else if (is_inner_slice(parameter, argument)) {
            some_are_left = true;
        } else {
            local_bytes += set_directly(*this, index, argument, number);
        }
    }
    check_local_memory(context, *this, local_bytes);
    return some_are_left;
}

}  // namespace clkit::detail

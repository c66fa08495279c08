#include "core/launch/argument_check.hpp"

#include <clkit/core/error.hpp>

#include "core/driver/type_names.hpp"
#include "core/runtime/ownership.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

namespace clkit::detail {
namespace {

using Given = Argument::Kind;
using Wanted = Parameter::Kind;

std::string description(const Argument& argument) {
    switch (argument.kind) {
        case Given::number: return fmt::format("the number {}", to_text(argument.number));
        case Given::value: return type_name(argument.type);
        case Given::raw_bytes: return fmt::format("{} raw bytes", argument.type.size);
        case Given::null: return "nullptr";
        case Given::local: return fmt::format("local memory of {}", type_name(argument.type));
        case Given::buffer: return fmt::format("a buffer of {}", type_name(argument.type));
        case Given::texture: return fmt::format("a {}D Texture", argument.object->dimensions);
        case Given::sampler: return "a Sampler";
        default: return "an ImageBuffer, whose pixels are float4";
    }
}

void require(bool accepted, const Slot& slot, const Argument& argument, std::string_view wanted) {
    if (!accepted) [[unlikely]] {
        slot.refuse("needs {}, but was given {}", wanted, description(argument));
    }
}

bool takes_scalar(const Parameter& parameter, Scalar given) {
    const Scalar wanted = parameter.type.scalar;
    // The host has no half type: cl_half is a 16-bit unsigned integer.
    return given == wanted || (given == Scalar::u16 && wanted == Scalar::f16) ||
           (parameter.ignores_sign && given == with_other_sign(wanted));
}

bool either_is_struct(const ElementType& given, const ElementType& wanted) {
    return given.scalar == Scalar::none || wanted.scalar == Scalar::none;
}

/// Memory may be seen through vectors of another width, as long as it holds whole ones.
void check_elements(const Slot& slot, const Argument& argument, std::size_t bytes) {
    const ElementType& given = argument.type;
    const ElementType& wanted = slot.parameter().type;
    if (wanted.size == 0) {
        return;
    }
    if (!(either_is_struct(given, wanted) ? given.size == wanted.size
                                          : takes_scalar(slot.parameter(), given.scalar))) {
        slot.refuse(
            "points to {}, but was given {}. Change one of the types, or reinterpret a buffer with as<T>()",
            type_name(wanted), description(argument));
    }
    // Packed triples fit neither a float3, which is padded to four, nor any other vector.
    const bool misses_padding = wanted.lanes == 3 && given.size % wanted.size != 0;
    if (misses_padding || (given.size % wanted.size != 0 && wanted.size % given.size != 0)) {
        slot.refuse(
            "points to elements of {} bytes, but was given elements of {} bytes. {}Change one of the types, "
            "or reinterpret a buffer with as<T>()",
            wanted.size, given.size, misses_padding ? "A vector of three takes the room of four. " : "");
    }
    if (given.size != wanted.size && bytes % wanted.size != 0) {
        slot.refuse(
            "points to elements of {} bytes, but was given {} bytes, which is not a whole number of them",
            wanted.size, bytes);
    }
}

ScalarBytes check_number(const Slot& slot, const Argument& argument) {
    const ElementType& wanted = slot.parameter().type;
    // Most numbers are sizes and offsets.
    if (const auto* size = std::get_if<std::uint64_t>(&argument.number);
        size != nullptr && wanted == element_type_of<std::uint64_t>()) {
        return std::bit_cast<ScalarBytes>(*size);
    }
    if (wanted.size == 0) {
        slot.refuse(
            "has a type that the driver does not reveal, so a number cannot be converted to it. Pass "
            "clkit::RawBytes");
    }
    if (wanted.scalar == Scalar::none || wanted.lanes != 1) {
        require(false, slot, argument, type_name(wanted));
    }
    if (wanted.scalar == Scalar::f16 && argument.type.scalar == Scalar::u16) {
        slot.refuse(
            "was given a 16-bit unsigned integer, which may be a number or the bits of a cl_half. Pass a "
            "float, or the bits as clkit::RawBytes");
    }
    std::optional<ScalarBytes> converted = convert(argument.number, wanted.scalar);
    if (!converted && slot.parameter().ignores_sign) {
        converted = convert(argument.number, with_other_sign(wanted.scalar));
    }
    if (!converted) {
        slot.refuse("cannot hold {}: as {} its value would change", to_text(argument.number),
                    type_name(wanted));
    }
    return *converted;
}

void check_value(const Slot& slot, const Argument& argument) {
    const ElementType& given = argument.type;
    const ElementType& wanted = slot.parameter().type;
    if (argument.data == nullptr) {
        slot.refuse("was given raw bytes with a null pointer");
    }
    if (wanted.size != 0 && (given.size != wanted.size || !(either_is_struct(given, wanted) ||
                                                            takes_scalar(slot.parameter(), given.scalar)))) {
        slot.refuse("needs {}{}, but was given {}", type_name(wanted),
                    wanted.scalar == Scalar::none ? "" : fmt::format(" ({} bytes)", wanted.size),
                    description(argument));
    }
}

void check_local(const Context& context, const Slot& slot, const Argument& argument) {
    const std::uint64_t limit = context.device().limits().local_memory_bytes;
    if (argument.count > limit / argument.type.size) {
        slot.refuse("was given {} elements of {} bytes, but the device's local memory is {} bytes",
                    argument.count, argument.type.size, limit);
    }
    check_elements(slot, argument, argument.count * argument.type.size);
}

void check_access(const Context& context, const Slot& slot, const Argument& argument, const Context& owner,
                  Access access) {
    const Parameter& parameter = slot.parameter();
    if (const char* fault = ownership_fault(owner, context)) {
        slot.refuse("was given memory that {}", fault);
    }
    if (parameter.kind != Wanted::unknown && may_write(parameter, argument) &&
        (argument.read_only || access == Access::read_only)) {
        slot.refuse(
            "may be written, but was given a read-only {}. Declare the parameter {}",
            argument.read_only ? "view" : "buffer",
            parameter.kind == Wanted::image ? "read_only" : "const, or pass it as clkit::AssumeConst");
    }
    if (!may_write(parameter, argument) && access == Access::write_only) {
        slot.refuse("is only read, but was given a write-only buffer");
    }
}

void check_object(const Context& context, const Slot& slot, const Argument& argument) {
    const Object& object = *argument.object;
    if (!object.handle) {
        slot.refuse("was given {} that was moved from", description(argument));
    }
    const bool serves_this_queue =
        argument.kind == Given::sampler && object.context.handle() == context.handle();
    check_access(context, slot, argument, serves_this_queue ? context : object.context, object.access);
}

void check_memory(const Context& context, const Slot& slot, const Argument& argument) {
    const Parameter& parameter = slot.parameter();
    const Region& region = *argument.region;
    check_access(context, slot, argument, region.context, region.access());
    const std::uint64_t constant_limit = context.device().limits().constant_memory_bytes;
    if (parameter.kind == Wanted::constant && region.bytes > constant_limit) {
        slot.refuse(
            "was given {} bytes, but the device's constant memory is {} bytes. Declare the parameter global "
            "const",
            region.bytes, constant_limit);
    }
    check_elements(slot, argument, region.bytes);
}

void check_image_size(const Context& context, const Slot& slot, const Argument& argument) {
    if (!context.device().features().images) {
        slot.refuse("is an image, but the device has no image support. Declare it as global float4*");
    }
    const auto [max_width, max_height] = context.device().limits().max_image2d_size;
    const std::size_t width = argument.count;
    const std::size_t height = width == 0 ? 0 : argument.region->bytes / argument.type.size / width;
    if (width > max_width || height > max_height) {
        slot.refuse(
            "was given an image of {}x{}, but the device's largest image2d_t is {}x{}. Declare the parameter "
            "global float4*",
            width, height, max_width, max_height);
    }
}

/// OpenCL leaves it undefined what the wrong function does, and most drivers read zeros.
void check_texels(const Slot& slot, TexelKind given) {
    constexpr std::array<std::string_view, 3> suffixes{"f", "i", "ui"};
    constexpr std::array<std::string_view, 3> families{"a normalised or float format, such as rgba8",
                                                       "a signed integer format, such as rgba8i",
                                                       "an unsigned integer format, such as rgba8ui"};
    const TexelKinds unfit = slot.parameter().unfit_texels;
    if (unfit[bit_of(given)]) [[unlikely]] {
        const std::size_t used = !unfit[0] ? 0 : !unfit[1] ? 1 : 2;
        slot.refuse(
            "goes to {0}{1}, which needs {2}, but was given {3}. Pass a Texture of the right format, or call "
            "{0}{4}",
            slot.parameter().read_only ? "read_image" : "write_image", suffixes.at(used), families.at(used),
            families.at(bit_of(given)), suffixes.at(bit_of(given)));
    }
}

void check_image(const Context& context, const Slot& slot, const Argument& argument) {
    const unsigned dimensions = slot.parameter().image_dimensions();
    if (argument.kind == Given::image && dimensions == 2) {
        check_memory(context, slot, argument);
        check_image_size(context, slot, argument);
        check_texels(slot, TexelKind::real);
    } else {
        require(argument.kind == Given::texture && argument.object->dimensions == dimensions, slot, argument,
                dimensions == 2 ? "an ImageBuffer or a 2D Texture" : "a Texture of as many dimensions");
        check_object(context, slot, argument);
        check_texels(slot, argument.object->texels);
    }
}

/// What can be checked without a signature. A number keeps its own type.
ScalarBytes check_blindly(const Context& context, const Slot& slot, const Argument& argument) {
    if (argument.region != nullptr) {
        check_memory(context, slot, argument);
    } else if (argument.object != nullptr) {
        check_object(context, slot, argument);
    }
    return argument.kind == Given::number
               ? convert(argument.number, argument.type.scalar).value_or(ScalarBytes{})
               : ScalarBytes{};
}

}  // namespace

void Slot::throw_refusal(const std::string& reason) const {
    throw ArgumentError{fmt::format("Kernel '{}': parameter {} ({}) {}", signature.name, index,
                                    parameter().declaration(), reason)};
}

ScalarBytes check_argument(const Context& context, const Slot& slot, const Argument& argument) {
    const Given given = argument.kind;
    switch (slot.parameter().kind) {
        case Wanted::value:
            if (given == Given::number) {
                return check_number(slot, argument);
            }
            require(given == Given::value || given == Given::raw_bytes, slot, argument, "a value");
            check_value(slot, argument);
            break;
        case Wanted::global:
        case Wanted::constant:
            if (given != Given::null) {
                require(given == Given::buffer || given == Given::image, slot, argument, "a buffer");
                check_memory(context, slot, argument);
            }
            break;
        case Wanted::local:
            require(given == Given::local, slot, argument, "clkit::Local<T>{count}");
            check_local(context, slot, argument);
            break;
        case Wanted::image: check_image(context, slot, argument); break;
        case Wanted::sampler:
            require(given == Given::sampler, slot, argument, "a Sampler");
            check_object(context, slot, argument);
            break;
        case Wanted::unknown: return check_blindly(context, slot, argument);
        case Wanted::unsupported: slot.refuse("has a type that clkit cannot bind");
    }
    return {};
}

}  // namespace clkit::detail

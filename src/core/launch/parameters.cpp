// Listing and setting a kernel's parameters, for programs that learn their types only at run time.
#include <clkit/core/buffer.hpp>
#include <clkit/core/kernel.hpp>

#include "core/driver/type_names.hpp"
#include "core/launch/argument_check.hpp"
#include "core/launch/kernel_state.hpp"
#include "core/launch/number_conversion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace clkit {
namespace detail {
namespace {

KernelParameter published(const Parameter& parameter) {
    KernelParameter described{.name = parameter.name,
                              .kind = parameter.kind,
                              .type_name = parameter.type_name,
                              .size = parameter.type.size,
                              // Some drivers report the `const` of a value, which means nothing to a caller.
                              .read_only = parameter.read_only && parameter.kind != ParameterKind::value,
                              .declaration = parameter.declaration()};
    if (parameter.kind == ParameterKind::image) {
        described.builtin_type = fmt::format("image{}d_t", parameter.image_dimensions());
    } else if (parameter.type.scalar != Scalar::none) {
        described.builtin_type = type_name(parameter.type);
        described.lanes = parameter.type.lanes;
    }
    return described;
}

std::size_t local_count(const Slot& slot, std::span<const Number> numbers) {
    const std::optional<ScalarBytes> converted =
        numbers.size() == 1 ? convert(numbers.front(), Scalar::u32) : std::nullopt;
    std::uint32_t count = 0;
    if (converted) {
        std::memcpy(&count, converted->bytes.data(), sizeof count);
    }
    if (count == 0) {
        slot.refuse("takes the count of its elements, which is one whole number from 1 up");
    }
    if (slot.parameter().type.size == 0) {
        slot.refuse("has elements of an unknown size, so they cannot be counted");
    }
    return count;
}

/// Whole elements of the parameter's type, laid out as the device has them.
std::vector<std::byte> pack_elements(const Slot& slot, std::span<const Number> numbers) {
    const ElementType& type = slot.parameter().type;
    if (type.scalar == Scalar::none || slot.parameter().kind == ParameterKind::unsupported) {
        slot.refuse("is not made of numbers. Give it an argument with set()");
    }
    const bool is_table = slot.parameter().kind != ParameterKind::value;
    const std::size_t count = !is_table && numbers.size() == 1 ? type.lanes : numbers.size();
    if (is_table ? count == 0 || count % type.lanes != 0 : count != type.lanes) {
        slot.refuse("takes {} number{}{}, but was given {}", type.lanes, type.lanes == 1 ? "" : "s",
                    is_table ? " for each element" : "", numbers.size());
    }
    // A vector of three takes the room of four.
    const std::size_t lane_size = type.size / std::bit_ceil(type.lanes);
    std::vector<std::byte> bytes(count / type.lanes * type.size);
    for (std::size_t index = 0; index < count; ++index) {
        const Number& number = numbers[index % numbers.size()];
        const std::optional<ScalarBytes> lane = convert(number, type.scalar);
        if (!lane) {
            slot.refuse("cannot hold {}: as {} its value would change", to_text(number),
                        type_name({type.scalar}));
        }
        std::memcpy(&bytes[index / type.lanes * type.size + index % type.lanes * lane_size],
                    lane.value().bytes.data(), lane_size);
    }
    return bytes;
}

}  // namespace
}  // namespace detail

std::vector<KernelParameter> Kernel::parameters() const {
    std::vector<KernelParameter> parameters(state_->signature.parameters.size());
    std::ranges::transform(state_->signature.parameters, parameters.begin(), detail::published);
    return parameters;
}

std::string Kernel::declaration() const {
    return state_->signature.declaration();
}

Kernel& Kernel::set_numbers(std::string_view parameter, std::span<const Number> numbers) {
    const detail::Slot slot{state_->signature, index_of(parameter)};
    const detail::Parameter& declared = slot.parameter();
    if (declared.kind == ParameterKind::local) {
        return store(slot.index, {.kind = detail::Argument::Kind::local,
                                  .type = declared.type,
                                  .count = detail::local_count(slot, numbers)});
    }
    const std::vector<std::byte> bytes = detail::pack_elements(slot, numbers);
    if (declared.kind == ParameterKind::value) {
        return set(slot.index, RawBytes{bytes.data(), bytes.size()});
    }
    const Buffer<std::byte> table{context_, bytes};
    detail::Argument argument = detail::make_argument(table);
    argument.type = declared.type;
    return store(slot.index, argument);
}

}  // namespace clkit

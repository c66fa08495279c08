#include "algorithm/inputs.hpp"

#include <clkit/core/data_error.hpp>

#include "algorithm/elements.hpp"
#include "core/driver/type_names.hpp"
#include "core/runtime/overlap.hpp"
#include "core/runtime/ownership.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace clkit::detail {
namespace {

/// Calls `check` with each buffer that the input reads. Those of an expression have their own names.
template <class Check>
void for_each_buffer(const NamedInput& named, const Check& check) {
    const Formula* formula = named.input.formula();
    if (formula == nullptr) {
        return check(Operand{named.name, named.input.stored()});
    }
    for (const BoundName& argument : formula->arguments) {
        if (const auto* buffer = std::get_if<Elements>(&argument.contents)) {
            check(Operand{argument.name, *buffer});
        }
    }
}

/// The same for the count on the device, if there is one.
template <class Check>
void for_counter(const NamedInput& named, const Check& check) {
    if (const std::optional<Elements>& counter = named.input.counter()) {
        const std::string name = fmt::format("the count of {}", named.name);
        check(Operand{name, *counter});
    }
}

}  // namespace

std::string spelling_of(const DeclaredType& type) {
    if (!type.given_name.empty()) {
        return type.given_name;
    }
    const auto types = builtin_types();
    const auto found = std::ranges::find(types, type.element, &NamedType::type);
    return found != types.end() ? found->name : std::string{};
}

std::string equated_type(const ElementType& key) {
    return is_float(key) ? type_name(key) : Words{key.size}.type();
}

MovedInput::MovedInput(const Input& input)
    : element_size{input.type().size},
      word_type{Words{element_size}.type()},
      words{input.formula() != nullptr ? 1 : Words{element_size}.count} {}

std::size_t with_count(const Context& context, const std::optional<Elements>& count, const Room& room,
                       const std::function<void(const Elements&, const FaultSlot&)>& enqueue) {
    const Elements counter = count ? *count : scratch<std::uint32_t>(context, 1);
    watch_if(count && room.capacity < room.most_results, context, room.overflow_message,
             [&](const FaultSlot& slot) { enqueue(counter, slot); });
    if (count) {
        return 0;
    }
    const std::size_t results = bytes_of(counter).as<std::uint32_t>().read().front();
    if (results > room.capacity) {
        throw DataError{fmt::format(fmt::runtime(room.overflow_message), results)};
    }
    return results;
}

void InputChecks::usable(const NamedInput& input) const {
    for_counter(input, [this](const Operand& counter) {
        single(counter);
        readable(counter);
    });
    for_each_buffer(input, [this](const Operand& buffer) { readable(buffer); });
    if (const Formula* formula = input.input.formula()) {
        if (const char* fault = ownership_fault(formula->domain.context, context())) {
            refuse("'{}' {}", input.name, fault);
        }
        computable({input.name, input.input.stored()});
        for (const BoundName& argument : formula->arguments) {
            computable(argument.name, argument.type.element);
        }
    }
}

void InputChecks::usable(const Combination& combination) const {
    if (combination.monoid != nullptr && spelling_of(combination.monoid->type).empty()) {
        refuse("the operator's elements are neither scalars nor vectors. Name their type in its Preamble");
    }
}

void InputChecks::equal_sizes(const NamedInput& a, const NamedInput& b) const {
    same_count(a.name, a.input.size(), b.name, b.input.size());
    const std::optional<Elements>& first = a.input.counter();
    const std::optional<Elements>& second = b.input.counter();
    if (first && second && !same_bytes(first->region, second->region)) {
        refuse("'{}' and '{}' are counted by different views. Count only one of them", a.name, b.name);
    }
}

void InputChecks::countable(const NamedInput& input) const {
    if (constexpr std::size_t limit = std::numeric_limits<std::uint32_t>::max(); input.input.size() > limit) {
        refuse("'{}' has {} elements, but the limit is {}", input.name, input.input.size(), limit);
    }
}

void InputChecks::separate(const NamedInput& input, const Operand& output) const {
    for_each_buffer(input, [&](const Operand& buffer) { apart(buffer, output); });
    for_counter(input, [&](const Operand& counter) { apart(counter, output); });
}

void InputChecks::independent(std::initializer_list<NamedInput> inputs, std::vector<Operand> outputs,
                              const std::optional<Elements>& count) const {
    if (count) {
        single(outputs.emplace_back(Operand{"count", *count}));
    }
    for (const NamedInput& input : inputs) {
        usable(input);
    }
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        writable(*output);
        for (const NamedInput& input : inputs) {
            separate(input, *output);
        }
        std::for_each(outputs.begin(), output, [&](const Operand& earlier) { apart(earlier, *output); });
    }
}

void InputChecks::separate_or_in_place(const NamedInput& input, const Operand& output) const {
    const Region start =
        output.region.slice(0, std::min(input.input.size(), output.size()), output.type.size);
    for_counter(input, [&](const Operand& counter) { apart(counter, output); });
    for_each_buffer(input, [&](const Operand& buffer) {
        if (!same_bytes(buffer.region, start)) {
            apart(buffer, output);
        }
    });
}

}  // namespace clkit::detail

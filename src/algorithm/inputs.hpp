// How kernels read inputs, and the checks on inputs and operators.
#pragma once

#include <clkit/algorithm/input.hpp>
#include <clkit/algorithm/operator.hpp>

#include "core/builtin/defaults/shapes.hpp"
#include "core/builtin/operands.hpp"
#include "core/runtime/data_faults.hpp"

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// What OpenCL C calls the type, or nothing for a struct that was given no name.
std::string spelling_of(const DeclaredType& type);

/// The type in which to read keys that are only tested for equality, which integers of one size share.
std::string equated_type(const ElementType& key);

/// How a kernel that only moves elements reads them: a buffer as unsigned words, and an expression whole.
struct MovedInput {
    explicit MovedInput(const Input& input);

    /// Whether a work-item can hold its share of a tile, so that all its loads overlap.
    [[nodiscard]] bool fits_registers(const TileShape& tile) const noexcept {
        return tile.group_size > 1 && words == 1 && element_size <= sizeof(cl_ulong);
    }

    std::size_t element_size;
    const char* word_type;
    std::size_t words;
};

/// An output that may be too small for its results.
struct Room {
    std::size_t capacity;
    std::size_t most_results;
    /// With `{}` for the number of results.
    std::string_view overflow_message;
};

/// Calls `enqueue` with the arguments for store_count() of kernels/algorithm/fault.cl. Without a `count`, it
/// waits and returns that. It then throws an overflow's DataError itself, which no other thread's wait can
/// take.
std::size_t with_count(const Context& context, const std::optional<Elements>& count, const Room& room,
                       const std::function<void(const Elements&, const FaultSlot&)>& enqueue);

/// An input under its parameter's name.
struct NamedInput {
    std::string_view name;
    const Input& input;
};

/// OperandChecks that look through an expression at its buffers, and at the count of an input.
class InputChecks : public OperandChecks {
public:
    using OperandChecks::OperandChecks;

    void usable(const NamedInput& input) const;
    void usable(const Combination& combination) const;
    /// Also that they have the same count on the device, if both have one.
    void equal_sizes(const NamedInput& a, const NamedInput& b) const;
    /// That a `uint32_t` can count the elements.
    void countable(const NamedInput& input) const;
    void separate(const NamedInput& input, const Operand& output) const;
    /// That the inputs are usable, and that the outputs and the one element of `count` are writable and lie
    /// apart from all else.
    void independent(std::initializer_list<NamedInput> inputs, std::vector<Operand> outputs,
                     const std::optional<Elements>& count = {}) const;
    /// For kernels that read element i before they write it, and read it only for that.
    void separate_or_in_place(const NamedInput& input, const Operand& output) const;
};

}  // namespace clkit::detail

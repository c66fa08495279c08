// The grammar of a step: NAME[:VALUE]...[:PARAMETER=VALUE]...
#pragma once

#include "image/common/filter.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

struct StepParameter {
    std::string_view name;
    /// Nothing if a value must be given. Empty if the step decides.
    std::optional<std::string> fallback;
    /// The words that it accepts, if it is a choice.
    std::span<const std::string_view> choices;
    /// The value may hold colons. It ends only where another parameter is named.
    bool is_text = false;
    /// It may be given any number of times, always by name.
    bool repeats = false;
};

struct StepSyntax {
    std::string_view name;
    std::vector<StepParameter> parameters;

    /// Such as "box-blur:RADIUS[:border=clamp]".
    [[nodiscard]] std::string usage() const;
};

std::optional<double> finite_number_in(std::string_view text);

/// `640x480`, `640x` or `x480`, with sides from 1 to ImageBuffer::max_side. A side that is left out is 0, and
/// so are both for any other text.
Dimensions partial_size_in(std::string_view text);

/// The values of one step's parameters. All functions throw an ArgumentError that names the parameter.
class StepArguments {
public:
    /// `step` is the whole text, with the name. `syntax` must outlive this object.
    StepArguments(const StepSyntax& syntax, std::string_view step);

    [[nodiscard]] const std::string& text(std::string_view name) const;
    /// Of the parameter that repeats.
    [[nodiscard]] const std::vector<std::string>& repeated() const noexcept { return repeated_; }
    [[nodiscard]] double real(std::string_view name) const;
    [[nodiscard]] float number(std::string_view name) const { return narrow(name, real(name)); }
    [[nodiscard]] int integer(std::string_view name) const { return whole(name, real(name)); }
    /// An integer that is not negative.
    [[nodiscard]] std::size_t count(std::string_view name) const;
    [[nodiscard]] Dimensions size(std::string_view name) const;

    /// Separated by commas.
    [[nodiscard]] std::vector<int> integers(std::string_view name) const;
    [[nodiscard]] std::vector<float> numbers(std::string_view name) const;
    /// Rows of the same length, separated by slashes.
    [[nodiscard]] std::vector<std::vector<double>> rows(std::string_view name) const;
    /// The same, row after row.
    [[nodiscard]] std::vector<float> cells(std::string_view name) const;

    /// The enumerator that has the word's place among the parameter's choices.
    template <class Enum>
    [[nodiscard]] Enum choice(std::string_view name) const {
        return static_cast<Enum>(choice_index(name));
    }

    [[noreturn]] void refuse(std::string_view name, std::string_view wanted) const;

private:
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
    [[nodiscard]] std::size_t index_of(std::string_view name) const;
    [[nodiscard]] std::size_t choice_index(std::string_view name) const;
    [[nodiscard]] std::vector<double> reals(std::string_view name, std::string_view list) const;
    [[nodiscard]] float narrow(std::string_view name, double value) const;
    [[nodiscard]] int whole(std::string_view name, double value) const;

    const StepSyntax* syntax_;
    std::vector<std::string> values_;
    std::vector<std::string> repeated_;
};

}  // namespace clkit::detail

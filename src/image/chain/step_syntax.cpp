#include "image/chain/step_syntax.hpp"

#include "core/support/numbers.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <limits>

namespace clkit::detail {

std::optional<double> finite_number_in(std::string_view text) {
    const std::optional<double> number = real_in(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

Dimensions partial_size_in(std::string_view text) {
    std::vector<std::size_t> sides;
    for (const std::string_view part : split_at(text, 'x')) {
        sides.push_back(count_in(part).value_or(0));
        if (sides.back() > ImageBuffer::max_side || (sides.back() == 0 && !part.empty())) {
            return {};
        }
    }
    return sides.size() == 2 ? Dimensions{sides[0], sides[1]} : Dimensions{};
}

std::string StepSyntax::usage() const {
    std::string text{name};
    for (const StepParameter& parameter : parameters) {
        std::string placeholder{parameter.name};
        for (char& letter : placeholder) {
            letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        }
        const auto& fallback = parameter.fallback;
        text += parameter.repeats   ? fmt::format("[:{}={}]...", parameter.name, fallback.value_or(""))
                : !fallback         ? fmt::format(":{}", placeholder)
                : fallback->empty() ? fmt::format("[:{}]", placeholder)
                                    : fmt::format("[:{}={}]", parameter.name, *fallback);
    }
    return text;
}

StepArguments::StepArguments(const StepSyntax& syntax, std::string_view step) : syntax_{&syntax} {
    const std::vector<StepParameter>& parameters = syntax.parameters;
    std::vector<std::optional<std::string>> given(parameters.size());
    const std::vector<std::string_view> parts = split_at(step, ':');
    std::size_t next_in_order = 0;
    std::string* open_text = nullptr;
    for (const std::string_view part : std::span{parts}.subspan(1)) {
        const std::string_view name = part.substr(0, part.find('='));
        const bool is_assignment = name.size() < part.size();
        const std::string_view value = part.substr(is_assignment ? name.size() + 1 : 0);
        const std::optional<std::size_t> named = is_assignment ? find(name) : std::nullopt;
        if (!named && open_text != nullptr) {
            open_text->append(":").append(part);
            continue;
        }
        if (named && parameters[*named].repeats) {
            open_text = &repeated_.emplace_back(value);
            continue;
        }
        const std::size_t index = named ? *named : next_in_order++;
        const bool is_text = index < parameters.size() && parameters[index].is_text;
        if (is_assignment && !named && !is_text) {
            throw ArgumentError{fmt::format("there is no parameter '{}'", name)};
        }
        if (index >= parameters.size() || parameters[index].repeats) {
            throw ArgumentError{"there are too many values"};
        }
        if (given[index]) {
            throw ArgumentError{fmt::format("'{}' is given twice", parameters[index].name)};
        }
        std::string& stored = given[index].emplace(named ? value : part);
        open_text = is_text ? &stored : nullptr;
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const std::optional<std::string>& value = given[index] ? given[index] : parameters[index].fallback;
        if (!value || (given[index] && value->empty())) {
            throw ArgumentError{fmt::format("'{}' needs a value", parameters[index].name)};
        }
        values_.push_back(*value);
    }
}

std::optional<std::size_t> StepArguments::find(std::string_view name) const {
    const std::vector<StepParameter>& parameters = syntax_->parameters;
    const auto found = std::ranges::find(parameters, name, &StepParameter::name);
    return found != parameters.end() ? std::optional<std::size_t>{found - parameters.begin()} : std::nullopt;
}

std::size_t StepArguments::index_of(std::string_view name) const {
    return find(name).value();
}

const std::string& StepArguments::text(std::string_view name) const {
    return values_[index_of(name)];
}

void StepArguments::refuse(std::string_view name, std::string_view wanted) const {
    throw ArgumentError{fmt::format("'{}' must be {}, but is '{}'", name, wanted, text(name))};
}

double StepArguments::real(std::string_view name) const {
    const std::optional<double> value = finite_number_in(text(name));
    if (!value) {
        refuse(name, "a number");
    }
    return *value;
}

float StepArguments::narrow(std::string_view name, double value) const {
    if (std::abs(value) > std::numeric_limits<float>::max()) {
        refuse(name, "within the range of a float");
    }
    return static_cast<float>(value);
}

int StepArguments::whole(std::string_view name, double value) const {
    if (std::trunc(value) != value || std::abs(value) > INT_MAX) {
        refuse(name, "a whole number of at most 31 bits");
    }
    return static_cast<int>(value);
}

std::size_t StepArguments::count(std::string_view name) const {
    const int value = integer(name);
    if (value < 0) {
        refuse(name, "0 or more");
    }
    return static_cast<std::size_t>(value);
}

Dimensions StepArguments::size(std::string_view name) const {
    const Dimensions value = partial_size_in(text(name));
    if (value.width == 0 || value.height == 0) {
        refuse(name, "like 640x480");
    }
    return value;
}

std::vector<double> StepArguments::reals(std::string_view name, std::string_view list) const {
    std::vector<double> values;
    for (const std::string_view item : split_at(list, ',')) {
        const std::optional<double> value = finite_number_in(item);
        if (!value) {
            refuse(name, "numbers with commas between them");
        }
        values.push_back(*value);
    }
    return values;
}

std::vector<int> StepArguments::integers(std::string_view name) const {
    std::vector<int> values;
    for (const double value : reals(name, text(name))) {
        values.push_back(whole(name, value));
    }
    return values;
}

std::vector<float> StepArguments::numbers(std::string_view name) const {
    std::vector<float> values;
    for (const double value : reals(name, text(name))) {
        values.push_back(narrow(name, value));
    }
    return values;
}

std::vector<std::vector<double>> StepArguments::rows(std::string_view name) const {
    std::vector<std::vector<double>> all;
    for (const std::string_view row : split_at(text(name), '/')) {
        all.push_back(reals(name, row));
        if (all.back().size() != all.front().size()) {
            refuse(name, "rows of the same length");
        }
    }
    return all;
}

std::vector<float> StepArguments::cells(std::string_view name) const {
    std::vector<float> values;
    for (const std::vector<double>& row : rows(name)) {
        for (const double value : row) {
            values.push_back(narrow(name, value));
        }
    }
    return values;
}

std::size_t StepArguments::choice_index(std::string_view name) const {
    const std::span choices = syntax_->parameters[index_of(name)].choices;
    const auto found = std::ranges::find(choices, text(name));
    if (found == choices.end()) {
        refuse(name, "one of " + fmt::to_string(fmt::join(choices, ", ")));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace clkit::detail

/// @file
/// What an algorithm can read: a buffer, a view, an Expression, or the counted() start of one of those.
#pragma once

#include <clkit/algorithm/expression.hpp>
#include <clkit/detail/elements.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace clkit {

template <class T>
class Counted;

namespace detail {

/// An input with its type erased.
class Input {
public:
    Input(Elements elements) : elements_{std::move(elements)} {}
    template <class T>
    Input(const BufferView<T>& view) : elements_{view} {}
    template <class T>
    Input(const Expression<T>& expression)
        : elements_{Region{expression.context(), nullptr, 0, 0}, element_type_of<T>()},
          formula_{expression.formula_} {}
    template <class T>
    Input(const Counted<T>& start) : Input{start.input_} {}
    Input(Input whole, std::optional<Elements> count) : Input{std::move(whole)} {
        counter_ = std::move(count);
    }

    /// Null for a view.
    [[nodiscard]] const Formula* formula() const noexcept { return formula_.get(); }
    /// Empty for an expression.
    [[nodiscard]] const Elements& stored() const noexcept { return elements_; }
    /// The view that counted() was given.
    [[nodiscard]] const std::optional<Elements>& counter() const noexcept { return counter_; }

    [[nodiscard]] const Context& context() const noexcept { return elements_.region.context; }
    [[nodiscard]] const ElementType& type() const noexcept { return elements_.type; }
    /// Whatever the counter holds.
    [[nodiscard]] std::size_t size() const noexcept {
        return formula_ != nullptr ? formula_->domain.size : elements_.size();
    }

private:
    Elements elements_;
    std::shared_ptr<const Formula> formula_;
    std::optional<Elements> counter_;
};

template <class T>
std::remove_const_t<T> element_of(const BufferView<T>& view);
template <class T>
T element_of(const Expression<T>& expression);
template <class T>
T element_of(const Counted<T>& start);

/// The element type of an input.
template <class Source>
using ElementOf = decltype(detail::element_of(std::declval<const Source&>()));

template <class Source, class T>
concept InputOf = std::same_as<ElementOf<Source>, T>;

template <class Source>
concept ArithmeticInput = Arithmetic<ElementOf<Source>>;

template <class Source>
concept IntegerInput = std::integral<ElementOf<Source>>;

/// A `Wide` holds every `Narrow` exactly.
template <class Wide, class Narrow>
concept Holds = std::numeric_limits<Wide>::digits >= std::numeric_limits<Narrow>::digits &&
                (std::is_signed_v<Wide> || std::is_unsigned_v<Narrow>)&&(std::floating_point<Wide> ||
                                                                         std::integral<Narrow>);

template <class Source, class T>
concept SummandsOf = ArithmeticInput<Source> && Holds<T, ElementOf<Source>>;

}  // namespace detail

/// The start of an input, whose length is a number on the device. counted() makes one.
template <class T>
class Counted {
public:
    using value_type = T;

    template <detail::InputOf<T> Source>
    requires(!std::same_as<Source, Counted>)
        Counted(const Source& input, const BufferView<const std::uint32_t>& count)
        : input_{input, detail::Elements{count}} {}

    /// Of the whole input. It is this size that other arguments must match.
    [[nodiscard]] std::size_t size() const noexcept { return input_.size(); }
    [[nodiscard]] const Context& context() const noexcept { return input_.context(); }

private:
    friend class detail::Input;

    detail::Input input_;
};

/// The first `min(count[0], input.size())` elements of `input`. The algorithm that gets them reads `count` on
/// the device, and leaves its outputs untouched beyond its results.
template <class Source>
[[nodiscard]] Counted<detail::ElementOf<Source>> counted(const Source& input,
                                                         const BufferView<const std::uint32_t>& count) {
    return {input, count};
}

}  // namespace clkit

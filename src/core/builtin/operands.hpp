// The checks on the buffers and images that built-in functions are given.
#pragma once

#include <clkit/core/error.hpp>
#include <clkit/detail/elements.hpp>

#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

namespace clkit::detail {

/// An argument under its parameter's name. It only refers to the memory, because the atomic operations of
/// each copy would show in a short call.
struct Operand {
    struct Extent {
        std::size_t width;
        std::size_t height;
        friend bool operator==(const Extent&, const Extent&) = default;
    };

    Operand(std::string_view parameter, const Region& memory, const ElementType& element)
        : name{parameter}, region{memory}, type{element} {}
    Operand(std::string_view parameter, const Elements& elements)
        : Operand{parameter, elements.region, elements.type} {}
    template <class T>
    Operand(std::string_view parameter, const BufferView<T>& view, std::optional<Extent> pixels = {})
        : name{parameter}, region{region_of(view)}, type{element_type_of<T>()}, extent{pixels} {}

    Operand(std::string_view, const Region&&, const ElementType&) = delete;
    Operand(std::string_view, const Elements&&) = delete;
    template <class T>
    Operand(std::string_view, const BufferView<T>&&, std::optional<Extent> = {}) = delete;

    [[nodiscard]] std::size_t size() const noexcept { return region.bytes / type.size; }

    std::string_view name;
    const Region& region;
    ElementType type;
    std::optional<Extent> extent;  ///< Of an image.
};

/// Each check throws an ArgumentError that names the function and the parameters.
class OperandChecks {
public:
    /// `context` is the one whose queue will do the work.
    OperandChecks(std::string_view function, const Context& context)
        : function_{function}, context_{context} {}

    /// That the memory belongs to the context, and is neither mapped nor restricted against this use.
    void readable(const Operand& operand) const;
    void writable(const Operand& operand) const;
    void same_size(const Operand& a, const Operand& b) const;
    void apart(const Operand& a, const Operand& b) const;
    void single(const Operand& operand) const;
    /// That the device can compute with the element type.
    void computable(const Operand& operand) const { computable(operand.name, operand.type); }
    void computable(std::string_view name, const ElementType& type) const;

    template <class... Values>
    [[noreturn]] void refuse(fmt::format_string<Values...> reason, Values&&... values) const {
        throw ArgumentError{
            fmt::format("{}: {}", function_, fmt::format(reason, std::forward<Values>(values)...))};
    }

protected:
    [[nodiscard]] const Context& context() const noexcept { return context_; }
    void same_count(std::string_view a, std::size_t a_size, std::string_view b, std::size_t b_size) const;

private:
    std::string_view function_;
    const Context& context_;
};

}  // namespace clkit::detail

/// @file
/// What can be passed to a kernel besides numbers, vectors, structs, buffers and images.
#pragma once

#include <clkit/core/buffer_view.hpp>
#include <clkit/detail/count.hpp>
#include <clkit/detail/element_type.hpp>
#include <clkit/detail/object.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <variant>

namespace clkit {

/// Local memory for a `local T*` parameter: `count` elements for each work-group.
template <class T>
struct Local {
    explicit Local(detail::Count elements) : count{elements} {}
    std::size_t count;
};

/// Passes memory to a pointer that is not declared `const`, with your promise that the kernel only reads it.
/// That lets old kernels take read-only memory: `kernel(range, clkit::AssumeConst{input}, output)`.
template <class T>
struct AssumeConst {
    explicit AssumeConst(const BufferView<T>& memory) : view{memory} {}
    BufferView<T> view;
};

/// The bytes of a by-value parameter, copied at once. Only their number is checked.
struct RawBytes {
    const void* data = nullptr;
    std::size_t size = 0;
};

/// A number of any type, for Kernel::set_numbers(). A whole number keeps all its 64 bits.
struct Number : std::variant<std::int64_t, std::uint64_t, double> {
    Number() = default;

    // A plain variant finds an `unsigned` ambiguous, which would make `std::vector<Number>{5u}` five zeros.
    template <std::integral T>
    Number(T value) noexcept
        : variant{std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{value}} {}
    template <std::floating_point T>
    Number(T value) noexcept : variant{static_cast<double>(value)} {}
};

namespace detail {

/// One argument with its host type erased. It refers to the caller's object and lasts for one call.
struct Argument {
    enum class Kind { number, value, raw_bytes, local, null, buffer, image, texture, sampler };

    Kind kind = Kind::number;
    ElementType type;
    Number number;
    const void* data = nullptr;      ///< A value or raw bytes.
    std::size_t count = 0;           ///< Elements of local memory, or an image's width.
    const Region* region = nullptr;  ///< A buffer or an image.
    const Object* object = nullptr;  ///< A texture or a sampler.
    bool read_only = false;
    bool is_assumed_const = false;
};

template <class T>
concept PassedByValue = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T> &&
                        !std::is_null_pointer_v<T> && !std::ranges::borrowed_range<T>;

// Argument-dependent lookup on `Argument` finds the overloads that later headers add.
template <PassedByValue T>
void describe(Argument& argument, const T& value) {
    argument.type = element_type_of<T>();
    if constexpr (std::is_enum_v<T>) {
        describe(argument, static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
        argument.number = static_cast<double>(value);
    } else if constexpr (std::is_signed_v<T>) {
        argument.number = std::int64_t{value};
    } else if constexpr (std::is_unsigned_v<T>) {
        argument.number = std::uint64_t{value};
    } else {
        argument.kind = Argument::Kind::value;
        argument.data = &value;
    }
}

inline void describe(Argument& argument, const Number& number) {
    std::visit([&](auto value) { describe(argument, value); }, number);
}

inline void describe(Argument& argument, const RawBytes& bytes) {
    argument.kind = Argument::Kind::raw_bytes;
    argument.type.size = bytes.size;
    argument.data = bytes.data;
}

template <class T>
void describe(Argument& argument, const Local<T>& local) {
    argument.kind = Argument::Kind::local;
    argument.type = element_type_of<T>();
    argument.count = local.count;
}

template <class T>
void describe(Argument& argument, const BufferView<T>& view) {
    argument.kind = Argument::Kind::buffer;
    argument.type = element_type_of<T>();
    argument.region = &region_of(view);
    argument.read_only = std::is_const_v<T>;
}

template <class T>
void describe(Argument& argument, const AssumeConst<T>& memory) {
    describe(argument, memory.view);
    argument.is_assumed_const = true;
}

// A template, so that 0 and pointers do not convert to it.
template <std::same_as<std::nullptr_t> T>
void describe(Argument& argument, const T& /*null*/) {
    argument.kind = Argument::Kind::null;
}

template <class T>
Argument make_argument(const T& value) {
    Argument argument;
    if constexpr (requires { describe(argument, value); }) {
        describe(argument, value);
    } else {
        static_assert(sizeof(T) == 0,
                      "a kernel cannot reach host memory: copy pointers and containers into a clkit::Buffer");
    }
    return argument;
}

}  // namespace detail
}  // namespace clkit

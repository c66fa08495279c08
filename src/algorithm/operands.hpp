// Checking the arguments of scans and sorts, and handing them to kernels.
#pragma once

#include <clkit/detail/elements.hpp>

#include "core/builtin/builtin.hpp"

#include <cstddef>
#include <string_view>

namespace clkit::detail {

using Bytes = BufferView<std::byte>;

inline Bytes bytes_of(const Elements& elements) {
    return Internals::make<Bytes>(elements.region);
}

/// For a parameter that a launch does not use.
inline Bytes no_bytes(const Context& context) {
    return Internals::make<Bytes>(Region{context, nullptr, 0, 0});
}

/// The whole buffer, which kernels take together with the view's offset.
inline Bytes buffer_of(const Elements& elements) {
    return from_start(bytes_of(elements));
}

inline Elements scratch_elements(const Context& context, std::size_t count, const ElementType& type) {
    return {borrow_scratch(context, count, type.size), type};
}

/// An element of any size, as kernels move it.
struct Words {
    explicit Words(std::size_t element_size);

    std::size_t size;  ///< Of one word: 1, 2, 4 or 8 bytes.
    std::size_t count;

    /// The unsigned type of OpenCL C.
    [[nodiscard]] const char* type() const noexcept;
};

/// Throws ArgumentErrors that name a function and its parameters.
class ArgumentChecks {
public:
    struct Named {
        std::string_view name;
        const Elements& elements;
    };

    ArgumentChecks(std::string_view function, const Context& context)
        : function_{function}, context_{context} {}

    void readable(const Named& argument) const;
    void writable(const Named& argument) const;
    void same_size(const Named& a, const Named& b) const;
    void apart(const Named& a, const Named& b) const;
    void single(const Named& argument) const;
    /// That the device can compute with the element type.
    void computable(const Named& argument) const;
    [[noreturn]] void refuse(std::string_view reason) const;

private:
    std::string_view function_;
    const Context& context_;
};

}  // namespace clkit::detail

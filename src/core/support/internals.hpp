// The library's way into the private parts of its public classes.
#pragma once

#include <clkit/detail/shared.hpp>

#include <utility>

namespace clkit::detail {

struct Internals {
    template <class T, class... Arguments>
    static T make(Arguments&&... arguments) {
        return T{std::forward<Arguments>(arguments)...};
    }

    template <class Device>
    static const auto& facts(const Device& device) noexcept {
        return *device.facts_;
    }

    template <class Image>
    static const auto& pixels(const Image& image) noexcept {
        return image.pixels_;
    }

    /// Of a Range or of BuildOptions.
    template <class Builder>
    static const auto& spec(const Builder& builder) noexcept {
        return builder.spec_;
    }

    /// Kernel::operator(), for a list of arguments that is put together at run time.
    template <class Kernel, class Range, class Arguments>
    static void launch(const Kernel& kernel, const Range& range, const Arguments& arguments) {
        kernel.launch_with(range, arguments);
    }

    template <class Handle>
    static const auto& state(const Handle& handle) noexcept {
        return handle.state_;
    }
};

}  // namespace clkit::detail

// Calling libpng, which reports errors by longjmp().
#pragma once

#include <clkit/core/error.hpp>

#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <new>
#include <string_view>

namespace clkit::detail {

inline constexpr std::string_view png_end_chunk{"\0\0\0\0IEND\xAE\x42\x60\x82", 12};

/// The error pointer of a libpng structure, with fail() and warn() as its handlers.
class PngErrors {
public:
    /// Returns whether `calls` came to their end. They must create nothing that has a destructor.
    template <class Calls>
    [[nodiscard]] bool attempt(png_structp png, const Calls& calls) {
        if (setjmp(png_jmpbuf(png)) == 0) {
            calls();
            return true;
        }
        if (is_out_of_memory_) {
            throw std::bad_alloc{};
        }
        return false;
    }

    /// For a callback that allocates: neither may an exception cross libpng, nor a jump leave a handler.
    template <class Action>
    static void allocating(png_structp png, const Action& action) {
        try {
            return action();
        } catch (const std::bad_alloc&) {
            of(png).is_out_of_memory_ = true;
        }
        png_error(png, "out of memory");
    }

    [[nodiscard]] std::string_view message() const { return message_.data(); }

    static void fail(png_structp png, png_const_charp message) {
        PngErrors& errors = of(png);
        std::snprintf(errors.message_.data(), errors.message_.size(), "%s", message);
        png_longjmp(png, 1);
    }

    /// libpng would go on without the transparency. Its other warnings are about oddities that do no harm.
    static void warn(png_structp png, png_const_charp message) {
        if (std::string_view{message} == "tRNS: CRC error") {
            fail(png, message);
        }
    }

private:
    static PngErrors& of(png_structp png) { return *static_cast<PngErrors*>(png_get_error_ptr(png)); }

    std::array<char, 256> message_{};
    bool is_out_of_memory_ = false;
};

}  // namespace clkit::detail

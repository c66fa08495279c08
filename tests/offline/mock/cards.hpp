// The GPUs that the mock driver can claim to be.
#pragma once

#include <CL/cl_ext.h>

#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>

namespace mock {

/// The answer to a query, as the bytes that the driver hands out.
struct Answer {
    Answer(const char* text) : bytes{text, std::strlen(text) + 1} {}  // NOLINT(*-explicit-*)
    Answer(const std::string& text) : Answer{text.c_str()} {}         // NOLINT(*-explicit-*)

    template <class T>
    requires std::is_trivially_copyable_v<T> &&
        (!std::is_array_v<T>)Answer(const T& value)                   // NOLINT(*-explicit-*)
        : bytes{reinterpret_cast<const char*>(&value), sizeof(T)} {}  // NOLINT(bugprone-sizeof-expression)

    std::string bytes;
};

using Answers = std::map<cl_uint, Answer>;

struct Card {
    Answers platform;
    Answers device;
    std::size_t max_group_size;
    std::size_t warp_width;
};

/// By its compiler's name for the architecture, such as "sm_90". @throws std::invalid_argument
Card card_named(std::string_view name);

}  // namespace mock

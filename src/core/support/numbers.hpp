// Reading a number from text. No locale matters.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace clkit::detail {

// Both give nothing unless all of `text` is the number, apart from blanks and a plus sign.
std::optional<std::size_t> count_in(std::string_view text);
/// A number beyond the range of a double is infinite, or is refused.
std::optional<double> real_in(std::string_view text);

}  // namespace clkit::detail

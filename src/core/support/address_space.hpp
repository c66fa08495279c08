// How close the process is to a limit on its memory, such as that of `ulimit -v`.
#pragma once

#include <cstddef>

namespace clkit::detail {

/// Whether a block of `bytes` could be allocated now, and leave `reserve_bytes` for small ones. True where
/// the system cannot tell.
bool has_address_space(std::size_t bytes, std::size_t reserve_bytes) noexcept;

}  // namespace clkit::detail

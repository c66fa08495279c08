// Large blocks of host memory, straight from the system. The heap would keep them once they are freed, and
// would take small pages, whose first touch costs more than most CPU kernels do.
#pragma once

#include <cstddef>
#include <memory>

namespace clkit::detail {

using HostPages = std::shared_ptr<void>;

/// Null where the system cannot give them, or where `bytes` are few enough for the heap.
HostPages allocate_host_pages(std::size_t bytes);

/// A hint for a block that is about to be filled, wherever it came from.
void prefer_huge_pages(void* start, std::size_t bytes) noexcept;

}  // namespace clkit::detail

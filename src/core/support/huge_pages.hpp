// Host memory in huge pages. Touching small pages for the first time costs more than most CPU kernels do.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace clkit::detail {

struct FreePages {
    void operator()(void* pages) const noexcept { std::free(pages); }
};

using HugePages = std::unique_ptr<void, FreePages>;

/// Null where the system has none, or where `bytes` are too few to fill several.
HugePages allocate_huge_pages(std::size_t bytes);

}  // namespace clkit::detail

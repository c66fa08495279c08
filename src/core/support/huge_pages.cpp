#include "core/support/huge_pages.hpp"

#include "core/support/arithmetic.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace clkit::detail {

HugePages allocate_huge_pages([[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    constexpr std::size_t page_bytes = std::size_t{2} << 20;
    constexpr std::size_t min_bytes = 4 * page_bytes;
    if (bytes >= min_bytes) {
        const std::size_t whole_bytes = round_up(bytes, page_bytes);
        HugePages pages{std::aligned_alloc(page_bytes, whole_bytes)};
        if (pages) {
            madvise(pages.get(), whole_bytes, MADV_HUGEPAGE);  // Only a hint.
        }
        return pages;
    }
#endif
    return nullptr;
}

}  // namespace clkit::detail

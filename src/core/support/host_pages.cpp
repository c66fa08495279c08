#include "core/support/host_pages.hpp"

#include "core/support/arithmetic.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace clkit::detail {

HostPages allocate_host_pages([[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    constexpr std::size_t min_bytes = std::size_t{1} << 20;
    constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
    if (bytes < min_bytes) {
        return nullptr;
    }
    const bool fills_huge_pages = bytes >= 4 * huge_page_bytes;
    const std::size_t used_bytes = fills_huge_pages ? round_up(bytes, huge_page_bytes) : bytes;
    const std::size_t mapped_bytes = used_bytes + (fills_huge_pages ? huge_page_bytes : 0);
    void* const mapped =
        mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
        return nullptr;
    }
    void* start = mapped;
    if (std::size_t room = mapped_bytes; fills_huge_pages) {
        std::align(huge_page_bytes, used_bytes, start, room);
        madvise(start, used_bytes, MADV_HUGEPAGE);  // Only a hint.
    }
    return {start, [=](void* /*start*/) { munmap(mapped, mapped_bytes); }};
#else
    return nullptr;
#endif
}

}  // namespace clkit::detail

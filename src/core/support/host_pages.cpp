#include "core/support/host_pages.hpp"

#include "core/support/arithmetic.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace clkit::detail {
namespace {

[[maybe_unused]] constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef __linux__
    if (std::align(huge_page_bytes, huge_page_bytes, start, bytes) != nullptr) {
        madvise(start, bytes / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
    }
#endif
}

HostPages allocate_host_pages([[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    constexpr std::size_t min_bytes = std::size_t{1} << 20;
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
        prefer_huge_pages(start, used_bytes);
    }
    return {start, [=](void* /*start*/) { munmap(mapped, mapped_bytes); }};
#else
    return nullptr;
#endif
}

}  // namespace clkit::detail

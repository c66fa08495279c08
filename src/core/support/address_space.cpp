#include "core/support/address_space.hpp"

#include <array>
#include <memory>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace clkit::detail {

HeldRange::HeldRange([[maybe_unused]] std::size_t bytes) noexcept {
#ifdef __linux__
    void* const start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        is_held_ = false;
        return;
    }
    range_ = {static_cast<std::byte*>(start), bytes};
#endif
}

HeldRange::~HeldRange() {
    if (!range_.empty()) {
#ifdef __linux__
        munmap(range_.data(), range_.size());
#endif
    }
}

// The heap keeps the addresses of what was freed, and has them in pieces.
bool heap_has_room(std::size_t bytes, std::size_t reserve_bytes) noexcept {
    constexpr std::size_t reserve_pieces = 32;
    const auto release = [](void* piece) { ::operator delete(piece); };
    std::array<std::unique_ptr<void, decltype(release)>, reserve_pieces + 1> pieces;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        pieces[index].reset(
            ::operator new(index == 0 ? bytes : reserve_bytes / reserve_pieces, std::nothrow));
        if (!pieces[index]) {
            return false;
        }
    }
    return true;
}

}  // namespace clkit::detail

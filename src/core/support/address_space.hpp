// How close the process is to a limit on its memory, such as that of `ulimit -v`.
#pragma once

#include <cstddef>
#include <span>

namespace clkit::detail {

/// Addresses that nothing else can take while it lives.
class HeldRange {
public:
    explicit HeldRange(std::size_t bytes) noexcept;
    HeldRange(const HeldRange&) = delete;
    HeldRange& operator=(const HeldRange&) = delete;
    ~HeldRange();

    /// False if there were not so many. True where the system cannot tell.
    [[nodiscard]] bool is_held() const noexcept { return is_held_; }

private:
    std::span<std::byte> range_;
    bool is_held_ = true;
};

inline bool can_map(std::size_t bytes) noexcept {
    return HeldRange{bytes}.is_held();
}

/// Whether the heap has a block of `bytes`, and `reserve_bytes` for small ones. For a moment, the question
/// may take all the memory that is left.
bool heap_has_room(std::size_t bytes, std::size_t reserve_bytes) noexcept;

}  // namespace clkit::detail

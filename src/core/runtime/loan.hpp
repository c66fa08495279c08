// The caller's own memory, lent to the device by Buffer::wrap() for as long as the caller has a view of it.
// A stored argument does not prolong a loan, because the caller frees the memory without a thought of it.
#pragma once

#include <clkit/detail/region.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>

namespace clkit::detail {

class Loan {
public:
    Loan(std::span<const std::byte> host, bool is_const) : host_{host}, is_const_{is_const} {}

    [[nodiscard]] bool is_const() const noexcept { return is_const_; }
    /// If not, the memory stays with the driver for as long as the caller holds its queue's command mutex.
    [[nodiscard]] bool has_ended() const noexcept { return has_ended_; }

    void note_write() noexcept { may_be_written_ = true; }

    /// Waits for the work on `memory`, leaves its contents in the caller's, and takes it from the driver.
    void end(const Context& context, Memory& memory) noexcept;

private:
    void write_back(const Context& context, Memory& memory) const;

    std::span<const std::byte> host_;
    bool is_const_;
    std::atomic<bool> may_be_written_ = false;
    std::atomic<bool> has_ended_ = false;
};

/// `region`, without a claim on the caller's own memory.
Region without_claim(Region region);

/// Memory whose loan ends with the last copy of this pointer. Its `shared_from_this()` is no such copy.
std::shared_ptr<Memory> lend(const Context& context, std::span<const std::byte> host, Access access,
                             bool is_const);

}  // namespace clkit::detail

#include "core/launch/guard_zones.hpp"

#include <clkit/core/error.hpp>

#include "core/runtime/command.hpp"
#include "core/runtime/guard_margin.hpp"
#include "core/runtime/scratch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace clkit::detail {
namespace {

/// Floats get signalling NaNs, since arithmetic changes those and would leave a quiet one as it is. Each
/// parameter has its own bytes, so that a copy from one zone to another shows.
std::uint64_t guard_word(Scalar scalar, std::size_t parameter) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    constexpr std::uint64_t first_byte = 0xA5;
    constexpr std::size_t distinct_bytes = 0x50;
    const std::uint64_t word = (first_byte + parameter % distinct_bytes) * each_byte;
    const auto as_nans = [&](std::uint64_t exponents, std::uint64_t quiet_bits) {
        return (word | exponents) & ~quiet_bits;
    };
    switch (scalar) {
        case Scalar::f16: return as_nans(0x7C007C007C007C00, 0x0200020002000200);
        case Scalar::f64: return as_nans(0x7FF0000000000000, 0x0008000000000000);
        case Scalar::f32:
        case Scalar::none: return as_nans(0x7F8000007F800000, 0x0040000000400000);
        default: return word;
    }
}

}  // namespace

void GuardZones::surround(cl_mem buffer, std::size_t start, std::size_t bytes, const Neighbour& first,
                          const Neighbour& last) {
    // One buffer may be several arguments that are only read.
    if (std::ranges::none_of(zones_, [&](const Zone& zone) { return zone.buffer() == buffer; })) {
        lay(buffer, start + bytes, last, false);
        if (start >= guard_zone_bytes) {
            lay(buffer, start - guard_zone_bytes, first, true);
        }
    }
}

void GuardZones::lay(cl_mem buffer, std::size_t start, const Neighbour& neighbour, bool is_before) {
    const std::uint64_t word =
        guard_word(signature_.parameters[neighbour.index].type.scalar, neighbour.index);
    // A fill must start at a multiple of its pattern's size.
    const std::size_t period = std::gcd(start, sizeof word);
    enqueue_copy(context_, "fill", guard_zone_bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueFillBuffer(queue, buffer, &word, period, start, guard_zone_bytes, 0, nullptr, event);
    });
    zones_.push_back({cl::Memory{buffer, true}, start, neighbour, is_before, word, period});
}

void GuardZones::fetch() {
    if (zones_.empty()) {
        return;
    }
    // One read, since each costs a GPU as much as several copies.
    found_.resize(zones_.size() * guard_zone_bytes);
    const Region gathered = borrow_scratch(context_, found_.size(), 1);
    for (std::size_t index = 0; index < zones_.size(); ++index) {
        enqueue_copy(context_, "copy", guard_zone_bytes, [&](cl_command_queue queue, cl_event* event) {
            return clEnqueueCopyBuffer(queue, zones_[index].buffer(), gathered.handle(Use::write),
                                       zones_[index].start, index * guard_zone_bytes, guard_zone_bytes, 0,
                                       nullptr, event);
        });
    }
    fetching_ = gathered.read_async(found_.data(), found_.size(), 1);
}

void GuardZones::check() const {
    fetching_.wait();
    for (std::size_t index = 0; index < zones_.size(); ++index) {
        check(zones_[index], std::span{found_}.subspan(index * guard_zone_bytes, guard_zone_bytes));
    }
}

void GuardZones::check(const Zone& zone, std::span<const std::byte> found) const {
    const auto pattern = std::bit_cast<std::array<std::byte, sizeof zone.word>>(zone.word);
    const auto period = static_cast<std::ptrdiff_t>(zone.period);
    if (std::equal(found.begin(), found.begin() + period, pattern.begin()) &&
        std::equal(found.begin() + period, found.end(), found.begin())) {
        return;
    }
    // The write nearest to the memory is most likely the first that went wrong.
    std::size_t distance = 0;
    const auto byte_at = [&] { return zone.is_before ? found.size() - 1 - distance : distance; };
    while (found[byte_at()] == pattern.at(byte_at() % zone.period)) {
        ++distance;
    }
    const Neighbour& neighbour = zone.neighbour;
    throw Error{fmt::format(
        "Kernel '{}': parameter {} ({}) was written at element {}{}, outside its {} elements",
        signature_.name, neighbour.index, signature_.parameters[neighbour.index].declaration(),
        zone.is_before ? "-" : "",
        (distance + (zone.is_before ? neighbour.element_bytes : neighbour.bytes)) / neighbour.element_bytes,
        neighbour.bytes / neighbour.element_bytes)};
}

}  // namespace clkit::detail

#include "core/runtime/overlap.hpp"

#include "core/runtime/memory.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

cl_mem root_of(const Region& region) {
    return region.memory ? region.memory->root() : nullptr;
}

}  // namespace

bool share_buffer(const Region& a, const Region& b) noexcept {
    return root_of(a) == root_of(b);
}

cl_mem whole_buffer(const Region& region, Use use) {
    return region.handle(use) != nullptr ? root_of(region) : nullptr;
}

std::size_t start_in_buffer(const Region& region) noexcept {
    return region.offset + (region.memory ? region.memory->offset_in_root() : 0);
}

bool overlap(const Region& a, const Region& b) noexcept {
    return share_buffer(a, b) && std::max(start_in_buffer(a), start_in_buffer(b)) <
                                     std::min(start_in_buffer(a) + a.bytes, start_in_buffer(b) + b.bytes);
}

bool same_bytes(const Region& a, const Region& b) noexcept {
    return share_buffer(a, b) && start_in_buffer(a) == start_in_buffer(b) && a.bytes == b.bytes;
}

}  // namespace clkit::detail

#include "core/runtime/overlap.hpp"

#include "core/runtime/memory.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

cl_mem root_of(const Region& region) {
    return region.memory ? region.memory->root() : nullptr;
}

std::size_t start_of(const Region& region) {
    return region.offset + (region.memory ? region.memory->offset_in_root() : 0);
}

}  // namespace

bool overlap(const Region& a, const Region& b) noexcept {
    return root_of(a) == root_of(b) &&
           std::max(start_of(a), start_of(b)) < std::min(start_of(a) + a.bytes, start_of(b) + b.bytes);
}

bool same_bytes(const Region& a, const Region& b) noexcept {
    return root_of(a) == root_of(b) && start_of(a) == start_of(b) && a.bytes == b.bytes;
}

}  // namespace clkit::detail

#include "core/runtime/stamped_words.hpp"

#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

namespace clkit::detail {

StampedWords StampedWorkspace::take(const Context& context, std::size_t count) {
    constexpr std::size_t least_bytes = std::size_t{16} << 10;
    const std::size_t needed = std::bit_ceil(std::max(count * sizeof(std::uint64_t), least_bytes));
    const std::lock_guard lock{mutex_};
    if (!memory_ || bytes_ < needed || last_stamp_ == std::numeric_limits<std::uint32_t>::max()) {
        memory_ = std::make_shared<Memory>(context, std::vector<std::byte>(needed), Access::read_write);
        bytes_ = needed;
        last_stamp_ = 0;
    }
    return {{context, memory_, 0, bytes_}, ++last_stamp_};
}

void StampedWorkspace::release() {
    const std::lock_guard lock{mutex_};
    memory_.reset();
}

StampedWorkspace& stamped_workspace(const Context& context) noexcept {
    return state_of(context).stamped_workspace;
}

}  // namespace clkit::detail

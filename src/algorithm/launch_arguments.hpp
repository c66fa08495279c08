// The arguments of a built-in algorithm's kernel, where one value of the host may stand for several.
#pragma once

#include <clkit/algorithm/input.hpp>

#include "algorithm/elements.hpp"
#include "core/runtime/data_faults.hpp"
#include "core/runtime/stamped_words.hpp"

#include <cstdint>
#include <forward_list>
#include <optional>
#include <vector>

namespace clkit::detail {

/// For LENGTH_PARAMETERS of kernels/algorithm/input.cl.
struct Length {
    std::size_t capacity;
    std::optional<Elements> counter{};
};

inline Length length_of(const Input& input) {
    return {input.size(), input.counter()};
}

/// Of inputs that InputChecks::equal_sizes() has passed.
inline Length length_of(const Input& a, const Input& b) {
    return length_of(a.counter() ? a : b);
}

/// For PREFIX_PARAMETERS of kernels/block/tile_prefix.cl.
struct TileSums {
    /// Null if the launch has no use for it.
    const Region* memory;
    std::uint32_t stamp = 0;
    bool is_counting = false;
};

/// The buffer that a region lies in, as bytes from its start, or a null pointer.
struct WholeBuffer {
    const Region* region;
};

/// It refers to what it is given.
class LaunchArguments {
public:
    LaunchArguments() { arguments_.reserve(usual_count); }

    template <class T>
    void add(const T& value) {
        // In place, since a copy would have to wait for the stores of the members.
        describe(arguments_.emplace_back(), value);
    }
    void add(WholeBuffer buffer) {
        if (buffer.region == nullptr) {
            return add(nullptr);
        }
        // Most start their buffer, and need no copy, whose atomic operations would show in a short call.
        const Region& part = *buffer.region;
        add_region<std::byte>(part.offset == 0 ? part : buffers_.emplace_front(from_start(part)));
    }
    /// For VIEW_PARAMETERS of kernels/block/tile.cl.
    void add(const Elements& elements) { add_all(WholeBuffer{&elements.region}, elements.region.offset); }
    void add(const Length& length) {
        constexpr std::uint64_t not_counted = UINT64_MAX;
        add(length.capacity);
        length.counter ? add(*length.counter) : add_all(nullptr, not_counted);
    }
    void add(const FaultSlot& slot) {
        add_region<std::uint32_t>(slot.table);
        add(slot.index);
        add_region<std::uint32_t>(slot.flag);
    }
    void add(const StampedWords& words) { add_all(WholeBuffer{&words.memory}, words.stamp); }
    void add(const TileSums& sums) { add_all(WholeBuffer{sums.memory}, sums.stamp, sums.is_counting); }

    template <class... Values>
    void add_all(const Values&... values) {
        (add(values), ...);
    }

    void launch(const Kernel& kernel, const Range& range) const {
        Internals::launch(kernel, range, arguments_);
    }

private:
    static constexpr std::size_t usual_count = 24;

    template <class T>
    void add_region(const Region& region) {
        Argument& argument = arguments_.emplace_back();
        argument.kind = Argument::Kind::buffer;
        argument.type = element_type_of<T>();
        argument.region = &region;
    }

    std::forward_list<Region> buffers_;
    std::vector<Argument> arguments_;
};

/// For a kernel that reads no input.
template <class... Values>
void launch(const Kernel& kernel, const Range& range, const Values&... values) {
    LaunchArguments arguments;
    arguments.add_all(values...);
    arguments.launch(kernel, range);
}

}  // namespace clkit::detail

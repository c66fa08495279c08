// The checked mode: a pattern on both sides of a kernel's memory, which shows where the kernel wrote outside.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/core/event.hpp>

#include "core/driver/cl_api.hpp"
#include "core/driver/signature.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clkit::detail {

/// The zones of one launch.
class GuardZones {
public:
    /// The argument that a zone touches.
    struct Neighbour {
        std::size_t index;
        std::size_t element_bytes;
        std::size_t bytes;
    };

    GuardZones(const Context& context, const Signature& signature)
        : context_{context}, signature_{signature} {}

    /// Enqueues the pattern around the `bytes` at `start` in `buffer`, which has a guard_margin() on each
    /// side.
    void surround(cl_mem buffer, std::size_t start, std::size_t bytes, const Neighbour& first,
                  const Neighbour& last);

    /// Enqueues reading all zones back.
    void fetch();

    /// Waits for that. @throws Error that names the kernel, the parameter and the element.
    void check() const;

private:
    struct Zone {
        cl::Memory buffer;
        std::size_t start;
        Neighbour neighbour;
        bool is_before;
        /// The pattern repeats the first `period` bytes of this.
        std::uint64_t word;
        std::size_t period;
    };

    void lay(cl_mem buffer, std::size_t start, const Neighbour& neighbour, bool is_before);
    void check(const Zone& zone, std::span<const std::byte> found) const;

    const Context& context_;
    const Signature& signature_;
    std::vector<Zone> zones_;
    std::vector<std::byte> found_;
    Transfer fetching_;  ///< After `found_`, since a Transfer waits when it goes.
};

}  // namespace clkit::detail

// Memory that a kernel cannot be given as it is: a slice that starts inside its buffer, or an ImageBuffer for
// an `image2d_t`. A sub-buffer, a copy or an image stands in for it during one launch.
#pragma once

#include <clkit/core/argument.hpp>

#include "core/driver/cl_api.hpp"
#include "core/driver/signature.hpp"
#include "core/runtime/image_twin.hpp"

#include <optional>
#include <span>
#include <vector>

namespace clkit::detail {

[[nodiscard]] bool needs_stand_in(const Parameter& parameter, const Argument& argument) noexcept;

/// @throws ArgumentError if a stand-in would hide one argument's writes from another.
void check_stand_ins(const Signature& signature, std::span<const Argument> arguments);

class StandIns {
public:
    /// Takes checked arguments, and enqueues the copies that the kernel will read.
    StandIns(const Context& context, const Signature& signature, std::span<const Argument> arguments);

    /// Null for an argument that is bound as it is.
    [[nodiscard]] cl_mem handle(std::size_t index) const noexcept { return stand_ins_[index].memory(); }

    /// Enqueues the copies that bring the kernel's writes back.
    void copy_back() const;

private:
    struct StandIn {
        cl::Memory memory;
        std::optional<BoundImage> image;
        std::optional<Region> copy;
        const Region* written_original = nullptr;
    };

    [[nodiscard]] static StandIn for_image(const Signature& signature, std::span<const Argument> arguments,
                                           std::size_t index);
    [[nodiscard]] StandIn for_slice(const Region& region) const;
    void replace_whole_buffer(const Region& slice, std::span<const Argument> arguments);

    const Context& context_;
    std::vector<StandIn> stand_ins_;
};

}  // namespace clkit::detail

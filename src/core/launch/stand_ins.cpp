#include "core/launch/stand_ins.hpp"

#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/launch/argument_check.hpp"
#include "core/runtime/command.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"
#include "core/runtime/overlap.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

bool is_image(const Parameter& parameter) {
    return parameter.kind == Parameter::Kind::image;
}

/// Two pointers to the same slice share one stand-in, so each sees the other's writes.
bool can_share(const Parameter& first, const Region& a, const Parameter& second, const Region& b) {
    return !is_image(first) && !is_image(second) && same_bytes(a, b) && a.offset != 0;
}

/// An image that is only read is a snapshot, which later writes cannot disturb.
bool interfere(const Parameter& first, const Parameter& second) {
    const auto is_snapshot = [](const Parameter& parameter) {
        return is_image(parameter) && parameter.read_only;
    };
    return !(first.read_only && second.read_only) && !is_snapshot(first) && !is_snapshot(second);
}

}  // namespace

void check_stand_ins(const Signature& signature, std::span<const Argument> arguments) {
    for (std::size_t later = 0; later < arguments.size(); ++later) {
        for (std::size_t earlier = 0; earlier < later; ++earlier) {
            const Parameter& first = signature.parameters[earlier];
            const Parameter& second = signature.parameters[later];
            const Region* a = arguments[earlier].region;
            const Region* b = arguments[later].region;
            if (a != nullptr && b != nullptr && overlap(*a, *b) && interfere(first, second) &&
                !can_share(first, *a, second, *b) &&
                (needs_stand_in(first, arguments[earlier]) || needs_stand_in(second, arguments[later]))) {
                Slot{signature, later}.refuse(
                    "overlaps parameter '{}', and one of them may be written. Pass the whole buffer with "
                    "offsets, or clone one",
                    first.name);
            }
        }
    }
}

bool needs_stand_in(const Parameter& parameter, const Argument& argument) noexcept {
    const Region* region = argument.region;
    if (region == nullptr || is_image(parameter)) {
        return region != nullptr;
    }
    // Drivers hold the size of the whole buffer against the limit on constant memory.
    return region->bytes != 0 && (region->offset != 0 || (parameter.kind == Parameter::Kind::constant &&
                                                          region->bytes != region->memory->bytes()));
}

StandIns::StandIns(const Context& context, const Signature& signature, std::span<const Argument> arguments)
    : context_{context}, stand_ins_(arguments.size()) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = signature.parameters[index];
        if (!needs_stand_in(parameter, arguments[index])) {
            continue;
        }
        const Region& region = *arguments[index].region;
        StandIn& stand_in = stand_ins_[index];
        for (std::size_t earlier = 0; earlier < index; ++earlier) {
            if (handle(earlier) != nullptr &&
                can_share(signature.parameters[earlier], *arguments[earlier].region, parameter, region)) {
                stand_in = stand_ins_[earlier];
            }
        }
        if (is_image(parameter) && region.bytes == 0) {
            Slot{signature, index}.refuse("was given an image without pixels");
        }
        if (stand_in.memory() == nullptr) {
            stand_in = is_image(parameter) ? for_image(signature, arguments, index) : for_slice(region);
        }
        stand_in.written_original =
            (stand_in.image || stand_in.copy) && !parameter.read_only ? &region : nullptr;
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (handle(index) != nullptr && !stand_ins_[index].image && !stand_ins_[index].copy) {
            replace_whole_buffer(*arguments[index].region, arguments);
        }
    }
}

/// A slice from the start is otherwise bound as its whole buffer, and OpenCL leaves the result undefined when
/// a kernel uses both a buffer and a sub-buffer of it, and writes either.
void StandIns::replace_whole_buffer(const Region& slice, std::span<const Argument> arguments) {
    std::vector<StandIn*> from_start;
    Region start{context_, slice.memory, 0, 0};
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Region* region = arguments[index].region;
        if (region != nullptr && region->memory == slice.memory && region->bytes != 0 &&
            handle(index) == nullptr) {
            from_start.push_back(&stand_ins_[index]);
            start.bytes = std::max(start.bytes, region->bytes);
        }
    }
    if (!from_start.empty() && start.bytes < slice.memory->bytes()) {
        const StandIn shared = for_slice(start);
        for (StandIn* stand_in : from_start) {
            *stand_in = shared;
        }
    }
}

StandIns::StandIn StandIns::for_image(const Signature& signature, std::span<const Argument> arguments,
                                      std::size_t index) {
    const Region& pixels = *arguments[index].region;
    bool is_snapshot = false;
    for (std::size_t other = 0; other < arguments.size(); ++other) {
        const Region* region = arguments[other].region;
        is_snapshot |= other != index && region != nullptr && region->memory == pixels.memory &&
                       !signature.parameters[other].read_only;
    }
    const BoundImage image{pixels, arguments[index].count, is_snapshot};
    return {.memory = cl::Memory{image.handle(), true}, .image = image, .copy = {}};
}

StandIns::StandIn StandIns::for_slice(const Region& region) const {
    const Device& device = context_.device();
    if (region.offset % device.limits().slice_alignment_bytes != 0 ||
        quirks::loses_track_of_sub_buffers(device)) {
        const Region copy = region.clone();
        return {.memory = cl::Memory{copy.memory->handle(), true}, .image = {}, .copy = copy};
    }
    const cl_buffer_region extent{region.memory->offset_in_root() + region.offset, region.bytes};
    cl_int status = CL_SUCCESS;
    const cl::Memory part{
        clCreateSubBuffer(region.memory->root(), 0, CL_BUFFER_CREATE_TYPE_REGION, &extent, &status), false};
    check(status, "bind a slice at byte offset {}", region.offset);
    return {.memory = part, .image = {}, .copy = {}};
}

void StandIns::copy_back() const {
    for (const StandIn& stand_in : stand_ins_) {
        const Region* original = stand_in.written_original;
        if (original == nullptr) {
            continue;
        }
        if (stand_in.image) {
            stand_in.image->keep_writes();
        } else if (stand_in.copy) {
            enqueue_buffer_copy(*stand_in.copy, *original);
        }
    }
}

}  // namespace clkit::detail

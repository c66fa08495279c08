#include "core/launch/pointers.hpp"

#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/launch/argument_check.hpp"
#include "core/runtime/command.hpp"
#include "core/runtime/guard_margin.hpp"
#include "core/runtime/memory.hpp"
#include "core/runtime/overlap.hpp"
#include "core/runtime/scratch.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// The indices of arguments that must see each other's writes.
using AliasGroup = std::vector<std::size_t>;

const Region& region_at(const PointerJob& job, std::size_t index) {
    return *job.arguments[index].region;
}

bool is_written(const PointerJob& job, std::size_t index) {
    return may_write(job.signature.parameters[index], job.arguments[index]);
}

bool has_kind(const PointerJob& job, std::size_t index, Parameter::Kind kind) {
    return job.signature.parameters[index].kind == kind;
}

bool is_guarded(const PointerJob& job, std::size_t index) {
    // Zones would count against the limit on constant memory, which cannot be written anyway.
    return job.needs_guard_zones && !has_kind(job, index, Parameter::Kind::constant);
}

bool points_to_memory(const PointerJob& job, std::size_t index) {
    const Region* region = job.arguments[index].region;
    return region != nullptr && !has_kind(job, index, Parameter::Kind::image) &&
           (region->bytes != 0 || is_guarded(job, index));
}

/// Constant memory cannot change during a launch, so it needs to see nothing.
bool are_aliases(const PointerJob& job, std::size_t a, std::size_t b) {
    return (is_written(job, a) || is_written(job, b)) && !has_kind(job, a, Parameter::Kind::constant) &&
           !has_kind(job, b, Parameter::Kind::constant) && overlap(region_at(job, a), region_at(job, b));
}

std::vector<AliasGroup> alias_groups(const PointerJob& job) {
    std::vector<AliasGroup> groups;
    for (std::size_t index = 0; index < job.arguments.size(); ++index) {
        if (!points_to_memory(job, index)) {
            continue;
        }
        AliasGroup joined;
        std::erase_if(groups, [&](const AliasGroup& group) {
            const bool joins =
                std::ranges::any_of(group, [&](std::size_t other) { return are_aliases(job, index, other); });
            joined.insert(joined.end(), group.begin(), joins ? group.end() : group.begin());
            return joins;
        });
        // A write outside most likely goes through one that is not const, so those come first.
        joined.insert(
            is_written(job, index)
                ? std::ranges::find_if_not(joined, [&](std::size_t other) { return is_written(job, other); })
                : joined.end(),
            index);
        groups.push_back(std::move(joined));
    }
    return groups;
}

/// A kernel may count on its pointers being aligned for their own type, and for any that it casts them to.
bool can_shift(const PointerJob& job, std::size_t index) {
    const Parameter& parameter = job.signature.parameters[index];
    const std::size_t size = parameter.type.size;
    const std::size_t own_alignment =
        size != 0 ? std::min(size & (~size + 1), max_type_alignment) : max_type_alignment;
    // An array in a struct becomes a pointer by itself.
    const bool stays_own_type = parameter.type.scalar != Scalar::none &&
                                std::ranges::count(job.use.indexed_parameters, parameter.name) != 0;
    return has_kind(job, index, Parameter::Kind::global) &&
           region_at(job, index).offset % std::max(own_alignment, stays_own_type ? 1 : job.use.alignment) ==
               0;
}

/// OpenCL leaves the result undefined when a kernel writes, and uses a sub-buffer beside its whole buffer or
/// beside another that overlaps it.
bool can_be_sub_buffer(const PointerJob& job, std::size_t index) {
    const Device& device = job.context.device();
    const Region& region = region_at(job, index);
    for (std::size_t other = 0; other < job.arguments.size(); ++other) {
        if (other != index && points_to_memory(job, other) &&
            (is_written(job, index) || is_written(job, other))) {
            const Region& beside = region_at(job, other);
            if (share_buffer(region, beside) && (beside.offset == 0 || overlap(region, beside))) {
                return false;
            }
        }
    }
    return region.offset % device.limits().slice_alignment_bytes == 0 &&
           !quirks::loses_track_of_sub_buffers(device) && !quirks::ignores_sub_buffer_origins(device);
}

/// Without shifts, only a sub-buffer lets a kernel's pointer start behind a guard zone.
bool can_guard_start(const PointerJob& job, bool has_shifts) {
    return has_shifts || !quirks::ignores_sub_buffer_origins(job.context.device());
}

bool can_stay_in_place(const PointerJob& job, std::size_t index, bool has_shifts) {
    if (is_guarded(job, index)) {
        // Another queue might lay its own pattern into the same margins.
        const Region& region = region_at(job, index);
        return region.bytes != 0 && region.memory->has_margins() && region.memory->is_private() &&
               region.bytes == region.memory->bytes();
    }
    return !is_inner_slice(job.signature.parameters[index], job.arguments[index]) ||
           (has_shifts ? can_shift(job, index) : can_be_sub_buffer(job, index));
}

bool can_stay_in_place(const PointerJob& job, const AliasGroup& group, bool has_shifts) {
    return std::ranges::all_of(group,
                               [&](std::size_t index) { return can_stay_in_place(job, index, has_shifts); });
}

bool start_together(const PointerJob& job, std::span<const std::size_t> group) {
    return std::ranges::all_of(group, [&](std::size_t index) {
        return start_in_buffer(region_at(job, index)) == start_in_buffer(region_at(job, group.front()));
    });
}

bool can_share_copy(const PointerJob& job, const AliasGroup& group, bool has_shifts) {
    return start_together(job, group) || (has_shifts && std::ranges::all_of(group, [&](std::size_t index) {
                                              return can_shift(job, index);
                                          }));
}

cl::Memory sub_buffer_of(const Region& region) {
    const cl_buffer_region extent{start_in_buffer(region), region.bytes};
    cl_int status = CL_SUCCESS;
    cl::Memory part{
        clCreateSubBuffer(region.memory->root(), 0, CL_BUFFER_CREATE_TYPE_REGION, &extent, &status), false};
    check(status, "bind a slice at byte offset {}", region.offset);
    return part;
}

GuardZones::Neighbour neighbour_at(const PointerJob& job, std::size_t index) {
    const std::size_t declared = job.signature.parameters[index].type.size;
    return {index, declared != 0 ? declared : job.arguments[index].type.size, region_at(job, index).bytes};
}

}  // namespace

bool is_inner_slice(const Parameter& parameter, const Argument& argument) noexcept {
    const Region* region = argument.region;
    // Drivers hold the size of the whole buffer against the limit on constant memory.
    return region != nullptr && region->bytes != 0 && parameter.kind != Parameter::Kind::image &&
           (region->offset != 0 ||
            (parameter.kind == Parameter::Kind::constant && region->bytes != region->memory->bytes()));
}

bool PointerJob::gains_from_shifts() const {
    return std::ranges::any_of(alias_groups(*this), [this](const AliasGroup& group) {
        return (is_guarded(*this, group.front()) && !can_guard_start(*this, false)) ||
               (!can_stay_in_place(*this, group, false) && can_stay_in_place(*this, group, true)) ||
               (!can_share_copy(*this, group, false) && can_share_copy(*this, group, true));
    });
}

Pointers::Pointers(const PointerJob& job, bool has_shifts)
    : job_{job},
      has_shifts_{has_shifts},
      pointers_(job.arguments.size()),
      guard_zones_{job.context, job.signature} {
    const std::vector<AliasGroup> groups = alias_groups(job);
    for (const AliasGroup& group : groups) {
        if (!can_stay_in_place(job, group, has_shifts) && !can_share_copy(job, group, has_shifts)) {
            Slot{job.signature, std::ranges::max(group)}.refuse(
                "overlaps parameter '{}', and one of them may be written. That needs a program built from "
                "source, and slices that are aligned for every pointer type in the kernel. Pass the whole "
                "buffer with offsets, or clone one",
                job.signature.parameters[std::ranges::min(group)].name);
        }
    }
    for (const AliasGroup& group : groups) {
        if (can_stay_in_place(job, group, has_shifts)) {
            std::ranges::for_each(group, [this](std::size_t index) { bind_in_place(index); });
        } else {
            bind_copy(group);
        }
    }
}

void Pointers::bind_in_place(std::size_t index) {
    const Region& region = region_at(job_, index);
    if (!has_shifts_ && is_inner_slice(job_.signature.parameters[index], job_.arguments[index])) {
        pointers_[index].memory = sub_buffer_of(region);
    } else {
        pointers_[index] = {cl::Memory{region.memory->handle(), true}, region.offset};
    }
    if (is_guarded(job_, index)) {
        const GuardZones::Neighbour neighbour = neighbour_at(job_, index);
        guard_zones_.surround(region.memory->root(), start_in_buffer(region), region.bytes, neighbour,
                              neighbour);
    }
}

void Pointers::bind_copy(std::span<const std::size_t> group) {
    const auto start_of = [&](std::size_t index) { return start_in_buffer(region_at(job_, index)); };
    const auto end_of = [&](std::size_t index) { return start_of(index) + region_at(job_, index).bytes; };
    const std::size_t first = std::ranges::min(group, {}, start_of);
    const std::size_t last = std::ranges::max(group, {}, end_of);
    const std::size_t bytes = end_of(last) - start_of(first);

    const Device& device = job_.context.device();
    const std::size_t margin = is_guarded(job_, first) ? guard_margin(device, bytes) : 0;
    // Slices that start apart keep their alignments.
    const std::size_t start = (can_guard_start(job_, has_shifts_) ? margin : 0) +
                              (start_together(job_, group) ? 0 : start_of(first) % max_type_alignment);
    // Scratch memory may be larger than asked for, which `constant` memory must not be.
    const Region block =
        blocks_.emplace_back(margin != 0 ? borrow_scratch(job_.context, start + bytes + margin, 1)
                                         : Region::allocate(job_.context, start + bytes, 1, {}));
    cl::Memory memory{block.memory->handle(), true};
    if (!has_shifts_ && start != 0) {
        if (quirks::loses_track_of_sub_buffers(device)) {
            // Memory that the application may have seen is never used again.
            static_cast<void>(block.expose());
        }
        memory = sub_buffer_of(block.slice(start, bytes + margin, 1));
    }
    for (const std::size_t index : group) {
        const Region& original = region_at(job_, index);
        const Region copy = block.slice(start + start_of(index) - start_of(first), original.bytes, 1);
        pointers_[index] = {memory, has_shifts_ ? copy.offset : 0};
        const auto same =
            std::ranges::find_if(copies_, [&](const Copy& made) { return same_bytes(made.copy, copy); });
        if (same != copies_.end()) {
            same->is_written = same->is_written || is_written(job_, index);
        } else if (original.bytes != 0) {
            enqueue_buffer_copy(original, copy);
            copies_.push_back({copy, &original, is_written(job_, index)});
        }
    }
    if (margin != 0) {
        guard_zones_.surround(block.memory->handle(), start, bytes, neighbour_at(job_, first),
                              neighbour_at(job_, last));
    }
}

void Pointers::copy_back() {
    for (const Copy& made : copies_) {
        if (made.is_written) {
            enqueue_buffer_copy(made.copy, *made.original);
        }
    }
    guard_zones_.fetch();
}

}  // namespace clkit::detail

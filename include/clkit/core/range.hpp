/// @file
/// The work-items of one launch.
#pragma once

#include <clkit/detail/count.hpp>
#include <clkit/detail/shared.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace clkit {

namespace detail {

/// Up to three sizes; `dimensions` is 0 when none was given.
struct Extent {
    std::array<std::size_t, 3> sizes{};
    unsigned dimensions = 0;

    friend bool operator==(const Extent&, const Extent&) = default;
};

struct RangeSpec {
    Extent global;
    Extent local;
    Extent offset;
    bool counts_groups = false;
    bool rounds_up = false;
    /// The work of a built-in launch, where its buffers do not show it.
    double taps = 0;

    friend bool operator==(const RangeSpec&, const RangeSpec&) = default;
};

}  // namespace detail

/// A grid of work-items in 1 to 3 dimensions. A launch runs exactly that many, or refuses.
/// Each modifier returns a changed copy: `Range{1920, 1080}.local(16, 16).rounded_up()`.
class [[nodiscard]] Range {
    using Count = detail::Count;

public:
    /// The most work-items in one launch. A larger range is nearly always a subtraction that wrapped around.
    static constexpr std::uint64_t max_items = std::uint64_t{1} << 40;

    explicit Range(Count x) : Range{detail::Extent{{x, 1, 1}, 1}} {}
    Range(Count x, Count y) : Range{detail::Extent{{x, y, 1}, 2}} {}
    Range(Count x, Count y, Count z) : Range{detail::Extent{{x, y, z}, 3}} {}

    /// A grid counted in work-groups. Their size comes from local() or the kernel's `reqd_work_group_size`.
    static Range groups(Count x) { return Range{x}.in_groups(); }
    static Range groups(Count x, Count y) { return Range{x, y}.in_groups(); }
    static Range groups(Count x, Count y, Count z) { return Range{x, y, z}.in_groups(); }

    /// The size of a work-group. Without it, the kernel's `reqd_work_group_size` or else clkit decides.
    Range local(Count x) const { return with(&Spec::local, {{x, 1, 1}, 1}); }
    Range local(Count x, Count y) const { return with(&Spec::local, {{x, y, 1}, 2}); }
    Range local(Count x, Count y, Count z) const { return with(&Spec::local, {{x, y, z}, 3}); }

    /// The first work-item's `get_global_id`.
    Range offset(Count x) const { return with(&Spec::offset, {{x, 0, 0}, 1}); }
    Range offset(Count x, Count y) const { return with(&Spec::offset, {{x, y, 0}, 2}); }
    Range offset(Count x, Count y, Count z) const { return with(&Spec::offset, {{x, y, z}, 3}); }

    /// Grows the grid to whole work-groups. The kernel must ignore the extra work-items.
    Range rounded_up() const { return with(&Spec::rounds_up, true); }

private:
    friend detail::Internals;
    using Spec = detail::RangeSpec;

    explicit Range(const detail::Extent& global) { spec_.global = global; }
    explicit Range(const Spec& spec) : spec_{spec} {}

    Range in_groups() const { return with(&Spec::counts_groups, true); }

    template <class T>
    Range with(T Spec::*member, const T& value) const {
        Range changed = *this;
        changed.spec_.*member = value;
        return changed;
    }

    Spec spec_;
};

}  // namespace clkit

// What a kernel's source shows about the ways in which it can be launched. Every answer errs on the side that
// costs time, and never on the one that costs a right result.
#pragma once

#include "core/source/definitions.hpp"
#include "core/source/pointer_use.hpp"

#include <string_view>

namespace clkit::detail {

struct KernelSurvey {
    /// Its work-items share local memory or work as sub-groups, so each group must be whole.
    bool cooperates = true;
    /// It asks for the size or the offset of its range, or about its group's place in that.
    bool reads_extent = true;
    /// It is declared with `CLKIT_WARP_KERNEL`.
    bool is_warp_kernel = false;
    /// Its declaration has more than its signature tells, so no other kernel can stand in for it.
    bool has_hidden_declaration = true;
    PointerUse pointers;
};

KernelSurvey survey_kernel(const Definitions& definitions, std::string_view kernel);

/// Whether the program may have variables that last from one launch to the next.
[[nodiscard]] bool may_keep_state(const Definitions& definitions);

}  // namespace clkit::detail

// Entry kernels, which are generated around a user's kernels to do what OpenCL cannot.
//
// Each takes its kernel's arguments, and after them a shift in bytes for each `global` pointer, so that a
// slice needs no copy. A padded one also runs a range that no good group size divides: see
// kernels/launch/padded.cl.
#pragma once

#include "core/driver/signature.hpp"
#include "core/launch/grid.hpp"
#include "core/source/kernel_survey.hpp"

#include <optional>
#include <string>

namespace clkit::detail {

enum class EntryKind { padded_x, padded_y, padded_z, shifted };
constexpr std::size_t entry_kind_count = 4;

constexpr EntryKind padded_along(unsigned axis) noexcept {
    return static_cast<EntryKind>(axis);
}

[[nodiscard]] std::string entry_name(const std::string& kernel);

/// What goes before the user's program.
[[nodiscard]] std::string entry_prelude(EntryKind kind);

[[nodiscard]] bool can_have_entry(EntryKind kind, const Signature& signature, const KernelSurvey& survey);

/// What goes after the user's program, for one of its kernels.
[[nodiscard]] std::string entry_source(const Signature& signature, const KernelSurvey& survey,
                                       const Sizes& required_local);

/// The launch of a padded entry that runs `exact` in groups of `local`, unless its offset has no room for
/// that.
[[nodiscard]] std::optional<Grid> padded_grid(const Grid& exact, const Sizes& local, unsigned axis);

}  // namespace clkit::detail

// Keeping a command from destroying its own inputs and results.
#pragma once

#include <filesystem>
#include <span>

namespace clkit::tool {

/// Either path may be empty.
struct Job {
    std::filesystem::path input;
    std::filesystem::path output;

    /// By whatever spelling or link.
    [[nodiscard]] bool replaces_input() const;
};

/// @throws UsageError if two outputs are one file, or an output is an input or among `also_read`, by whatever
/// spelling or link. With `in_place`, a job may replace its own input.
void refuse_overwrites(std::span<const Job> jobs, std::span<const std::filesystem::path> also_read,
                       bool in_place);

/// @throws UsageError if no format has the extension of the output, unless that is the input, whose contents
/// say what its format is.
void require_known_format(const Job& job);

}  // namespace clkit::tool

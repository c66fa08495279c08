// Keeping a command from destroying its own inputs and results.
#pragma once

#include <filesystem>
#include <span>

namespace clkit::tool {

/// Either path may be empty.
struct Job {
    std::filesystem::path input;
    std::filesystem::path output;
};

/// @throws UsageError if two outputs are one file, or an output is an input or among `also_read`, by whatever
/// spelling or link. With `in_place`, a job may replace its own input.
void refuse_overwrites(std::span<const Job> jobs, std::span<const std::filesystem::path> also_read,
                       bool in_place);

/// @throws UsageError if no format has the extension of `output`.
void require_known_format(const std::filesystem::path& output);

}  // namespace clkit::tool

/// @file
/// How a PixelChain would do its work.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clkit {

/// One trip through an image's memory. Later releases may add members.
struct ChainPass {
    /// The steps' names. A pass without any only converts between formats. A step that takes two passes is in
    /// both.
    std::vector<std::string> steps;
    /// One kernel does all these steps. Otherwise this is a single step, done as its function does it.
    bool is_fused = true;
    /// Those that it computes: 1 for gray, 3 where it knows that alpha is 1, or 4.
    int channels = 4;
    /// The part of its result that one work-group makes, if it is fused.
    std::size_t tile_width = 0;
    std::size_t tile_height = 0;
};

struct ChainPlan {
    /// Of the result.
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<ChainPass> passes;
};

/// A line for each pass, for people to read.
[[nodiscard]] std::string to_string(const ChainPlan& plan);

}  // namespace clkit

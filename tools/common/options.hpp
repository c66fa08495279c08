// The options that several commands have.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/image/filter_file.hpp>

#include "common/overwrite.hpp"

#include <optional>
#include <string>

namespace clkit::tool {

/// An empty selector leaves the choice to CLKIT_DEVICE.
inline Context open_device(const std::string& selector, const ContextOptions& options = {}) {
    return selector.empty() ? Context{options} : Context{find_device(selector), options};
}

struct FileOptions {
    LoadOptions load;
    bool in_place = false;
    // What is not given follows the input, or else the library's default.
    std::optional<int> png_bits;
    std::optional<int> tiff_bits;
    std::optional<int> exr_bits;
    std::optional<int> jpeg_quality;
    std::optional<int> webp_quality;
    ColorSpace color_space = ColorSpace::source;
    std::array<float, 3> background = SaveOptions{}.background;
    bool no_gray = false;
    bool keep_metadata = false;

    /// For the result of `job`, whose input is null if it has none.
    /// @throws ImageError if the result would replace an input that cannot be written back.
    [[nodiscard]] SaveOptions save(const Job& job, const InputFile* input) const;
};

}  // namespace clkit::tool

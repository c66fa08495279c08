// The options that several commands have.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/image/image_file.hpp>

#include <string>

namespace clkit::tool {

/// An empty selector leaves the choice to CLKIT_DEVICE.
inline Context open_device(const std::string& selector, const ContextOptions& options = {}) {
    return selector.empty() ? Context{options} : Context{find_device(selector), options};
}

struct FileOptions {
    LoadOptions load;
    int png_bits = 0;  ///< 0 follows the input.
    int jpeg_quality = SaveOptions{}.jpeg_quality;
    bool in_place = false;

    /// For a result made from a file with `input_bits` in each sample.
    [[nodiscard]] SaveOptions save(int input_bits = 8) const {
        const int matching_bits = input_bits == 16 ? 16 : 8;
        return {load.raw, png_bits != 0 ? png_bits : matching_bits, jpeg_quality};
    }
};

}  // namespace clkit::tool

#include "common/options.hpp"

namespace clkit::tool {

SaveOptions FileOptions::save(const Job& job, const InputFile* input) const {
    SaveOptions options{.raw = load.raw, .keep_metadata = keep_metadata};
    if (input != nullptr && job.replaces_input()) {
        options = input->in_place_options;
        check_save_format(job.output, options);
    } else if (input != nullptr) {
        options.png_bits = input->bits_per_sample == 16 ? 16 : 8;
        options.tiff_bits = input->bits_per_sample;
    }
    options.png_bits = png_bits.value_or(options.png_bits);
    options.tiff_bits = tiff_bits.value_or(options.tiff_bits);
    options.exr_bits = exr_bits.value_or(options.exr_bits);
    options.jpeg_quality = jpeg_quality.value_or(options.jpeg_quality);
    options.webp_quality = webp_quality.value_or(options.webp_quality);
    options.color_space = color_space;
    options.background = background;
    options.allow_gray = options.allow_gray && !no_gray;
    return options;
}

}  // namespace clkit::tool

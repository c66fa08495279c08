#include "image/codec/save_recipe.hpp"

#include "image/codec/exif.hpp"
#include "image/codec/xmp.hpp"
#include "image/profile/host_conversion.hpp"

namespace clkit::detail {
namespace {

struct ColorSupport {
    ColorTags tags = ColorTags::none;
    bool has_gray = false;
};

ColorSupport color_support(ImageFormat format) {
    switch (format) {
        case ImageFormat::png: return {ColorTags::cicp, true};
        case ImageFormat::jpeg:
        case ImageFormat::tiff: return {ColorTags::profile, true};
        case ImageFormat::tga: return {ColorTags::none, true};
        case ImageFormat::exr: return {ColorTags::primaries};
        case ImageFormat::bmp:
        case ImageFormat::webp: return {ColorTags::profile};
        case ImageFormat::avif:
        case ImageFormat::heic:
        case ImageFormat::jpeg_xl: return {ColorTags::cicp};
        default: return {};
    }
}

SavedSpace space_to_save_in(const Provenance& remembered, const SampleFormat& samples, ColorTags tags,
                            const SaveOptions& options) {
    const Provenance& provenance = options.original ? *options.original : remembered;
    // A file's own numbers are in its space only for a raw save, and light only for any other.
    const FileSpace* const source = provenance.raw == options.raw ? provenance.space.get() : nullptr;
    return (options.raw ? raw_saved_space : saved_space)(source, options.color_space, samples, tags);
}

bool may_become_gray(ImageFormat format, const SampleFormat& samples, const SaveOptions& options) {
    const bool was_gray = options.original && options.original->space->samples.is_gray();
    return options.allow_gray && !samples.is_gray() &&
           (was_gray || (color_support(format).has_gray && !samples.is_float()));
}

/// Even where the image is opaque.
bool keeps_alpha(const SampleFormat& samples, const SaveOptions& options) {
    if (!options.original) {
        return samples.is_float();
    }
    const SampleFormat& original = options.original->space->samples;
    return original.has_alpha() && original.alpha != AlphaMode::opaque;
}

/// Whether the samples are saved in the original file's own space. `saved` may then say it in more ways.
bool has_original_space(const SavedSpace& saved, const SampleFormat& samples, const SaveOptions& options) {
    if (!options.original || options.color_space != ColorSpace::source ||
        options.original->space->samples.is_float() != samples.is_float()) {
        return false;
    }
    const FileSpace& original = *options.original->space;
    const ColorDeclaration& before = original.declaration;
    const ColorDeclaration& now = original.samples.is_gray() && saved.gray ? *saved.gray : saved.color;
    return options.raw || (before.cicp == now.cicp && before.gamma == now.gamma &&
                           (!before.primaries || before.primaries == now.primaries) &&
                           (before.icc_profile.empty() || before.icc_profile == now.icc_profile));
}

/// What the source's file said and the new one is to say, with the density along the image's own axes.
Metadata metadata_to_save(const Provenance& remembered, const SaveOptions& options) {
    const Provenance& source = options.original ? *options.original : remembered;
    if (!source.metadata) {
        return {};
    }
    Metadata metadata{.density = source.metadata->density};
    if (metadata.density && (remembered.metadata ? remembered : source).transposed) {
        std::swap(metadata.density->x, metadata.density->y);
    }
    if (options.keep_metadata) {
        metadata.exif = source.metadata->exif;
        metadata.xmp = source.metadata->xmp;
    }
    return metadata;
}

}  // namespace

SaveRecipe::SaveRecipe(const Provenance& remembered, ImageFormat format, const SampleFormat& samples,
                       const SaveOptions& options)
    : space_{space_to_save_in(remembered, samples, color_support(format).tags, options)},
      samples_{samples},
      droppable_{.alpha = !keeps_alpha(samples, options),
                 .color = may_become_gray(format, samples, options) && space_.gray},
      same_space_{has_original_space(space_, samples, options) ? options.original : nullptr},
      metadata_{metadata_to_save(remembered, options)} {}

SampleFormat SaveRecipe::packed_format() const {
    return space_.from_light ? light_format(samples_) : samples_;
}

void SaveRecipe::describe(HostImage& image) const {
    Metadata& metadata = image.metadata = metadata_;
    if (same_space_ && same_space_->space->samples.is_gray() == image.format.is_gray()) {
        metadata.color = same_space_->metadata->color;
    } else {
        metadata.color = image.format.is_gray() ? space_.gray.value_or(ColorDeclaration{}) : space_.color;
    }
    metadata.exif = corrected_exif(std::move(metadata.exif), image);
    metadata.xmp = corrected_xmp(std::move(metadata.xmp), image.size);
}

}  // namespace clkit::detail

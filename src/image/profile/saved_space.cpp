#include "image/profile/saved_space.hpp"

#include "image/profile/cicp.hpp"
#include "image/profile/curves.hpp"
#include "image/profile/primaries.hpp"

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

/// With less, 8 bits show bands in the shadows.
constexpr double least_perceptual_gamma = 1.5;

FileSpace named_space(ColorSpace name) {
    switch (name) {
        case ColorSpace::display_p3: return declared_space({.cicp = display_p3_cicp}, {});
        case ColorSpace::adobe_rgb:
            return declared_space({.primaries = adobe_rgb_primaries, .gamma = adobe_rgb_gamma}, {});
        case ColorSpace::rec2020: return declared_space({.cicp = rec2020_cicp}, {});
        default: return declared_space({}, {});
    }
}

/// What other programs show as the name of a profile that we make.
std::string description_of(const ColorEncoding& encoding) {
    constexpr std::pair<ColorSpace, const char*> names[]{
        {ColorSpace::display_p3, "Display P3"},
        {ColorSpace::adobe_rgb, "Compatible with Adobe RGB (1998)"},
        {ColorSpace::rec2020, "Rec. ITU-R BT.2020"}};
    const Matrix3 from_light = inverse(encoding.matrix.value_or(identity_matrix));
    for (const auto& [name, description] : names) {
        const ColorEncoding named = named_space(name).encoding;
        if (has_srgb_primaries(product(from_light, named.matrix.value_or(identity_matrix)))) {
            return description +
                   std::string{are_same(encoding.curves, named.curves[0]) ? "" : ", with another curve"};
        }
    }
    return "RGB";
}

/// With the same primaries, where chromaticities can describe them.
FileSpace with_other_curve(const FileSpace& space, const SampleFormat& samples) {
    const std::optional<Matrix3>& matrix = space.encoding.matrix;
    ColorDeclaration declaration;
    if (matrix && keeps_gray(*matrix)) {
        declaration.primaries = space.declaration.primaries.value_or(primaries_for(*matrix));
    }
    return declared_space(declaration,
                          {samples.type, space.samples.is_gray() ? ChannelOrder::gray : ChannelOrder::rgb});
}

/// Whether a file with `tags` can declare `space` for `samples`.
bool can_declare(const FileSpace& space, const SampleFormat& samples, ColorTags tags) {
    const ColorDeclaration& declared = space.declaration;
    if (tags == ColorTags::none || space.samples.cmyk || (samples.is_float() && !space.is_linear())) {
        return false;
    }
    if (space.encoding.gain != 1) {
        return tags == ColorTags::cicp;
    }
    if (space.encoding.matrix && !keeps_gray(*space.encoding.matrix)) {
        return tags == ColorTags::primaries ? declared.primaries.has_value() : !declared.icc_profile.empty();
    }
    return true;
}

/// The nearest to `space` that can be declared, and that does not waste the precision of `samples`.
FileSpace suitable_space(FileSpace space, const SampleFormat& samples, ColorTags tags) {
    if (const std::optional<Cicp> cicp = space.declaration.cicp; cicp && cicp->is_narrow) {
        space = declared_space({.cicp = Cicp{cicp->primaries, cicp->transfer}}, space.samples);
    }
    // The primaries of a rendering, such as ACES or XYZ, are not meant for files that people look at.
    const bool leaves_floats = space.samples.is_float() && space.is_linear() && !samples.is_float();
    if (tags == ColorTags::none || space.samples.cmyk || leaves_floats) {
        return declared_space({}, {samples.type});
    }
    const bool would_band = samples.sample_bytes() < space.samples.sample_bytes() && !samples.is_float() &&
                            std::ranges::any_of(space.encoding.curves, [](const Curve& curve) {
                                return gamma_of(curve) < least_perceptual_gamma;
                            });
    return can_declare(space, samples, tags) && !would_band ? std::move(space)
                                                            : with_other_curve(space, samples);
}

/// Fills in the profiles and the primaries that encoders count on.
SavedSpace described(const FileSpace& space, const SampleFormat& samples) {
    const ColorEncoding& encoding = space.encoding;
    const bool usual_curve = samples.is_float() ? space.is_linear() : space.has_srgb_curve();
    SavedSpace saved{space.declaration, std::nullopt, encoding};
    if (space.samples.is_gray() || (usual_curve && !encoding.matrix)) {
        saved.gray = space.samples.is_gray() ? space.declaration : ColorDeclaration{};
        if (saved.gray->icc_profile.empty() && !usual_curve) {
            saved.gray->icc_profile = make_icc_profile(encoding, ColorModel::gray, "Gray");
        }
    }
    if (space.samples.is_gray()) {
        saved.color.icc_profile.clear();
    }
    if (saved.color.icc_profile.empty() && (encoding.matrix || !usual_curve)) {
        saved.color.icc_profile = make_icc_profile(encoding, ColorModel::rgb, description_of(encoding));
    }
    if (samples.is_float()) {
        saved.encoding.curves.clear();
        if (encoding.matrix && !saved.color.primaries) {
            saved.color.primaries = primaries_for(*encoding.matrix);
        }
    }
    return saved;
}

FileSpace wanted_space(const FileSpace* source, ColorSpace wanted) {
    return wanted == ColorSpace::source && source != nullptr ? *source : named_space(wanted);
}

}  // namespace

SavedSpace saved_space(const FileSpace* source, ColorSpace wanted, const SampleFormat& samples,
                       ColorTags tags) {
    FileSpace space = suitable_space(wanted_space(source, wanted), samples, tags);
    if (samples.is_gray() && !space.samples.is_gray()) {
        // Gray is luminance, which needs no primaries.
        space = declared_space({}, {samples.type, samples.order});
    }
    if (!space.to_light) {
        return described(space, samples);
    }
    ColorTransform from_light = transform_from_light(space.declaration.icc_profile);
    return from_light ? SavedSpace{space.declaration, std::nullopt, {}, std::move(from_light)}
                      : described(named_space(ColorSpace::srgb), samples);
}

SavedSpace raw_saved_space(const FileSpace* source, ColorSpace wanted, const SampleFormat& samples,
                           ColorTags tags) {
    FileSpace space = wanted_space(source, wanted);
    if (wanted != ColorSpace::source) {
        space = suitable_space(std::move(space), samples, tags);
    }
    if (!can_declare(space, samples, tags) || space.samples.is_float() != samples.is_float() ||
        (samples.is_gray() && !space.samples.is_gray())) {
        return {{}, ColorDeclaration{}};
    }
    SavedSpace saved = space.to_light ? SavedSpace{space.declaration} : described(space, samples);
    saved.encoding = {};
    return saved;
}

}  // namespace clkit::detail

#include "image/profile/file_space.hpp"

#include "image/profile/cicp.hpp"
#include "image/profile/curves.hpp"
#include "image/profile/primaries.hpp"

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

/// Programs write this, or 1 / 0.45, when they mean sRGB.
constexpr double srgb_like_gamma = 2.2;
constexpr double srgb_like_margin = 0.05;

/// Beyond this and its reciprocal, a gamma is a mistake.
constexpr double largest_gamma = 10;

/// None for sRGB's own, and for primaries that make no sense.
std::optional<Matrix3> matrix_unless_srgb(const Primaries& primaries) {
    const Matrix3 matrix = matrix_for(primaries);
    return is_usable(matrix) && !has_srgb_primaries(matrix) ? std::optional{matrix} : std::nullopt;
}

/// Whether tables turn a grid of codes into what sRGB does, within about a code.
bool acts_like_srgb(const ColorTransform& to_light) {
    constexpr int levels = 6;
    constexpr double margin = 1.5 / 255;
    for (int index = 0; index < levels * levels * levels; ++index) {
        const auto level = [&](int stride) {
            return static_cast<float>(index / stride % levels) / (levels - 1);
        };
        std::array samples{level(1), level(levels), level(levels * levels)};
        std::array<float, 3> light{};
        to_light(samples.data(), light.data(), 1);
        if (!std::ranges::equal(samples, light, [](double sample, double found) {
                return found >= srgb_to_linear(sample - margin) && found <= srgb_to_linear(sample + margin);
            })) {
            return false;
        }
    }
    return true;
}

Curve in_narrow_range(Curve curve, const SampleFormat& samples) {
    constexpr double black = 16;
    constexpr double white = 235;
    constexpr double levels = 256;
    // Deeper samples have the same levels, with zeros in their further bits.
    const double scale = levels * samples.max_code() / (samples.max_code() + 1.0);
    return [scale, full = std::move(curve)](double value) {
        return full(std::clamp((value * scale - black) / (white - black), 0.0, 1.0));
    };
}

std::optional<FileSpace> space_by_cicp(const Cicp& cicp, const SampleFormat& samples) {
    const std::optional<Primaries> primaries = cicp_primaries(cicp.primaries);
    std::optional<ColorEncoding> encoding = cicp_transfer(cicp.transfer);
    if (!primaries || !encoding) {
        return std::nullopt;
    }
    encoding->matrix = matrix_unless_srgb(*primaries);
    if (cicp.is_narrow) {
        encoding->curves = {in_narrow_range(encoding->curves.front(), samples)};
    }
    return FileSpace{samples, {.cicp = cicp}, *std::move(encoding)};
}

std::optional<FileSpace> space_by_profile(const std::string& bytes, const SampleFormat& samples) {
    const ColorModel model = samples.cmyk        ? ColorModel::cmyk
                             : samples.is_gray() ? ColorModel::gray
                                                 : ColorModel::rgb;
    std::optional<IccProfile> profile = bytes.empty() ? std::nullopt : read_icc_profile(bytes, model);
    if (!profile) {
        return std::nullopt;
    }
    auto& [encoding, to_light] = *profile;
    if (encoding.matrix && has_srgb_primaries(*encoding.matrix)) {
        encoding.matrix.reset();
    }
    if (to_light ? model == ColorModel::rgb && acts_like_srgb(to_light)
                 : !encoding.matrix && are_nearly_srgb(encoding.curves)) {
        return FileSpace{samples, {.icc_profile = bytes}, {{srgb_to_linear}}};
    }
    return FileSpace{samples, {.icc_profile = bytes}, std::move(encoding), std::move(to_light)};
}

/// What the declaration lacks is sRGB's, or the curve of the sample format.
FileSpace space_by_parts(const ColorDeclaration& declaration, const SampleFormat& samples) {
    FileSpace space{samples, {}, {{samples.is_srgb() ? srgb_to_linear : power_curve(1)}}};
    if (declaration.primaries && is_usable(matrix_for(*declaration.primaries))) {
        space.declaration.primaries = declaration.primaries;
        space.encoding.matrix = matrix_unless_srgb(*declaration.primaries);
    }
    if (const double gamma = declaration.gamma.value_or(0);
        gamma >= 1 / largest_gamma && gamma <= largest_gamma) {
        const bool means_srgb =
            !space.encoding.matrix && std::abs(gamma - srgb_like_gamma) <= srgb_like_margin;
        space.declaration.gamma = gamma;
        space.encoding.curves = {means_srgb ? srgb_to_linear : power_curve(gamma)};
    }
    return space;
}

/// For a file that has nothing better than half of its code points.
Cicp completed(Cicp cicp, const SampleFormat& samples) {
    const std::uint8_t usual_transfer = samples.is_srgb() ? srgb_cicp.transfer : cicp_linear;
    return {cicp.primaries == cicp_unspecified ? srgb_cicp.primaries : cicp.primaries,
            cicp.transfer == cicp_unspecified ? usual_transfer : cicp.transfer, cicp.is_narrow};
}

}  // namespace

bool FileSpace::is_linear() const {
    return !encoding.curves.empty() && are_same(encoding.curves, power_curve(1));
}

bool FileSpace::has_srgb_curve() const {
    return !encoding.curves.empty() && are_same(encoding.curves, srgb_to_linear);
}

FileSpace declared_space(const ColorDeclaration& declaration, const SampleFormat& samples) {
    if (samples.cmyk) {
        return space_by_profile(declaration.icc_profile, samples).value_or(FileSpace{samples});
    }
    std::optional<FileSpace> space =
        declaration.cicp ? space_by_cicp(*declaration.cicp, samples) : std::nullopt;
    if (space && space_by_profile(declaration.icc_profile, samples)) {
        // It stays with the file, for the programs that know no code points.
        space->declaration.icc_profile = declaration.icc_profile;
    }
    if (!space) {
        space = space_by_profile(declaration.icc_profile, samples);
    }
    if (!space && declaration.cicp && !declaration.primaries && !declaration.gamma) {
        space = space_by_cicp(completed(*declaration.cicp, samples), samples);
    }
    return space ? *std::move(space) : space_by_parts(declaration, samples);
}

}  // namespace clkit::detail

#include "image/profile/icc_profile.hpp"

#include "image/profile/curves.hpp"
#include "image/profile/primaries.hpp"

#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <new>
#include <span>

namespace clkit::detail {
namespace {

template <auto Release>
struct CmsRelease {
    void operator()(auto* handle) const noexcept { Release(handle); }
};

using CmsProfile = std::unique_ptr<void, CmsRelease<cmsCloseProfile>>;
using CmsCurve = std::unique_ptr<cmsToneCurve, CmsRelease<cmsFreeToneCurve>>;
using CmsContext = std::shared_ptr<std::remove_pointer_t<cmsContext>>;

constexpr std::array colorant_tags{cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag};
constexpr std::array curve_tags{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};

/// What browsers and most viewers use. It maps a profile's darkest colour to black.
constexpr cmsUInt32Number rendering_intent = INTENT_PERCEPTUAL;

/// For calls that can only fail for lack of memory.
template <class Result>
Result or_bad_alloc(Result result) {
    if (!result) {
        throw std::bad_alloc{};
    }
    return result;
}

/// One of our own, so that a program's plug-ins and error handler for Little CMS do not apply.
CmsContext new_cms_context() {
    return {or_bad_alloc(cmsCreateContext(nullptr, nullptr)), cmsDeleteContext};
}

CmsProfile open_profile(const CmsContext& context, std::string_view bytes) {
    return CmsProfile{
        cmsOpenProfileFromMemTHR(context.get(), bytes.data(), static_cast<cmsUInt32Number>(bytes.size()))};
}

CmsProfile rgb_profile(const CmsContext& context, const Matrix3& matrix,
                       const std::array<cmsToneCurve*, 3>& curves) {
    const auto with_luminance = [](const Chromaticity& color) { return cmsCIExyY{color.x, color.y, 1}; };
    const auto [red, green, blue, white] = primaries_for(matrix);
    const cmsCIExyY white_point = with_luminance(white);
    const cmsCIExyYTRIPLE primaries{with_luminance(red), with_luminance(green), with_luminance(blue)};
    return CmsProfile{
        or_bad_alloc(cmsCreateRGBProfileTHR(context.get(), &white_point, &primaries, curves.data()))};
}

CmsProfile light_profile(const CmsContext& context) {
    const CmsCurve line{or_bad_alloc(cmsBuildGamma(context.get(), 1))};
    return rgb_profile(context, identity_matrix, {line.get(), line.get(), line.get()});
}

ColorTransform make_transform(const CmsContext& context, const CmsProfile& from, cmsUInt32Number from_type,
                              const CmsProfile& to) {
    cmsHTRANSFORM made = cmsCreateTransformTHR(context.get(), from.get(), from_type, to.get(), TYPE_RGB_FLT,
                                               rendering_intent, cmsFLAGS_NOCACHE);
    if (made == nullptr) {
        return {};
    }
    const std::shared_ptr<void> transform{made, [context](void* handle) { cmsDeleteTransform(handle); }};
    return [transform, from_type](float* input, float* output, std::size_t count) {
        if (from_type == TYPE_CMYK_FLT) {
            constexpr float percent = 100;
            std::ranges::for_each(std::span{input, count * T_CHANNELS(from_type)},
                                  [](float& ink) { ink *= percent; });
        }
        cmsDoTransform(transform.get(), input, output, static_cast<cmsUInt32Number>(count));
    };
}

/// Little CMS rounds what it finds in a table to 16 bits of light, which would merge the darkest codes.
Curve interpolated(std::span<const cmsUInt16Number> entries) {
    return [table = std::vector(entries.begin(), entries.end())](double value) {
        const double position = std::clamp(value, 0.0, 1.0) * static_cast<double>(table.size() - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(position), table.size() - 2);
        return std::lerp(table[below], table[below + 1], position - static_cast<double>(below)) / UINT16_MAX;
    };
}

Curve read_curve(const CmsContext& context, const CmsProfile& profile, cmsTagSignature tag) {
    const auto* const stored = static_cast<const cmsToneCurve*>(cmsReadTag(profile.get(), tag));
    if (stored == nullptr) {
        return {};
    }
    if (cmsGetToneCurveParametricType(stored) == 0 && cmsGetToneCurveEstimatedTableEntries(stored) >= 2) {
        return interpolated(
            {cmsGetToneCurveEstimatedTable(stored), cmsGetToneCurveEstimatedTableEntries(stored)});
    }
    const std::shared_ptr<cmsToneCurve> curve{or_bad_alloc(cmsDupToneCurve(stored)),
                                              [context](cmsToneCurve* handle) { cmsFreeToneCurve(handle); }};
    return [curve](double value) { return cmsEvalToneCurveFloat(curve.get(), static_cast<float>(value)); };
}

/// As the rendering intent asks. Empty for a curve that cannot be used.
Curve starting_at_black(const Curve& curve) {
    if (!curve || !is_rising(curve) || curve(0) >= 1) {
        return {};
    }
    const double black = curve(0);
    return black == 0 ? curve : [=](double value) { return (curve(value) - black) / (1 - black); };
}

bool has_tables(const CmsProfile& profile) {
    return cmsIsTag(profile.get(), cmsSigAToB0Tag) != 0 || cmsIsTag(profile.get(), cmsSigDToB0Tag) != 0;
}

std::optional<IccProfile> read_matrix_profile(const CmsContext& context, const CmsProfile& profile) {
    std::vector<Curve> curves;
    Matrix3 colorants{};
    for (std::size_t channel = 0; channel < colorants.size(); ++channel) {
        const auto* const xyz =
            static_cast<const cmsCIEXYZ*>(cmsReadTag(profile.get(), colorant_tags[channel]));
        curves.push_back(starting_at_black(read_curve(context, profile, curve_tags[channel])));
        if (xyz == nullptr || !curves.back()) {
            return std::nullopt;
        }
        colorants[channel] = {xyz->X, xyz->Y, xyz->Z};
    }
    if (are_same(std::span{curves}.subspan(1), curves[0])) {
        curves.resize(1);
    }
    const Matrix3 matrix = matrix_for_colorants(transposed(colorants));
    return is_usable(matrix) ? std::optional{IccProfile{{std::move(curves), matrix}}} : std::nullopt;
}

std::optional<IccProfile> read_gray_profile(const CmsContext& context, const CmsProfile& profile) {
    Curve curve;
    if (!has_tables(profile) && cmsGetPCS(profile.get()) == cmsSigXYZData) {
        curve = read_curve(context, profile, cmsSigGrayTRCTag);
    } else if (const auto to_light =
                   make_transform(context, profile, TYPE_GRAY_FLT, light_profile(context))) {
        curve = [to_light](double value) {
            auto gray = static_cast<float>(value);
            std::array<float, 3> light{};
            to_light(&gray, light.data(), 1);
            return light[1];
        };
    }
    curve = starting_at_black(curve);
    return curve ? std::optional{IccProfile{{{curve}}}} : std::nullopt;
}

bool describes(const CmsProfile& profile, ColorModel model) {
    constexpr std::array signatures{cmsSigGrayData, cmsSigRgbData, cmsSigCmykData};
    const cmsColorSpaceSignature connection = cmsGetPCS(profile.get());
    return cmsGetColorSpace(profile.get()) == signatures[static_cast<std::size_t>(model)] &&
           cmsGetDeviceClass(profile.get()) != cmsSigLinkClass &&
           cmsGetDeviceClass(profile.get()) != cmsSigNamedColorClass &&
           (connection == cmsSigXYZData || connection == cmsSigLabData);
}

CmsCurve make_curve(const CmsContext& context, const Curve& curve) {
    if (are_same({&curve, 1}, srgb_to_linear)) {
        constexpr int srgb_form = 4;
        constexpr std::array parameters{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
        return CmsCurve{
            or_bad_alloc(cmsBuildParametricToneCurve(context.get(), srgb_form, parameters.data()))};
    }
    if (const double gamma = gamma_of(curve); are_same({&curve, 1}, power_curve(gamma))) {
        return CmsCurve{or_bad_alloc(cmsBuildGamma(context.get(), gamma))};
    }
    std::array<cmsUInt16Number, 1024> table{};
    for (std::size_t entry = 0; entry < table.size(); ++entry) {
        const double light = curve(static_cast<double>(entry) / (table.size() - 1));
        table[entry] = static_cast<cmsUInt16Number>(std::lround(std::clamp(light, 0.0, 1.0) * UINT16_MAX));
    }
    return CmsCurve{or_bad_alloc(cmsBuildTabulatedToneCurve16(context.get(), table.size(), table.data()))};
}

std::string serialized(const CmsProfile& profile) {
    cmsUInt32Number size = 0;
    or_bad_alloc(cmsSaveProfileToMem(profile.get(), nullptr, &size));
    std::string bytes(size, '\0');
    or_bad_alloc(cmsSaveProfileToMem(profile.get(), bytes.data(), &size));
    // Little CMS puts in the present time, which would make every save a different file.
    constexpr std::string_view start_of_2000{"\x07\xD0\0\1\0\1\0\0\0\0\0\0", sizeof(cmsDateTimeNumber)};
    return bytes.replace(offsetof(cmsICCHeader, date), start_of_2000.size(), start_of_2000);
}

}  // namespace

std::optional<IccProfile> read_icc_profile(std::string_view bytes, ColorModel model) {
    const CmsContext context = new_cms_context();
    const CmsProfile profile = open_profile(context, bytes);
    if (!profile || !describes(profile, model)) {
        return std::nullopt;
    }
    if (model == ColorModel::gray) {
        return read_gray_profile(context, profile);
    }
    if (model == ColorModel::rgb && !has_tables(profile)) {
        return read_matrix_profile(context, profile);
    }
    ColorTransform to_light = make_transform(
        context, profile, model == ColorModel::rgb ? TYPE_RGB_FLT : TYPE_CMYK_FLT, light_profile(context));
    return to_light ? std::optional{IccProfile{{}, std::move(to_light)}} : std::nullopt;
}

ColorTransform transform_from_light(std::string_view bytes) {
    const CmsContext context = new_cms_context();
    const CmsProfile profile = open_profile(context, bytes);
    // Without tables of its own for this way, Little CMS would use a matrix that need not agree with them.
    if (!profile ||
        (cmsIsTag(profile.get(), cmsSigBToA0Tag) == 0 && cmsIsTag(profile.get(), cmsSigBToD0Tag) == 0)) {
        return {};
    }
    return make_transform(context, light_profile(context), TYPE_RGB_FLT, profile);
}

std::string make_icc_profile(const ColorEncoding& encoding, ColorModel model,
                             const std::string& description) {
    const CmsContext context = new_cms_context();
    const Matrix3 matrix = encoding.matrix.value_or(identity_matrix);
    std::vector<CmsCurve> curves;
    curves.reserve(encoding.curves.size());
    for (const Curve& curve : encoding.curves) {
        curves.push_back(make_curve(context, [&](double value) {
            return std::pow(encoding.gain * curve(value), encoding.system_gamma);
        }));
    }
    const CmsProfile profile =
        model == ColorModel::gray
            ? CmsProfile{or_bad_alloc(cmsCreateGrayProfileTHR(context.get(), cmsD50_xyY(), curves[0].get()))}
            : rgb_profile(context, matrix,
                          {curves[0].get(), curves[curves.size() / 2].get(), curves.back().get()});
    const std::unique_ptr<cmsMLU, CmsRelease<cmsMLUfree>> text{or_bad_alloc(cmsMLUalloc(context.get(), 1))};
    or_bad_alloc(cmsMLUsetASCII(text.get(), "en", "US", description.c_str()));
    or_bad_alloc(cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, text.get()));
    return serialized(profile);
}

}  // namespace clkit::detail

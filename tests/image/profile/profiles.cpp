#include "image/profile/profiles.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace test {
namespace {

using Profile = std::shared_ptr<void>;

Profile owned(cmsHPROFILE profile) {
    REQUIRE(profile != nullptr);
    return {profile, cmsCloseProfile};
}

Profile opened(const std::string& profile) {
    return owned(cmsOpenProfileFromMem(profile.data(), static_cast<cmsUInt32Number>(profile.size())));
}

std::string bytes_of(const Profile& profile) {
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile.get(), nullptr, &size);
    std::string contents(size, '\0');
    REQUIRE(cmsSaveProfileToMem(profile.get(), contents.data(), &size));
    return contents;
}

std::shared_ptr<void> exact_transform(const Profile& from, cmsUInt32Number from_type, const Profile& to,
                                      cmsUInt32Number to_type) {
    cmsHTRANSFORM transform =
        cmsCreateTransform(from.get(), from_type, to.get(), to_type, INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE);
    REQUIRE(transform != nullptr);
    return {transform, cmsDeleteTransform};
}

using Sampler = std::function<void(const cmsUInt16Number*, cmsUInt16Number*)>;

void write_table(const Profile& profile, cmsTagSignature tag, unsigned inputs, unsigned points,
                 Sampler sampler) {
    cmsStage* const table = cmsStageAllocCLut16bit(nullptr, points, inputs, 3, nullptr);
    cmsStageSampleCLut16bit(
        table,
        [](const cmsUInt16Number* input, cmsUInt16Number* output, void* function) {
            (*static_cast<Sampler*>(function))(input, output);
            return 1;
        },
        &sampler, 0);
    const std::shared_ptr<cmsPipeline> pipeline{cmsPipelineAlloc(nullptr, inputs, 3), cmsPipelineFree};
    cmsPipelineInsertStage(pipeline.get(), cmsAT_END, cmsStageAllocToneCurves(nullptr, inputs, nullptr));
    cmsPipelineInsertStage(pipeline.get(), cmsAT_END, table);
    cmsPipelineInsertStage(pipeline.get(), cmsAT_END, cmsStageAllocToneCurves(nullptr, 3, nullptr));
    REQUIRE(cmsWriteTag(profile.get(), tag, pipeline.get()));
}

Profile empty_profile(cmsColorSpaceSignature space) {
    Profile profile = owned(cmsCreateProfilePlaceholder(nullptr));
    // Version 2 has no fixed black point, so black stays where the tables put it.
    cmsSetProfileVersion(profile.get(), 2.4);
    cmsSetDeviceClass(profile.get(), cmsSigOutputClass);
    cmsSetColorSpace(profile.get(), space);
    cmsSetPCS(profile.get(), cmsSigLabData);
    return profile;
}

Profile lab_profile() {
    return owned(cmsCreateLab2Profile(nullptr));
}

double largest_error(const clkit::ImageBuffer& image, const std::vector<Rgb>& expected,
                     const std::function<double(double, double, const Rgb&)>& error) {
    const std::vector<clkit::Pixel> pixels = image.read();
    REQUIRE(pixels.size() == expected.size());
    double largest = 0;
    for (std::size_t at = 0; at < pixels.size(); ++at) {
        const auto [r, g, b, a] = pixels[at];
        const Rgb found{r / a, g / a, b / a};
        for (std::size_t channel = 0; channel < found.size(); ++channel) {
            const double one = std::abs(error(found[channel], expected[at][channel], expected[at]));
            largest = std::isnan(one) ? HUGE_VAL : std::max(largest, one);
        }
    }
    return largest;
}

}  // namespace

CmsCurve srgb_curve() {
    constexpr std::array parameters{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return {cmsBuildParametricToneCurve(nullptr, 4, parameters.data()), cmsFreeToneCurve};
}

CmsCurve gamma_curve(double gamma) {
    return {cmsBuildGamma(nullptr, gamma), cmsFreeToneCurve};
}

CmsCurve table_curve(std::size_t entries, double (*curve)(double)) {
    std::vector<cmsUInt16Number> table(entries);
    for (std::size_t entry = 0; entry < entries; ++entry) {
        const double light = curve(static_cast<double>(entry) / static_cast<double>(entries - 1));
        table[entry] = static_cast<cmsUInt16Number>(std::lround(light * UINT16_MAX));
    }
    return {cmsBuildTabulatedToneCurve16(nullptr, static_cast<cmsUInt32Number>(entries), table.data()),
            cmsFreeToneCurve};
}

std::string rgb_profile(const Gamut& gamut, const CmsCurve& red, CmsCurve green, CmsCurve blue) {
    const cmsCIExyYTRIPLE primaries{
        {gamut[0], gamut[1], 1}, {gamut[2], gamut[3], 1}, {gamut[4], gamut[5], 1}};
    const cmsCIExyY white{gamut[6], gamut[7], 1};
    green = green ? green : red;
    blue = blue ? blue : red;
    const std::array curves{red.get(), green.get(), blue.get()};
    return bytes_of(owned(cmsCreateRGBProfile(&white, &primaries, curves.data())));
}

std::string gray_profile(const CmsCurve& curve, cmsColorSpaceSignature connection) {
    const Profile profile = owned(cmsCreateGrayProfile(cmsD50_xyY(), curve.get()));
    cmsSetPCS(profile.get(), connection);
    return bytes_of(profile);
}

std::string profile_with_tables(const std::string& profile, bool both_ways) {
    const Profile result = empty_profile(cmsSigRgbData);
    const auto imitate = [&](cmsTagSignature tag, const std::shared_ptr<void>& transform) {
        write_table(result, tag, 3, 31, [&](const cmsUInt16Number* input, cmsUInt16Number* output) {
            cmsDoTransform(transform.get(), input, output, 1);
        });
    };
    imitate(cmsSigAToB0Tag, exact_transform(opened(profile), TYPE_RGB_16, lab_profile(), TYPE_LabV2_16));
    if (both_ways) {
        imitate(cmsSigBToA0Tag, exact_transform(lab_profile(), TYPE_LabV2_16, opened(profile), TYPE_RGB_16));
    }
    return bytes_of(result);
}

std::string cmyk_profile() {
    const auto to_lab = exact_transform(opened(rgb_profile(adobe_gamut, gamma_curve(1.8))), TYPE_RGB_DBL,
                                        lab_profile(), TYPE_LabV2_16);
    const Profile result = empty_profile(cmsSigCmykData);
    write_table(result, cmsSigAToB0Tag, 4, 5, [&](const cmsUInt16Number* inks, cmsUInt16Number* lab) {
        const auto passes = [&](int ink, double strength) { return 1 - strength * inks[ink] / UINT16_MAX; };
        const Rgb color{passes(0, 1) * passes(1, 0.1) * passes(3, 0.9),
                        passes(1, 0.9) * passes(0, 0.3) * passes(3, 0.9),
                        passes(2, 0.9) * passes(1, 0.4) * passes(3, 0.9)};
        cmsDoTransform(to_lab.get(), color.data(), lab, 1);
    });
    return bytes_of(result);
}

std::vector<Rgb> light_by_lcms(const std::string& profile, const std::vector<double>& samples) {
    const Profile source = opened(profile);
    const cmsUInt32Number channels = cmsChannelsOf(cmsGetColorSpace(source.get()));
    std::vector<double> input = samples;
    std::ranges::for_each(input, [&](double& sample) { sample *= channels == 4 ? 100 : 1; });
    const auto transform = exact_transform(source,
                                           channels == 1   ? TYPE_GRAY_DBL
                                           : channels == 3 ? TYPE_RGB_DBL
                                                           : TYPE_CMYK_DBL,
                                           opened(rgb_profile(srgb_gamut, gamma_curve(1))), TYPE_RGB_DBL);
    std::vector<Rgb> light(samples.size() / channels);
    cmsDoTransform(transform.get(), input.data(), light.data(), static_cast<cmsUInt32Number>(light.size()));
    return light;
}

std::string png_row(const std::vector<int>& samples, int channels, const std::string& chunks, int bits) {
    constexpr std::array color_types{0, 4, 2, 6};
    std::string row(1, '\0');
    for (const int sample : samples) {
        row += big_endian(bits / 8, {sample});
    }
    return png_start(static_cast<int>(samples.size()) / channels, 1, bits, color_types.at(channels - 1)) +
           chunks + png_end(row);
}

std::string iccp_chunk(const std::string& profile) {
    return png_chunk("iCCPname" + bytes({0, 0}) + zlib_packed(profile));
}

std::string gama_chunk(double gamma) {
    return png_chunk("gAMA" + big_endian(4, {std::lround(100'000 / gamma)}));
}

std::string chrm_chunk(const Gamut& gamut) {
    std::string data = "cHRM";
    for (const std::size_t index : {6, 7, 0, 1, 2, 3, 4, 5}) {
        data += big_endian(4, {std::lround(100'000 * gamut[index])});
    }
    return png_chunk(data);
}

std::string cicp_chunk(int primaries, int transfer) {
    return png_chunk("cICP" + bytes({primaries, transfer, 0, 1}));
}

std::string chunk_of(const std::string& png, const std::string& type) {
    for (std::size_t at = 8; at + 8 <= png.size();) {
        std::size_t length = 0;
        for (const char byte : png.substr(at, 4)) {
            length = length << 8 | static_cast<unsigned char>(byte);
        }
        if (png.substr(at + 4, 4) == type) {
            return png.substr(at + 8, length);
        }
        at += length + 12;
    }
    return {};
}

std::string profile_in_png(const std::string& png) {
    const std::string chunk = chunk_of(png, "iCCP");
    if (chunk.empty()) {
        return {};
    }
    const std::string packed = chunk.substr(chunk.find('\0') + 2);
    uLongf size = 1 << 20;
    std::string profile(size, '\0');
    REQUIRE(uncompress(reinterpret_cast<Bytef*>(profile.data()), &size,
                       reinterpret_cast<const Bytef*>(packed.data()), packed.size()) == Z_OK);
    return profile.substr(0, size);
}

std::vector<int> code_grid(int white) {
    const std::array levels{0,         white / 255,   white / 80, white / 10, white / 3,
                            white / 2, white * 4 / 5, white - 1,  white};
    std::vector<int> codes;
    for (const int red : levels) {
        for (const int green : levels) {
            for (const int blue : levels) {
                codes.insert(codes.end(), {red, green, blue});
            }
        }
    }
    return codes;
}

std::vector<double> fractions(const std::vector<int>& codes, int white) {
    std::vector<double> values(codes.size());
    std::ranges::transform(codes, values.begin(), [&](double code) { return code / white; });
    return values;
}

clkit::ImageBuffer loaded(const std::string& contents, const clkit::LoadOptions& options) {
    return clkit::load_image_from_memory(context(), contents, options);
}

double light_error(const clkit::ImageBuffer& image, const std::vector<Rgb>& expected, double scale) {
    return largest_error(image, expected, [&](double found, double wanted, const Rgb& color) {
        return (found - wanted) / std::max(scale, std::ranges::max(color));
    });
}

double code_error(const clkit::ImageBuffer& image, const std::vector<Rgb>& expected) {
    const auto code = [](double light) {
        return std::copysign(255 * linear_to_srgb(std::abs(light)), light);
    };
    return largest_error(image, expected, [&](double found, double wanted, const Rgb& /*color*/) {
        return code(found) - code(wanted);
    });
}

}  // namespace test

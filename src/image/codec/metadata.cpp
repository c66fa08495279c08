#include "image/codec/metadata.hpp"

#include <fmt/format.h>

namespace clkit::detail {

std::optional<PixelDensity> density_from(double x, double y, double units_per_inch) {
    if (x > 0 && y > 0 && units_per_inch > 0) {
        return PixelDensity{x * units_per_inch, y * units_per_inch};
    }
    return {};
}

void note_appended_data(Metadata& metadata, std::string_view data) {
    constexpr std::string_view padding{"\0\xFF \r\n\x1A", 6};
    if (data.find_first_not_of(padding) == std::string_view::npos) {
        return;
    }
    const auto has = [&](std::string_view mark) { return data.find(mark) != std::string_view::npos; };
    const bool has_image = has("\xFF\xD8\xFF");
    const bool has_video = has("ftyp");
    if (has("hdr-gain-map") || has("hdrgainmap") || has("HDRGainMap") || has("iso:ts:21496")) {
        metadata.unwritable.emplace_back("a gain map");
    } else if (!has_video) {
        metadata.unwritable.push_back(has_image ? "a second image"
                                                : fmt::format("{} bytes of appended data", data.size()));
    }
    if (has_video) {
        metadata.unwritable.emplace_back("an appended video");
    }
}

}  // namespace clkit::detail

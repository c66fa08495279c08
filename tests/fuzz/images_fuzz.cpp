// An image file. It is refused, or else gives samples that the kernels which convert them can trust.
#include "fuzz.hpp"

#include <clkit/core/error.hpp>

#include "image/codec/decode.hpp"
#include "image/codec/exif.hpp"
#include "image/codec/xmp.hpp"

#include <algorithm>

namespace {

using namespace clkit::detail;

constexpr DecodeLimits limits{.max_pixels = 1 << 14, .max_allocation_bytes = UINT64_MAX};

template <class Sample>
bool is_within_white(const HostImage& image) {
    return std::ranges::max(image.samples<Sample>()) <= image.format.max_code();
}

}  // namespace

void fuzz::run(std::string_view input) {
    HostImage image;
    try {
        image = decode_memory(input, limits);
    } catch (const clkit::ImageError&) {
        return;
    }
    require(image.pixel_count() >= 1 && image.pixel_count() <= limits.max_pixels, "the limit holds");
    // This also reads every sample, under ASan.
    require(image.format.type == SampleType::uint16 ? is_within_white<std::uint16_t>(image)
                                                    : is_within_white<std::uint8_t>(image),
            "no sample exceeds white");
    require(corrected_exif(image.metadata.exif, image).size() <= image.metadata.exif.size(),
            "EXIF does not grow");
    corrected_xmp(image.metadata.xmp, image.size);
}

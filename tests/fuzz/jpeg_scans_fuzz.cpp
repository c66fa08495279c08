// A JPEG file. Whether or not the kernels take its scan, it gives libjpeg's samples or libjpeg's error, and
// the kernels encode those samples as libjpeg does.
#include "fuzz.hpp"

#include "image/codec/both_jpeg_codecs.hpp"

void fuzz::run(std::string_view input) {
    constexpr std::uint64_t max_pixels = 1 << 16;
    static const clkit::Context context;
    if (!input.starts_with("\xFF\xD8")) {
        return;
    }
    const test::JpegOutcome outcome = test::decode_jpeg_with(&context, input, max_pixels);
    require(outcome.is_like(test::decode_jpeg_with(nullptr, input, max_pixels)), "both decoders agree");
    if (!outcome.by_kernels) {
        return;
    }
    const clkit::detail::HostImage image = clkit::detail::decode_memory(input, {max_pixels, UINT64_MAX});
    try {
        const std::string encoded = test::encode_jpeg_with(context, image, image.metadata.storage);
        require(encoded.empty() || encoded == encode_jpeg(image, image.metadata.storage),
                "both encoders agree");
    } catch (const clkit::Error& error) {
        require(error.code() == CL_SUCCESS, "only the metadata can be refused");
    }
}

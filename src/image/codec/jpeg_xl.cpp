// JPEG XL, through libjxl.
#include "image/codec/heif_common.hpp"
#include "image/codec/optional_formats.hpp"
#include "image/codec/reader.hpp"

#include <jxl/decode.h>
#include <jxl/version.h>

namespace clkit::detail {
namespace {

/// libjxl 0.9 dropped an unused parameter from the functions that tell the colour space.
template <class Function, class... Arguments>
JxlDecoderStatus ask_for_color(Function function, const JxlDecoder* decoder, Arguments... arguments) {
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
    return function(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, arguments...);
#else
    return function(decoder, JXL_COLOR_PROFILE_TARGET_DATA, arguments...);
#endif
}

void require_jxl(JxlDecoderStatus status, JxlDecoderStatus expected = JXL_DEC_SUCCESS) {
    if (status == JXL_DEC_NEED_MORE_INPUT) {
        throw_cut_short();
    }
    if (status != expected) {
        throw Error{"its JPEG XL data is damaged"};
    }
}

/// One pass over a file, which stops at each of `events`.
class JxlPass {
public:
    JxlPass(std::string_view file, int events) {
        if (!decoder_) {
            throw std::bad_alloc{};
        }
        require_jxl(JxlDecoderSubscribeEvents(get(), events));
        require_jxl(JxlDecoderSetKeepOrientation(get(), JXL_TRUE));
        require_jxl(
            JxlDecoderSetInput(get(), reinterpret_cast<const std::uint8_t*>(file.data()), file.size()));
    }

    [[nodiscard]] JxlDecoder* get() const { return decoder_.get(); }
    [[nodiscard]] JxlDecoderStatus next() const { return JxlDecoderProcessInput(get()); }

    [[nodiscard]] JxlBasicInfo next_basic_info() const {
        require_jxl(next(), JXL_DEC_BASIC_INFO);
        JxlBasicInfo info;
        require_jxl(JxlDecoderGetBasicInfo(get(), &info));
        return info;
    }

private:
    std::unique_ptr<JxlDecoder, decltype(&JxlDecoderDestroy)> decoder_{JxlDecoderCreate(nullptr),
                                                                       JxlDecoderDestroy};
};

/// The layers that make up the first picture have sizes of their own.
void require_layers_within(std::string_view file, const DecodeLimits& limits) {
    const JxlPass pass{file, JXL_DEC_FRAME};
    require_jxl(JxlDecoderSetCoalescing(pass.get(), JXL_FALSE));
    for (JxlFrameHeader frame{}; frame.is_last == 0 && frame.duration == 0;) {
        require_jxl(pass.next(), JXL_DEC_FRAME);
        require_jxl(JxlDecoderGetFrameHeader(pass.get(), &frame));
        require_within({limits.max_pixels, UINT64_MAX}, {frame.layer_info.xsize, frame.layer_info.ysize},
                       "layer");
    }
}

/// Of the decoded samples. Tags are exact and can mean PQ and HLG; libjxl makes a profile of anything else.
ColorDeclaration jxl_color(const JxlDecoder* decoder) {
    JxlColorEncoding tags;
    if (ask_for_color(JxlDecoderGetColorAsEncodedProfile, decoder, &tags) == JXL_DEC_SUCCESS &&
        tags.white_point == JXL_WHITE_POINT_D65 && tags.transfer_function != JXL_TRANSFER_FUNCTION_GAMMA &&
        tags.transfer_function != JXL_TRANSFER_FUNCTION_DCI) {
        constexpr unsigned display_p3 = 12;  // JPEG XL's number for it is that of P3 with the cinema's white.
        const JxlPrimaries primaries =
            tags.color_space == JXL_COLOR_SPACE_GRAY ? JXL_PRIMARIES_SRGB : tags.primaries;
        if (primaries != JXL_PRIMARIES_CUSTOM) {
            return {.cicp = cicp_or_srgb(primaries == JXL_PRIMARIES_P3 ? display_p3 : unsigned{primaries},
                                         tags.transfer_function)};
        }
    }
    ColorDeclaration color;
    std::size_t size = 0;
    if (ask_for_color(JxlDecoderGetICCProfileSize, decoder, &size) == JXL_DEC_SUCCESS) {
        color.icc_profile.resize(size);
        require_jxl(ask_for_color(JxlDecoderGetColorAsICCProfile, decoder,
                                  reinterpret_cast<std::uint8_t*>(color.icc_profile.data()), size));
    }
    return color;
}

SampleFormat jxl_sample_format(const JxlBasicInfo& info, const ColorDeclaration& color) {
    // A lossy file with a profile decodes to linear sRGB, for which integers are too coarse and too narrow.
    const bool is_linear = color.cicp && color.cicp->transfer == JXL_TRANSFER_FUNCTION_LINEAR;
    const std::uint32_t bits = std::max(info.bits_per_sample, info.alpha_bits);
    const bool needs_floats =
        info.exponent_bits_per_sample > 0 || bits > 16 || (is_linear && info.uses_original_profile == 0);
    return {.type = needs_floats ? SampleType::float32
                    : bits > 8   ? SampleType::uint16
                                 : SampleType::uint8,
            .order = channel_order(info.num_color_channels == 1, info.alpha_bits > 0),
            .alpha = info.alpha_premultiplied != 0 ? AlphaMode::premultiplied : AlphaMode::straight,
            .orientation = static_cast<Orientation>(info.orientation)};
}

/// Boxes that are damaged, or that unpack to more than any real one, are left out.
void read_jxl_boxes(std::string_view file, Metadata& metadata) {
    constexpr std::size_t max_box_bytes = std::size_t{1} << 24;
    const JxlPass pass{file, JXL_DEC_BOX};
    JxlDecoderCloseInput(pass.get());
    JxlDecoderSetDecompressBoxes(pass.get(), JXL_TRUE);
    const HostImage buffer = HostImage::allocate({max_box_bytes, 1}, {.order = ChannelOrder::gray});
    JxlDecoderStatus status = pass.next();
    while (status == JXL_DEC_BOX) {
        JxlBoxType letters{};
        JxlDecoderGetBoxType(pass.get(), letters, JXL_TRUE);
        const std::string_view type{letters, sizeof(letters)};
        std::string& target = type == "Exif" ? metadata.exif : metadata.xmp;
        const bool is_wanted = (type == "Exif" || type == "xml ") && target.empty();
        if (is_wanted) {
            require_jxl(
                JxlDecoderSetBoxBuffer(pass.get(), buffer.samples<std::uint8_t>().data(), max_box_bytes));
        }
        status = pass.next();
        if (is_wanted && (status == JXL_DEC_BOX || status == JXL_DEC_SUCCESS)) {
            target.assign(buffer.samples<char>().data(),
                          max_box_bytes - JxlDecoderReleaseBoxBuffer(pass.get()));
        }
    }
    metadata.exif = exif_in_box(metadata.exif);
}

}  // namespace

ImageSize jpeg_xl_size(std::string_view file) {
    const JxlBasicInfo info = JxlPass{file, JXL_DEC_BASIC_INFO}.next_basic_info();
    return upright({info.xsize, info.ysize}, static_cast<Orientation>(info.orientation));
}

HostImage decode_jpeg_xl(std::string_view file, const DecodeRequest& request) {
    const JxlPass pass{file, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE};
    const JxlBasicInfo info = pass.next_basic_info();
    for (std::size_t index = 0; index < info.num_extra_channels; ++index) {
        JxlExtraChannelInfo channel{};
        require_jxl(JxlDecoderGetExtraChannelInfo(pass.get(), index, &channel));
        if (channel.type == JXL_CHANNEL_BLACK) {
            throw Error{"JPEG XL in CMYK is not supported"};
        }
    }
    const ImageSize size{info.xsize, info.ysize};
    const std::size_t planes = 3 + std::size_t{info.num_extra_channels};
    require_modest_tiles(size, {1, 1}, planes * sizeof(float));
    require_free_memory(3 * planes * sizeof(float) * size.width * size.height);
    require_layers_within(file, request.limits);

    require_jxl(pass.next(), JXL_DEC_COLOR_ENCODING);
    const ColorDeclaration color = jxl_color(pass.get());
    HostImage image = HostImage::allocate(size, jxl_sample_format(info, color));
    const SampleType type = image.format.type;
    const JxlPixelFormat layout{static_cast<std::uint32_t>(image.format.channels()),
                                type == SampleType::uint8    ? JXL_TYPE_UINT8
                                : type == SampleType::uint16 ? JXL_TYPE_UINT16
                                                             : JXL_TYPE_FLOAT,
                                JXL_NATIVE_ENDIAN, 0};
    require_jxl(pass.next(), JXL_DEC_NEED_IMAGE_OUT_BUFFER);
    require_jxl(
        JxlDecoderSetImageOutBuffer(pass.get(), &layout, image.memory.get(), image.samples<char>().size()));
    require_jxl(pass.next(), JXL_DEC_FULL_IMAGE);

    image.metadata.color = color;
    image.metadata.storage.bits = static_cast<int>(info.bits_per_sample);
    if (info.have_container != 0) {
        read_jxl_boxes(file, image.metadata);
    }
    return image;
}

}  // namespace clkit::detail

// WebP, through libwebp.
#include "image/codec/exif.hpp"
#include "image/codec/optional_formats.hpp"
#include "image/codec/reader.hpp"
#include "image/codec/vp8_quality.hpp"

#include <fmt/format.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <utility>

namespace clkit::detail {
namespace {

WebPData webp_data(std::string_view bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

void require_decoded(VP8StatusCode status) {
    switch (status) {
        case VP8_STATUS_OK: return;
        case VP8_STATUS_OUT_OF_MEMORY: throw std::bad_alloc{};
        case VP8_STATUS_NOT_ENOUGH_DATA:
        case VP8_STATUS_SUSPENDED: throw_cut_short();
        default: throw Error{"its WebP data is cut short or damaged"};
    }
}

WebPBitstreamFeatures webp_features(std::string_view file) {
    WebPBitstreamFeatures features{};
    require_decoded(WebPGetFeatures(webp_data(file).bytes, file.size(), &features));
    return features;
}

/// libwebp finds a chunk by its name but cannot list them, and hides those that the header's flags forget.
Metadata webp_metadata(std::string_view file) {
    constexpr std::size_t chunk_header_bytes = 8;
    const std::uint64_t end = chunk_header_bytes + Reader{file, 4}.little_endian(4);
    Metadata metadata;
    note_appended_data(metadata, file.substr(std::min<std::uint64_t>(end, file.size())));
    Reader reader{file.substr(0, end), chunk_header_bytes + 4};
    while (reader.rest().size() >= chunk_header_bytes) {
        const std::string_view name = reader.take(4);
        const std::size_t size = reader.little_endian(4);
        if (size > reader.rest().size()) {
            metadata.unwritable.emplace_back("a chunk that is cut short");
            break;
        }
        const std::string_view data = reader.take(size);
        reader.take(std::min(size % 2, reader.rest().size()));
        if (name == "ICCP") {
            metadata.color.icc_profile = data;
        } else if (name == "EXIF") {
            metadata.exif = data.substr(data.starts_with(exif_signature) ? exif_signature.size() : 0);
        } else if (name == "XMP ") {
            metadata.xmp = data;
        } else if (name == "VP8 ") {
            metadata.storage.quality = estimate_vp8_quality(data);
        } else if (name == "ANIM") {
            metadata.unwritable.emplace_back("an animation");
        } else if (name != "VP8X" && name != "VP8L" && name != "ALPH" && name != "ANMF") {
            metadata.storage.blocks.push_back({std::string{name}, std::string{data}});
        }
    }
    return metadata;
}

void require_muxed(WebPMuxError status) {
    if (status == WEBP_MUX_MEMORY_ERROR) {
        throw std::bad_alloc{};
    }
    if (status != WEBP_MUX_OK) {
        throw Error{fmt::format("libwebp refused its metadata with error {}", static_cast<int>(status))};
    }
}

std::string with_webp_chunks(std::string_view plain, const std::vector<MetadataBlock>& chunks) {
    const WebPData source = webp_data(plain);
    const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux{WebPMuxCreate(&source, 0), WebPMuxDelete};
    if (!mux) {
        throw std::bad_alloc{};
    }
    for (const auto& [name, data] : chunks) {
        const WebPData chunk = webp_data(data);
        if (!data.empty()) {
            require_muxed(WebPMuxSetChunk(mux.get(), name.c_str(), &chunk, 0));
        }
    }
    WebPData file{};
    const std::unique_ptr<WebPData, decltype(&WebPDataClear)> owner{&file, WebPDataClear};
    require_muxed(WebPMuxAssemble(mux.get(), &file));
    return {reinterpret_cast<const char*>(file.bytes), file.size};
}

}  // namespace

ImageSize webp_size(std::string_view file) {
    const WebPBitstreamFeatures features = webp_features(file);
    return {static_cast<std::size_t>(features.width), static_cast<std::size_t>(features.height)};
}

Orientation webp_orientation(std::string_view file) {
    return exif_orientation(webp_metadata(file).exif);
}

HostImage decode_webp(std::string_view file, const DecodeRequest& /*request*/) {
    // A partial file will do, if its first frame is whole.
    const WebPData data = webp_data(file);
    WebPDemuxState state{};
    const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> demuxer{WebPDemuxPartial(&data, &state),
                                                                           WebPDemuxDelete};
    WebPIterator frame{};
    if (!demuxer || WebPDemuxGetFrame(demuxer.get(), 1, &frame) == 0) {
        require_decoded(state == WEBP_DEMUX_PARSE_ERROR ? VP8_STATUS_BITSTREAM_ERROR : VP8_STATUS_SUSPENDED);
    }
    const ImageSize canvas = webp_size(file);
    const std::size_t right = std::size_t{0} + frame.x_offset + frame.width;
    const std::size_t bottom = std::size_t{0} + frame.y_offset + frame.height;
    if (frame.width <= 0 || frame.height <= 0 || right > canvas.width || bottom > canvas.height) {
        require_decoded(VP8_STATUS_BITSTREAM_ERROR);
    }
    const bool has_alpha = frame.has_alpha != 0 || std::cmp_less(frame.width, canvas.width) ||
                           std::cmp_less(frame.height, canvas.height);
    HostImage image = HostImage::allocate(canvas, {.order = channel_order(false, has_alpha)});
    const std::size_t pitch = canvas.width * image.format.pixel_bytes();
    const std::span target = image.samples<std::uint8_t>().subspan(
        frame.y_offset * pitch + frame.x_offset * image.format.pixel_bytes());

    WebPDecoderConfig config{};
    WebPInitDecoderConfig(&config);
    config.output.colorspace = has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {target.data(), static_cast<int>(pitch), target.size()};
    require_decoded(WebPDecode(frame.fragment.bytes, frame.fragment.size, &config));

    image.metadata = webp_metadata(file);
    image.metadata.storage.bits = 8;
    image.format.orientation = exif_orientation(image.metadata.exif);
    return image;
}

std::string encode_webp(const HostImage& image, const Storage& storage) {
    WebPConfig config{};
    WebPPicture picture{};
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) {
        throw Error{"libwebp is not the version that clkit was built with"};
    }
    if (storage.quality) {
        config.quality = static_cast<float>(*storage.quality);
    } else {
        config.lossless = config.exact = picture.use_argb = 1;
    }
    WebPMemoryWriter writer{};
    WebPMemoryWriterInit(&writer);
    const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> written{&writer,
                                                                                      WebPMemoryWriterClear};
    const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> imported{&picture, WebPPictureFree};
    picture.width = static_cast<int>(image.size.width);
    picture.height = static_cast<int>(image.size.height);
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &writer;
    const auto import_samples = image.format.has_alpha() ? WebPPictureImportRGBA : WebPPictureImportRGB;
    if (import_samples(&picture, image.samples<std::uint8_t>().data(),
                       picture.width * static_cast<int>(image.format.pixel_bytes())) == 0) {
        throw std::bad_alloc{};
    }
    if (WebPEncode(&config, &picture) == 0) {
        if (picture.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW ||
            picture.error_code == VP8_ENC_ERROR_PARTITION_OVERFLOW) {
            throw Error{"it has too much detail for lossy WebP. Lower the quality, or save it losslessly"};
        }
        throw std::bad_alloc{};
    }
    std::vector<MetadataBlock> chunks = storage.blocks;
    const Metadata& metadata = image.metadata;
    chunks.insert(chunks.end(),
                  {{"ICCP", metadata.color.icc_profile}, {"EXIF", metadata.exif}, {"XMP ", metadata.xmp}});
    return with_webp_chunks({reinterpret_cast<const char*>(writer.mem), writer.size}, chunks);
}

}  // namespace clkit::detail

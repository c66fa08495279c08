// The parts of which tests build their files.
#pragma once

#include "image/codec/picture.hpp"

#include <zlib.h>

namespace test {

inline std::string bmp(const std::string& header, const std::string& between, const std::string& pixels) {
    const auto offset = static_cast<std::int64_t>(14 + header.size() + between.size());
    return "BM" + little_endian(4, {0, 0, offset}) + header + between + pixels;
}

inline std::string bmp_header(int version, int width, int height, int bits, int compression = 0) {
    return little_endian(4, {version, width, height, bits << 16 | 1, compression, 0, 0, 0, 0, 0});
}

inline std::string tga_header(int kind, int width, int height, int bits, int descriptor) {
    return bytes({0, 0, kind, 0, 0, 0, 0, 0}) + little_endian(2, {0, 0, width, height}) +
           bytes({bits, descriptor});
}

inline std::string png_chunk(const std::string& type_and_data) {
    const auto size = static_cast<unsigned>(type_and_data.size());
    const auto sum =
        static_cast<std::int64_t>(crc32(0, reinterpret_cast<const Bytef*>(type_and_data.data()), size));
    return big_endian(4, {size - 4}) + type_and_data + big_endian(4, {sum});
}

inline std::string png_start(int width, int height, int bits, int color_type = 0) {
    return "\x89PNG\r\n\x1A\n" +
           png_chunk("IHDR" + big_endian(4, {width, height}) + bytes({bits, color_type, 0, 0, 0}));
}

inline std::string zlib_packed(const std::string& data) {
    uLongf size = compressBound(data.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
             data.size());
    return packed.substr(0, size);
}

inline std::string png_end(const std::string& rows) {
    return png_chunk("IDAT" + zlib_packed(rows)) + png_chunk("IEND");
}

inline std::string jpeg_segment(int marker, const std::string& data) {
    return bytes({0xFF, marker}) + big_endian(2, {std::ssize(data) + 2}) + data;
}

/// After the start marker.
inline std::string with_segments(std::string jpeg, const std::string& segments) {
    return jpeg.insert(2, segments);
}

/// How libjpeg is to write a file.
struct JpegCoding {
    int quality = 90;
    int luma_across = 1;
    int luma_down = 1;
    bool progressive = false;
    bool arithmetic = false;
    enum { ycbcr, gray, cmyk, ycck } space = ycbcr;
    unsigned restart_interval = 0;
    bool optimized = false;
    /// Whether chroma takes the Huffman tables of luma.
    bool shares_tables = false;
};

/// For CMYK, the picture's four channels are the samples.
std::string jpeg_by_libjpeg(const Picture& source, const JpegCoding& coding = {});

/// Smooth, so that JPEG loses little, and different in each channel.
Picture waves(std::size_t width, std::size_t height);

}  // namespace test

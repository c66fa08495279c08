#include "image/codec/formats.hpp"
#include "image/codec/reader.hpp"

#include <png.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <csetjmp>
#include <cstdio>

namespace clkit::detail {
namespace {

constexpr std::size_t signature_bytes = 8;
constexpr std::size_t type_bytes = 4;

struct Chunk {
    std::string_view type;
    std::string_view data;
};

Chunk next_chunk(Reader& reader) {
    const std::uint64_t length = reader.big_endian(4);
    const std::string_view checked = reader.take(type_bytes + length);
    const std::uint32_t checksum = reader.big_endian(4);
    const Chunk chunk{checked.substr(0, type_bytes), checked.substr(type_bytes)};
    const bool affects_pixels =
        chunk.type == "IHDR" || chunk.type == "PLTE" || chunk.type == "tRNS" || chunk.type == "IDAT";
    if (affects_pixels &&
        crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()) != checksum) {
        throw Error{"its " + std::string{chunk.type} + " chunk is damaged: the checksum is wrong"};
    }
    return chunk;
}

/// libpng reports errors by longjmp(), so whatever needs a destructor lives here, outside the jump.
class PngWriter {
public:
    PngWriter()
        : png_{png_create_write_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore_warning)},
          info_{png_create_info_struct(png_)} {}
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter() { png_destroy_write_struct(&png_, &info_); }

    std::string encode(const HostImage& image) {
        if (info_ == nullptr) {
            throw Error{"libpng could not start"};
        }
        if (setjmp(png_jmpbuf(png_)) != 0) {
            throw Error{failure_.data()};
        }
        write_header(image);
        const std::size_t row_bytes = image.size.width * image.format.pixel_bytes();
        for (std::size_t row = 0; row < image.size.height; ++row) {
            png_write_row(png_, &image.samples<png_byte>()[row * row_bytes]);
        }
        png_write_end(png_, nullptr);
        return std::move(file_);
    }

private:
    void write_header(const HostImage& image) {
        png_set_write_fn(png_, this, append, [](png_structp) {});
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_compression_level(png_, Z_BEST_SPEED);
        png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB | PNG_FILTER_UP);
        png_set_IHDR(png_, info_, static_cast<png_uint_32>(image.size.width),
                     static_cast<png_uint_32>(image.size.height),
                     8 * static_cast<int>(image.format.sample_bytes()),
                     image.format.has_alpha() ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        if (image.format.is_srgb()) {
            png_set_sRGB(png_, info_, PNG_sRGB_INTENT_PERCEPTUAL);
        }
        png_write_info(png_, info_);
        if constexpr (std::endian::native == std::endian::little) {
            png_set_swap(png_);
        }
    }

    static void append(png_structp png, png_bytep bytes, std::size_t count) {
        try {
            static_cast<PngWriter*>(png_get_io_ptr(png))->file_.append(reinterpret_cast<char*>(bytes), count);
            return;
        } catch (const std::bad_alloc&) {
            // Reported below: neither may an exception cross libpng, nor a jump leave a handler.
        }
        png_error(png, "there is not enough memory");
    }

    static void fail(png_structp png, png_const_charp message) {
        auto& failure = static_cast<PngWriter*>(png_get_error_ptr(png))->failure_;
        std::snprintf(failure.data(), failure.size(), "%s", message);
        png_longjmp(png, 1);
    }

    static void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

    std::string file_;
    std::array<char, 256> failure_{};
    png_structp png_;
    png_infop info_;
};

}  // namespace

ImageSize png_size(std::string_view file) {
    Reader reader{file, signature_bytes};
    const Chunk first = next_chunk(reader);
    if (first.type != "IHDR") {
        throw Error{first.type == "CgBI" ? "Apple's CgBI variant of PNG is not supported"
                                         : "its PNG header is damaged"};
    }
    Reader header{first.data};
    return {header.big_endian(4), header.big_endian(4)};
}

Orientation png_orientation(std::string_view file) {
    Orientation orientation = Orientation::top_left;
    Reader reader{file, signature_bytes};
    for (Chunk chunk = next_chunk(reader); chunk.type != "IEND"; chunk = next_chunk(reader)) {
        if (chunk.type == "eXIf") {
            orientation = exif_orientation(chunk.data);
        }
    }
    return orientation;
}

HostImage decode_png(std::string_view file) {
    const Orientation orientation = png_orientation(file);
    HostImage image = decode_with_stb(file);
    image.format.orientation = orientation;
    return image;
}

std::string encode_png(const HostImage& image) {
    return PngWriter{}.encode(image);
}

}  // namespace clkit::detail

#include "image/codec/png_chunks.hpp"

#include "core/support/text.hpp"
#include "image/codec/exif.hpp"
#include "image/codec/reader.hpp"
#include "image/codec/writer.hpp"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace clkit::detail {
namespace {

using namespace std::string_view_literals;

/// Of all the profiles and texts that one file inflates. Those that do not fit are ignored.
constexpr std::size_t png_inflation_budget = std::size_t{32} << 20;

constexpr double png_fixed_point = 100'000;
constexpr std::string_view png_xmp_keyword = "XML:com.adobe.xmp";

/// ImageMagick's form of binary data: a name, a length, and lines of hexadecimal digits.
std::string from_raw_profile(std::string_view text) {
    Reader reader{text, 1};
    reader.take_until('\n');
    reader.take_until('\n');
    std::string digits{reader.rest()};
    std::erase_if(digits, [](char character) { return character <= ' '; });
    std::string data;
    for (std::size_t at = 0; at + 2 <= digits.size(); at += 2) {
        std::uint8_t byte = 0;
        if (std::from_chars(&digits[at], &digits[at] + 2, byte, 16).ptr != &digits[at] + 2) {
            throw Error{"a raw profile is damaged"};
        }
        data.push_back(static_cast<char>(byte));
    }
    return data;
}

class PngChunkReader {
public:
    explicit PngChunkReader(PngDetails details) : details_{std::move(details)} {}

    void read(PngChunk chunk) {
        MetadataBlock& block = chunk.block;
        const bool declares_color =
            is_one_of(block.name, {"cICP", "iCCP", "sRGB", "gAMA", "cHRM", "mDCV", "cLLI"});
        if (declares_color && chunk.follows_pixels) {
            return;  // As in browsers.
        }
        bool has_member = false;
        try {
            if (declares_color) {
                read_color(block.name, Reader{block.data});
            } else {
                has_member = read_member(block.name, Reader{block.data});
            }
        } catch (const Error&) {
            // A damaged chunk says nothing, and is kept as it is.
        }
        if (declares_color) {
            details_.color_chunks.push_back(std::move(block));
        } else if (!has_member) {
            keep(std::move(block));
        }
    }

    Metadata finish() && {
        if (is_srgb_) {
            metadata_.color.primaries.reset();
            metadata_.color.gamma.reset();
        }
        if (exif_orientation(metadata_.exif) != Orientation::top_left) {
            // ImageMagick's copies of the orientation would turn the upright image again.
            std::erase_if(metadata_.storage.blocks, [](const MetadataBlock& block) {
                return block.name == "orNT" || block.data.starts_with("exif:Orientation\0"sv);
            });
        }
        details_.color = metadata_.color;
        metadata_.storage.bits = std::max(details_.depth, 8);
        metadata_.storage.details = std::move(details_);
        return std::move(metadata_);
    }

private:
    void read_color(std::string_view name, Reader data) {
        ColorDeclaration& color = metadata_.color;
        const auto point = [&] {
            return Chromaticity{data.big_endian(4) / png_fixed_point, data.big_endian(4) / png_fixed_point};
        };
        if (name == "cICP" && !color.cicp) {
            Cicp cicp{data.byte(), data.byte()};
            const bool is_rgb = data.byte() == 0;
            cicp.is_narrow = data.byte() == 0;
            if (is_rgb) {
                color.cicp = cicp;
            }
        } else if (name == "iCCP" && color.icc_profile.empty()) {
            data.take_until('\0');
            data.byte();  // The method of compression.
            color.icc_profile = inflated(data.rest());
        } else if (name == "sRGB") {
            is_srgb_ = true;
        } else if (name == "gAMA" && !color.gamma) {
            if (const std::uint32_t inverse = data.big_endian(4); inverse != 0) {
                color.gamma = png_fixed_point / inverse;
            }
        } else if (name == "cHRM" && !color.primaries) {
            const Chromaticity white = point();
            color.primaries = Primaries{point(), point(), point(), white};
        }
    }

    /// Returns whether Metadata or PngDetails now holds all that the chunk says.
    bool read_member(std::string_view name, Reader data) {
        if (name == "pHYs") {
            const double x = data.big_endian(4);
            const double y = data.big_endian(4);
            metadata_.density = density_from(x, y, data.byte() == PNG_RESOLUTION_METER ? metres_per_inch : 0);
            return metadata_.density.has_value();
        }
        if (name == "eXIf") {
            set_exif(data.rest());
        } else if (name == "sBIT") {
            details_.significant_bits = data.rest();
        } else if (name == "bKGD") {
            read_background(data);
        } else {
            return is_one_of(name, {"tEXt", "zTXt", "iTXt"}) && read_text(name, data);
        }
        return true;
    }

    void read_background(Reader data) {
        std::array<unsigned, 3> color{};
        unsigned white = (1U << details_.depth) - 1;
        if (details_.color_type == PNG_COLOR_TYPE_PALETTE) {
            const std::size_t index = data.byte();
            if (index >= details_.palette.size()) {
                return;
            }
            std::copy_n(details_.palette[index].begin(), color.size(), color.begin());
            white = UINT8_MAX;
        } else if ((details_.color_type & PNG_COLOR_MASK_COLOR) != 0) {
            color = {data.big_endian(2), data.big_endian(2), data.big_endian(2)};
        } else {
            color.fill(data.big_endian(2));
        }
        for (unsigned& sample : color) {
            sample = std::min(sample, white) * (UINT16_MAX / white);
        }
        details_.background = color;
    }

    bool read_text(std::string_view name, Reader data) {
        const std::string_view keyword = data.take_until('\0');
        const auto text = [&] {
            bool is_compressed = name == "zTXt";
            if (name == "iTXt") {
                is_compressed = data.take(2)[0] != 0;
                data.take_until('\0');  // The language.
                data.take_until('\0');  // The keyword in that language.
            } else if (is_compressed) {
                data.byte();
            }
            return is_compressed ? inflated(data.rest()) : std::string{data.rest()};
        };
        if (keyword == png_xmp_keyword && metadata_.xmp.empty()) {
            metadata_.xmp = text();
        } else if (keyword == "Raw profile type xmp" && metadata_.xmp.empty()) {
            metadata_.xmp = from_raw_profile(text());
        } else if (is_one_of(keyword, {"Raw profile type exif", "Raw profile type APP1"})) {
            const std::string exif = from_raw_profile(text());
            if (!exif.starts_with(exif_signature) && !exif.starts_with("II") && !exif.starts_with("MM")) {
                return false;
            }
            if (metadata_.exif.empty()) {
                set_exif(exif);
            }
        } else {
            return false;
        }
        return true;
    }

    void set_exif(std::string_view exif) {
        metadata_.exif = exif.substr(exif.starts_with(exif_signature) ? exif_signature.size() : 0);
    }

    void keep(MetadataBlock block) {
        const std::string_view name = block.name;
        if (is_one_of(name, {"fcTL", "fdAT", "hIST", "iDOT", "bKGD"})) {
            return;  // These describe how the old pixels were stored.
        }
        if (name == "tRNS") {
            return;  // One that gets here is out of place, and readers ignore it.
        }
        // A name that ends in a small letter says that the chunk does not depend on the pixels.
        const bool is_safe = name[0] >= 'a' && name[3] >= 'a';
        if (is_safe || is_one_of(name, {"tIME", "sPLT", "sCAL", "pCAL", "sTER", "orNT", "caBX"})) {
            metadata_.storage.blocks.push_back(std::move(block));
        } else if (metadata_.unwritable.empty()) {
            metadata_.unwritable.push_back(name == "acTL" ? "an animation"
                                           : is_one_of(name, {"gmAP", "gdAT"})
                                               ? "a gain map"
                                               : "a chunk '" + block.name + "' that depends on its pixels");
        }
    }

    std::string inflated(std::string_view packed) {
        z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                        .avail_in = static_cast<uInt>(packed.size())};
        if (inflateInit(&stream) != Z_OK) {
            throw std::bad_alloc{};
        }
        const std::unique_ptr<z_stream, decltype(&inflateEnd)> cleanup{&stream, inflateEnd};
        std::string data;
        std::array<char, 4096> block{};
        for (int status = Z_OK; status != Z_STREAM_END;) {
            stream.next_out = reinterpret_cast<Bytef*>(block.data());
            stream.avail_out = static_cast<uInt>(std::min(block.size(), budget_));
            const std::size_t room = stream.avail_out;
            status = inflate(&stream, Z_NO_FLUSH);
            data.append(block.data(), room - stream.avail_out);
            budget_ -= room - stream.avail_out;
            if (status != Z_OK && status != Z_STREAM_END) {
                throw Error{"a chunk is damaged or too large"};
            }
        }
        return data;
    }

    Metadata metadata_;
    PngDetails details_;
    bool is_srgb_ = false;
    std::size_t budget_ = png_inflation_budget;
};

std::string deflated(std::string_view data) {
    const auto data_bytes = static_cast<uLong>(data.size());
    uLongf size = compressBound(data_bytes);
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
                 data_bytes) != Z_OK) {
        throw std::bad_alloc{};
    }
    packed.resize(size);
    return packed;
}

std::vector<MetadataBlock> png_color_chunks(const HostImage& image) {
    const ColorDeclaration& color = image.metadata.color;
    const auto fixed = [](auto... values) {
        return big_endian_bytes<4>(std::llround(values * png_fixed_point)...);
    };
    std::vector<MetadataBlock> chunks;
    if (color.cicp) {
        chunks.push_back({"cICP", big_endian_bytes<1>(color.cicp->primaries, color.cicp->transfer, 0,
                                                      color.cicp->is_narrow ? 0 : 1)});
    }
    if (!color.icc_profile.empty()) {
        chunks.push_back({"iCCP", std::string{"ICC profile\0\0"sv} + deflated(color.icc_profile)});
    }
    if (color.gamma) {
        chunks.push_back({"gAMA", fixed(1 / *color.gamma)});
    }
    if (color.primaries) {
        const auto& [red, green, blue, white] = *color.primaries;
        chunks.push_back({"cHRM", fixed(white.x, white.y, red.x, red.y, green.x, green.y, blue.x, blue.y)});
    }
    if (chunks.empty() && image.format.is_srgb()) {
        chunks.push_back({"sRGB", big_endian_bytes<1>(PNG_sRGB_INTENT_PERCEPTUAL)});
    }
    return chunks;
}

}  // namespace

Metadata read_png_chunks(std::vector<PngChunk> chunks, PngDetails details) {
    PngChunkReader reader{std::move(details)};
    for (PngChunk& chunk : chunks) {
        reader.read(std::move(chunk));
    }
    return std::move(reader).finish();
}

std::vector<MetadataBlock> png_chunks_for(const HostImage& image, const Storage& storage) {
    const Metadata& metadata = image.metadata;
    const auto* original = std::any_cast<PngDetails>(&storage.details);
    std::vector<MetadataBlock> chunks = original != nullptr && original->color == metadata.color
                                            ? original->color_chunks
                                            : png_color_chunks(image);
    if (metadata.density) {
        chunks.push_back(
            {"pHYs", big_endian_bytes<4>(per_metre(metadata.density->x), per_metre(metadata.density->y)) +
                         big_endian_bytes<1>(PNG_RESOLUTION_METER)});
    }
    if (!metadata.exif.empty()) {
        chunks.push_back({"eXIf", metadata.exif});
    }
    if (!metadata.xmp.empty()) {
        // Not compressed, and in no language.
        chunks.push_back({"iTXt", std::string{png_xmp_keyword}.append(5, '\0').append(metadata.xmp)});
    }
    chunks.insert(chunks.end(), storage.blocks.begin(), storage.blocks.end());
    return chunks;
}

}  // namespace clkit::detail

#include "image/codec/exif.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/libpng.hpp"
#include "image/codec/png_chunks.hpp"
#include "image/codec/reader.hpp"
#include "image/codec/row_coders.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace clkit::detail {
namespace {

constexpr std::size_t png_first_chunk_type = 12;
constexpr std::size_t png_field_bytes = 4;  ///< Of a chunk's length, its type and its checksum.
constexpr std::uint64_t max_deflate_ratio = 1032;

class PngReader : public RowDecoder {
public:
    explicit PngReader(std::string_view file)
        : rest_{file},
          png_{png_create_read_struct(PNG_LIBPNG_VER_STRING, &errors_, PngErrors::fail, PngErrors::warn)},
          info_{png_create_info_struct(png_)} {}
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() override { png_destroy_read_struct(&png_, &info_, nullptr); }

    HostImage decode() {
        HostImage image = read_description();
        image.memory = HostImage::allocate(image.size, image.format).memory;
        for (int pass = 0; pass < passes_; ++pass) {
            read(image.samples<std::byte>());
        }
        const bool has_end = read_end();
        take_metadata(image);
        if (has_end) {
            note_appended_data(image.metadata, rest_);
        } else if (!end_is_missing_) {
            image.metadata.unwritable.emplace_back("damaged chunks after its pixels");
        }
        return image;
    }

    /// The result lacks only its decoder, which is this.
    std::optional<OpenedImage> open() {
        HostImage image = read_description();
        const std::optional<std::string_view> appended = details_.interlaced ? std::nullopt : look_ahead();
        if (!appended) {
            return std::nullopt;
        }
        take_metadata(image);
        note_appended_data(image.metadata, *appended);
        return OpenedImage{std::move(image)};
    }

    void read(std::span<std::byte> rows) override {
        phase_ = Phase::pixels;
        const std::size_t row_bytes = png_get_rowbytes(png_, info_);
        guard([&] {
            for (std::size_t start = 0; start < rows.size(); start += row_bytes) {
                png_read_row(png_, reinterpret_cast<png_bytep>(&rows[start]), nullptr);
            }
        });
    }

    Orientation orientation() {
        read_header(true);
        read_end();
        return exif_orientation(read_png_chunks(std::move(chunks_), read_details()).exif);
    }

private:
    enum class Phase { header, pixels, end };

    template <class Calls>
    void guard(const Calls& calls) {
        if (errors_.attempt(png_, calls)) {
            return;
        }
        const std::string_view message = errors_.message();
        if (is_cut_short_ || message.ends_with("chunk data is too large")) {
            throw_cut_short();
        }
        throw Error{message.ends_with("CRC error")
                        ? fmt::format("its {} chunk is damaged: the checksum is wrong", message.substr(0, 4))
                        : fmt::format("its data is damaged ({})", message)};
    }

    void read_header(bool skips_pixels) {
        if (info_ == nullptr) {
            throw Error{"libpng could not start"};
        }
        guard([&] {
            png_set_read_fn(png_, this, supply);
            png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
            png_set_chunk_malloc_max(png_, rest_.size());
            png_set_option(png_, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);
#ifdef PNG_IGNORE_ADLER32
            png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);  // The chunks' checksums cover the same.
#endif
            constexpr int all_ancillary_chunks = -1;
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, all_ancillary_chunks);
            if (skips_pixels) {
                png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER,
                                            reinterpret_cast<png_const_bytep>("IDAT"), 1);
            }
            png_set_read_user_chunk_fn(png_, this, receive);
            png_read_info(png_, info_);
        });
    }

    [[nodiscard]] PngDetails read_details() const {
        PngDetails details{.color_type = png_get_color_type(png_, info_),
                           .depth = png_get_bit_depth(png_, info_),
                           .interlaced = png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE};
        png_colorp colors = nullptr;
        png_bytep alphas = nullptr;
        int color_count = 0;
        int alpha_count = 0;
        if (details.color_type == PNG_COLOR_TYPE_PALETTE) {
            png_get_PLTE(png_, info_, &colors, &color_count);
            png_get_tRNS(png_, info_, &alphas, &alpha_count, nullptr);
        }
        for (int i = 0; i < color_count; ++i) {
            details.palette.push_back({colors[i].red, colors[i].green, colors[i].blue,
                                       i < alpha_count ? alphas[i] : png_byte{UINT8_MAX}});
        }
        return details;
    }

    /// Without memory, metadata or orientation.
    HostImage read_description() {
        const std::uint64_t file_bytes = rest_.size();
        read_header(false);
        const ImageSize size{png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
        if (png_get_rowbytes(png_, info_) / max_deflate_ratio * size.height > file_bytes) {
            throw_cut_short();  // Before libpng clears rows of that length.
        }
        details_ = read_details();
        guard([&] {
            png_set_expand(png_);
            if constexpr (std::endian::native == std::endian::little) {
                png_set_swap(png_);
            }
            passes_ = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        return {size,
                {.type = details_.depth == 16 ? SampleType::uint16 : SampleType::uint8,
                 .order = order_of_channels(png_get_channels(png_, info_))}};
    }

    void take_metadata(HostImage& image) {
        image.metadata = read_png_chunks(std::exchange(chunks_, {}), details_);
        image.format.orientation = exif_orientation(image.metadata.exif);
    }

    /// Collects the chunks among and after the pixels, and returns what follows the image if it ends well.
    std::optional<std::string_view> look_ahead() {
        const std::string_view pixels = rest_;
        // libpng has read the length and the type of the first IDAT.
        rest_ = {pixels.data() - 2 * png_field_bytes, pixels.size() + 2 * png_field_bytes};
        for (; rest_.size() >= 3 * png_field_bytes; pass_stray_chunks()) {
            Reader chunk{rest_};
            const std::uint64_t length = chunk.big_endian(png_field_bytes) + png_field_bytes;
            if (chunk.take(png_field_bytes) != "IDAT" || length > chunk.rest().size()) {
                break;
            }
            rest_ = chunk.rest().substr(length);
        }
        const std::string_view end = std::exchange(rest_, pixels);
        return end.starts_with(png_end_chunk) ? std::optional{end.substr(png_end_chunk.size())}
                                              : std::nullopt;
    }

    /// The pixels are all there by now, so nothing that follows is a reason to refuse them.
    bool read_end() {
        phase_ = Phase::end;
        return errors_.attempt(png_, [&] { png_read_end(png_, info_); });
    }

    /// libpng takes any other chunk among those of the pixels for their end.
    void pass_stray_chunks() {
        while (rest_.size() >= 3 * png_field_bytes) {
            Reader chunk{rest_};
            const std::uint64_t length = chunk.big_endian(png_field_bytes);
            const std::string_view name = chunk.take(png_field_bytes);
            if (name[0] < 'a' || length + png_field_bytes > chunk.rest().size()) {
                return;
            }
            chunks_.push_back({{std::string{name}, std::string{chunk.take(length)}}, true});
            rest_ = chunk.rest().substr(png_field_bytes);
        }
    }

    static void supply(png_structp png, png_bytep bytes, std::size_t count) {
        auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
        const bool starts_chunk = (png_get_io_state(png) & PNG_IO_CHUNK_HDR) != 0;
        if (self.phase_ == Phase::pixels && starts_chunk) {
            PngErrors::allocating(png, [&] { self.pass_stray_chunks(); });
        }
        if (count > self.rest_.size()) {
            self.is_cut_short_ = true;
            self.end_is_missing_ = self.rest_.size() < 2 * png_field_bytes;
            png_error(png, "cut short");
        }
        self.rest_.remove_prefix(self.rest_.copy(reinterpret_cast<char*>(bytes), count));
    }

    static int receive(png_structp png, png_unknown_chunkp chunk) {
        auto& self = *static_cast<PngReader*>(png_get_user_chunk_ptr(png));
        const std::string_view name{reinterpret_cast<const char*>(chunk->name), png_field_bytes};
        if (name != "IDAT") {
            PngErrors::allocating(png, [&] {
                self.chunks_.push_back({{std::string{name}, {chunk->data, chunk->data + chunk->size}},
                                        self.phase_ != Phase::header});
            });
        }
        constexpr int handled = 1;
        return handled;
    }

    std::string_view rest_;
    Phase phase_ = Phase::header;
    bool is_cut_short_ = false;
    bool end_is_missing_ = false;  ///< Too little was left to be worth keeping.
    PngDetails details_;
    int passes_ = 1;
    std::vector<PngChunk> chunks_;
    PngErrors errors_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

ImageSize png_size(std::string_view file) {
    // libpng would want all the chunks up to the pixels.
    Reader reader{file, png_first_chunk_type};
    if (const std::string_view type = reader.take(png_field_bytes); type != "IHDR") {
        throw Error{type == "CgBI" ? "Apple's CgBI variant of PNG is not supported"
                                   : "its PNG header is damaged"};
    }
    return {reader.big_endian(4), reader.big_endian(4)};
}

Orientation png_orientation(std::string_view file) {
    return PngReader{file}.orientation();
}

HostImage decode_png(std::string_view file) {
    return PngReader{file}.decode();
}

std::optional<OpenedImage> open_png(std::string_view file) {
    return open_with<PngReader>(file);
}

}  // namespace clkit::detail

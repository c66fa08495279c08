#include "core/support/host_pages.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/libpng.hpp"
#include "image/codec/png_chunks.hpp"
#include "image/codec/png_strips.hpp"
#include "image/codec/row_coders.hpp"
#include "image/codec/writer.hpp"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <thread>
#include <utility>

namespace clkit::detail {
namespace {

/// How the pixels are stored: as in the original file where they still fit, and else as the image has them.
struct PngLayout {
    int color_type = 0;
    int depth = 0;
    bool interlaced = false;
    /// Empty where the image's samples are stored. For gray of few bits, the indices are the samples.
    IndexedImage indexed;
};

std::optional<IndexedImage> as_gray_levels(const HostImage& image, int depth) {
    const unsigned step = UINT8_MAX / ((1U << depth) - 1);
    IndexedImage levels;
    for (const std::uint8_t sample : image.samples<std::uint8_t>()) {
        if (sample % step != 0) {
            return {};
        }
        levels.indices.push_back(static_cast<std::uint8_t>(sample / step));
    }
    return levels;
}

PngLayout png_layout_for(const HostImage& image, const PngDetails* original) {
    PngLayout layout{.color_type = (image.format.is_gray() ? 0 : PNG_COLOR_MASK_COLOR) |
                                   (image.format.has_alpha() ? PNG_COLOR_MASK_ALPHA : 0),
                     .depth = 8 * static_cast<int>(image.format.sample_bytes()),
                     .interlaced = original != nullptr && original->interlaced};
    if (original == nullptr || layout.depth != 8) {
        return layout;
    }
    std::optional<IndexedImage> indexed;
    if (original->color_type == PNG_COLOR_TYPE_PALETTE) {
        indexed = index_colors(image, original->palette, original->depth);
    } else if (original->depth < 8 && layout.color_type == PNG_COLOR_TYPE_GRAY) {
        indexed = as_gray_levels(image, original->depth);
    }
    return indexed ? PngLayout{original->color_type, original->depth, layout.interlaced, std::move(*indexed)}
                   : layout;
}

PngRows png_rows_of(const HostImage& image, const PngLayout& layout) {
    if (!layout.indexed.indices.empty()) {
        return {image.size.height, image.size.width, 1, 1, true};
    }
    const std::size_t pixel_bytes = image.format.pixel_bytes();
    return {image.size.height, image.size.width * pixel_bytes, pixel_bytes, image.format.sample_bytes(),
            false};
}

/// The data of bKGD, which is empty if a palette has no room for the colour.
std::string png_background(std::array<unsigned, 3> color, PngLayout& layout) {
    const bool is_indexed = layout.color_type == PNG_COLOR_TYPE_PALETTE;
    for (unsigned& sample : color) {
        sample >>= 16 - (is_indexed ? 8 : layout.depth);
    }
    if (!is_indexed) {
        return (layout.color_type & PNG_COLOR_MASK_COLOR) != 0
                   ? big_endian_bytes<2>(color[0], color[1], color[2])
                   : big_endian_bytes<2>(color[1]);
    }
    std::vector<Rgba8>& palette = layout.indexed.palette;
    const auto matches = [&](const Rgba8& entry) {
        return std::equal(color.begin(), color.end(), entry.begin());
    };
    const std::size_t index = std::ranges::find_if(palette, matches) - palette.begin();
    if (index >> layout.depth != 0) {
        return {};
    }
    if (index == palette.size()) {
        palette.push_back({static_cast<png_byte>(color[0]), static_cast<png_byte>(color[1]),
                           static_cast<png_byte>(color[2]), UINT8_MAX});
    }
    return big_endian_bytes<1>(index);
}

class PngWriter : public RowEncoder {
public:
    PngWriter()
        : png_{png_create_write_struct(PNG_LIBPNG_VER_STRING, &errors_, PngErrors::fail, PngErrors::warn)},
          info_{png_create_info_struct(png_)} {}
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter() override { png_destroy_write_struct(&png_, &info_); }

    /// Writes all that precedes the pixels. If the result has indices, they take the place of the samples.
    PngLayout start(const HostImage& image, const Storage& storage) {
        if (info_ == nullptr) {
            throw Error{"libpng could not start"};
        }
        const auto* original = std::any_cast<PngDetails>(&storage.details);
        PngLayout layout = png_layout_for(image, original);
        std::vector<MetadataBlock> chunks = png_chunks_for(image, storage);
        std::string background;
        if (original != nullptr && original->background) {
            background = png_background(*original->background, layout);
        }
        if (original != nullptr && !original->significant_bits.empty() &&
            original->color_type == layout.color_type && original->depth == layout.depth) {
            chunks.push_back({"sBIT", original->significant_bits});
        }
        rows_ = png_rows_of(image, layout);
        // libpng interlaces and packs bits, on one core.
        if (!layout.interlaced && layout.depth >= 8 && rows_.row_bytes <= max_png_strip_row_bytes) {
            compressor_.emplace(rows_, std::max(std::thread::hardware_concurrency(), 1U));
        }
        guard([&] {
            set_header(image.size, layout);
            png_write_info_before_PLTE(png_, info_);
            for (const auto& [name, data] : chunks) {
                write_chunk(name.c_str(), data);
            }
            png_write_info(png_, info_);
            if (!background.empty()) {
                write_chunk("bKGD", background);
            }
            png_set_packing(png_);
            if constexpr (std::endian::native == std::endian::little) {
                png_set_swap(png_);
            }
            passes_ = png_set_interlace_handling(png_);
        });
        return layout;
    }

    /// An interlaced image must come all at once.
    void write(std::span<const std::byte> rows) override {
        const std::span samples{reinterpret_cast<const std::uint8_t*>(rows.data()), rows.size()};
        if (compressor_) {
            std::ranges::move(compressor_->add(samples), std::back_inserter(data_chunks_));
            return;
        }
        guard([&] {
            for (int pass = 0; pass < passes_; ++pass) {
                for (std::size_t start = 0; start < samples.size(); start += rows_.row_bytes) {
                    png_write_row(png_, &samples[start]);
                }
            }
        });
    }

    std::string finish() override {
        if (!compressor_) {
            guard([&] { png_write_end(png_, nullptr); });
            return std::move(file_);
        }
        std::size_t bytes = file_.size() + png_end_chunk.size();
        for (const std::string& chunk : data_chunks_) {
            bytes += chunk.size();
        }
        file_.reserve(bytes);
        prefer_huge_pages(file_.data(), bytes);
        for (std::string& chunk : data_chunks_) {
            file_ += std::exchange(chunk, {});
        }
        file_ += png_end_chunk;
        return std::move(file_);
    }

private:
    template <class Calls>
    void guard(const Calls& calls) {
        if (!errors_.attempt(png_, calls)) {
            throw Error{std::string{errors_.message()}};
        }
    }

    void set_header(ImageSize size, const PngLayout& layout) {
        png_set_write_fn(png_, &file_, append, [](png_structp) {});
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_compression_level(png_, Z_BEST_SPEED);
        png_set_filter(png_, PNG_FILTER_TYPE_BASE,
                       layout.indexed.indices.empty() ? PNG_FILTER_SUB | PNG_FILTER_UP : PNG_FILTER_NONE);
        png_set_IHDR(png_, info_, static_cast<png_uint_32>(size.width), static_cast<png_uint_32>(size.height),
                     layout.depth, layout.color_type,
                     layout.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        if (layout.color_type == PNG_COLOR_TYPE_PALETTE) {
            set_palette(layout.indexed.palette);
        }
    }

    void set_palette(const std::vector<Rgba8>& palette) {
        std::array<png_color, PNG_MAX_PALETTE_LENGTH> colors{};
        std::array<png_byte, PNG_MAX_PALETTE_LENGTH> alphas{};
        int count = 0;
        int alpha_count = 0;
        for (const auto& [red, green, blue, alpha] : palette) {
            colors[count] = {red, green, blue};
            alphas[count++] = alpha;
            alpha_count = alpha != UINT8_MAX ? count : alpha_count;
        }
        png_set_PLTE(png_, info_, colors.data(), count);
        if (alpha_count != 0) {
            png_set_tRNS(png_, info_, alphas.data(), alpha_count, nullptr);
        }
    }

    void write_chunk(const char* name, std::string_view data) {
        png_write_chunk(png_, reinterpret_cast<png_const_bytep>(name),
                        reinterpret_cast<png_const_bytep>(data.data()), data.size());
    }

    static void append(png_structp png, png_bytep bytes, std::size_t count) {
        PngErrors::allocating(png, [&] {
            static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), count);
        });
    }

    std::string file_;
    PngRows rows_{};
    int passes_ = 1;
    std::optional<PngCompressor> compressor_;
    std::vector<std::string> data_chunks_;
    PngErrors errors_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

std::string encode_png(const HostImage& image, const Storage& storage) {
    PngWriter writer;
    const std::vector<std::uint8_t> indices = writer.start(image, storage).indexed.indices;
    writer.write(indices.empty() ? image.samples<const std::byte>() : std::as_bytes(std::span{indices}));
    return writer.finish();
}

std::unique_ptr<RowEncoder> start_png(const HostImage& header, const Storage& storage) {
    const auto* original = std::any_cast<PngDetails>(&storage.details);
    if (original != nullptr &&
        (original->interlaced || original->color_type == PNG_COLOR_TYPE_PALETTE || original->depth < 8)) {
        return nullptr;
    }
    auto writer = std::make_unique<PngWriter>();
    writer->start(header, storage);
    return writer;
}

}  // namespace clkit::detail

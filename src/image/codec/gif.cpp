// The first frame of a GIF file. Nothing after it is read.
#include "image/codec/formats.hpp"
#include "image/codec/palette.hpp"
#include "image/codec/reader.hpp"

#include <fmt/format.h>
#include <gif_lib.h>

#include <algorithm>
#include <utility>

namespace clkit::detail {
namespace {

constexpr std::size_t gif_size_position = 6;
constexpr std::string_view gif_profile_application = "ICCRGBG1012";

class GifReader {
public:
    /// Reads up to the first frame's pixels.
    explicit GifReader(std::string_view file) : rest_{file} {
        int error = 0;
        gif_.reset(DGifOpen(this, supply, &error));
        if (!gif_) {
            throw_failure(error);
        }
        for (GifRecordType record = UNDEFINED_RECORD_TYPE; record != IMAGE_DESC_RECORD_TYPE;) {
            // A failure is a stray byte, which some encoders leave between blocks.
            DGifGetRecordType(gif_.get(), &record);
            if (is_exhausted_) {
                throw_cut_short();
            }
            if (record == TERMINATE_RECORD_TYPE) {
                throw Error{"it has no GIF frame"};
            }
            if (record == EXTENSION_RECORD_TYPE) {
                read_extension();
            }
        }
        require(DGifGetImageDesc(gif_.get()));
    }
    GifReader(const GifReader&) = delete;
    GifReader& operator=(const GifReader&) = delete;

    /// As in browsers, the canvas grows to hold the frame.
    [[nodiscard]] ImageSize size() const {
        const GifImageDesc& frame = gif_->Image;
        return {static_cast<std::size_t>(std::max(gif_->SWidth, frame.Left + frame.Width)),
                static_cast<std::size_t>(std::max(gif_->SHeight, frame.Top + frame.Height))};
    }

    HostImage decode() {
        const GifImageDesc& frame = gif_->Image;
        const std::array palette = full_palette();
        HostImage image = HostImage::allocate(size(), {});
        std::vector<GifPixelType> indices(frame.Width);
        const auto read_rows = [&](int first, int step) {
            for (int row = first; row < frame.Height && frame.Width > 0; row += step) {
                require(DGifGetLine(gif_.get(), indices.data(), frame.Width));
                const std::size_t start = (frame.Top + row) * image.size.width + frame.Left;
                std::ranges::transform(indices, &image.samples<Rgba8>()[start],
                                       [&](GifPixelType index) { return palette[index]; });
            }
        };
        if (frame.Interlace) {
            for (const auto& [first, step] : {std::pair{0, 8}, {4, 8}, {2, 4}, {1, 2}}) {
                read_rows(first, step);
            }
        } else {
            read_rows(0, 1);
        }
        image.metadata.color.icc_profile = std::move(profile_);
        return image;
    }

private:
    struct Close {
        void operator()(GifFileType* gif) const noexcept { DGifCloseFile(gif, nullptr); }
    };

    void read_extension() {
        int label = 0;
        GifByteType* block = nullptr;  // Its first byte is its length.
        const auto data = [&] {
            return std::string_view{reinterpret_cast<const char*>(block + 1), block[0]};
        };
        require(DGifGetExtension(gif_.get(), &label, &block));
        if (block == nullptr) {
            return;
        }
        if (GraphicsControlBlock control{};
            label == GRAPHICS_EXT_FUNC_CODE && DGifExtensionToGCB(block[0], block + 1, &control) == GIF_OK) {
            transparent_index_ = control.TransparentColor;
        }
        const bool is_profile = label == APPLICATION_EXT_FUNC_CODE && data() == gif_profile_application;
        while (block != nullptr) {
            require(DGifGetExtensionNext(gif_.get(), &block));
            if (is_profile && block != nullptr) {
                profile_ += data();
            }
        }
    }

    /// With an entry for every index; those that the file lacks are black.
    [[nodiscard]] std::array<Rgba8, 256> full_palette() const {
        const ColorMapObject* map = gif_->Image.ColorMap != nullptr ? gif_->Image.ColorMap : gif_->SColorMap;
        if (map == nullptr) {
            throw Error{"it has no GIF palette"};
        }
        std::array<Rgba8, 256> palette{};
        for (int index = 0; index < std::ssize(palette); ++index) {
            const GifColorType color = index < map->ColorCount ? map->Colors[index] : GifColorType{};
            if (index != transparent_index_) {
                palette[index] = {color.Red, color.Green, color.Blue, UINT8_MAX};
            }
        }
        return palette;
    }

    void require(int status) const {
        if (status != GIF_OK) {
            throw_failure(gif_->Error);
        }
    }

    [[noreturn]] void throw_failure(int error) const {
        if (is_exhausted_) {
            throw_cut_short();
        }
        const char* message = GifErrorString(error);
        throw Error{fmt::format("its data is damaged ({})", message != nullptr ? message : "bad GIF block")};
    }

    static int supply(GifFileType* gif, GifByteType* bytes, int count) {
        auto& self = *static_cast<GifReader*>(gif->UserData);
        const std::size_t copied = self.rest_.copy(reinterpret_cast<char*>(bytes), count);
        self.rest_.remove_prefix(copied);
        if (std::cmp_less(copied, count) && !std::exchange(self.is_exhausted_, true) && count == 1) {
            // The empty block that ends a frame. giflib fails on it if pixels are still missing.
            bytes[0] = 0;
            return 1;
        }
        return static_cast<int>(copied);
    }

    std::string_view rest_;
    bool is_exhausted_ = false;
    int transparent_index_ = NO_TRANSPARENT_COLOR;
    std::string profile_;
    std::unique_ptr<GifFileType, Close> gif_;
};

}  // namespace

ImageSize gif_size(std::string_view file) {
    try {
        return GifReader{file}.size();
    } catch (const Error&) {
        // The limits come first, and decoding gives the same error.
        Reader reader{file, gif_size_position};
        return {reader.little_endian(2), reader.little_endian(2)};
    }
}

HostImage decode_gif(std::string_view file) {
    return GifReader{file}.decode();
}

}  // namespace clkit::detail

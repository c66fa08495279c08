// JPEG pixels through libjpeg, which is several times faster than stb where it is libjpeg-turbo.
#include <clkit/core/error.hpp>

#include "image/codec/formats.hpp"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <vector>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace clkit::detail {
namespace {

static_assert(libjpeg_max_side == JPEG_MAX_DIMENSION);

/// Above this quality, colour keeps its full resolution.
constexpr int max_subsampled_quality = 90;

/// libjpeg's error handlers must not return, and exceptions must not cross it, so they jump back to guard().
class JpegErrors : public jpeg_error_mgr {
public:
    JpegErrors() : jpeg_error_mgr{} {
        jpeg_std_error(this);
        error_exit = fail;
        emit_message = fail_if_pixels_are_lost;
    }

    /// `calls` must create nothing that has a destructor.
    template <class Calls>
    void guard(std::string_view cause, const Calls& calls) {
        if (setjmp(way_back_) == 0) {
            return calls();
        }
        if (msg_code == JERR_OUT_OF_MEMORY) {
            throw std::bad_alloc{};
        }
        throw Error{std::string{cause} + " (" + message_.data() + ")"};
    }

private:
    static void fail(j_common_ptr codec) {
        auto& errors = static_cast<JpegErrors&>(*codec->err);
        errors.format_message(codec, errors.message_.data());
        std::longjmp(errors.way_back_, 1);
    }

    /// After these warnings libjpeg would invent pixels. The others are about oddities that do no harm.
    static void fail_if_pixels_are_lost(j_common_ptr codec, int /*level*/) {
        switch (codec->err->msg_code) {
            case JWRN_HIT_MARKER:
            case JWRN_HUFF_BAD_CODE:
            case JWRN_JPEG_EOF:
            case JWRN_MUST_RESYNC: fail(codec); break;
            default: break;
        }
    }

    std::jmp_buf way_back_{};
    std::array<char, JMSG_LENGTH_MAX> message_{};
};

/// Collects a file in memory, a block at a time.
class JpegDestination : public jpeg_destination_mgr {
public:
    JpegDestination() : jpeg_destination_mgr{} {
        init_destination = [](j_compress_ptr codec) { extend(codec); };
        empty_output_buffer = extend;
        term_destination = [](j_compress_ptr) {};
    }

    std::string take_file() {
        file_.resize(file_.size() - free_in_buffer);
        return std::move(file_);
    }

private:
    static boolean extend(j_compress_ptr codec) {
        constexpr std::size_t block_bytes = 1 << 16;
        auto& destination = static_cast<JpegDestination&>(*codec->dest);
        try {
            const std::size_t full = destination.file_.size();
            destination.file_.resize(full + block_bytes);
            destination.next_output_byte = reinterpret_cast<JOCTET*>(&destination.file_[full]);
            destination.free_in_buffer = block_bytes;
            return TRUE;
        } catch (const std::bad_alloc&) {
            // Reported below: a jump must not leave a handler.
        }
        ERREXIT1(codec, JERR_OUT_OF_MEMORY, 0);
        return FALSE;
    }

    std::string file_;
};

/// A compressor or a decompressor, which may be destroyed even if it was never created.
template <class State>
struct JpegCodec : State {
    explicit JpegCodec(JpegErrors& errors) : State{} { this->err = &errors; }
    JpegCodec(const JpegCodec&) = delete;
    JpegCodec& operator=(const JpegCodec&) = delete;
    ~JpegCodec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }
};

std::vector<JSAMPROW> rows_of(const HostImage& image) {
    std::vector<JSAMPROW> rows(image.size.height);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row] = &image.samples<JSAMPLE>()[row * image.size.width * image.format.pixel_bytes()];
    }
    return rows;
}

/// Files hold the inverse of each ink, as Adobe's programs write them. The fourth sample becomes a filler.
void cmyk_to_rgb(std::span<JSAMPLE> samples) {
    for (std::size_t first = 0; first < samples.size(); first += 4) {
        const int not_black = samples[first + 3];
        for (JSAMPLE& sample : samples.subspan(first, 3)) {
            sample = static_cast<JSAMPLE>((sample * not_black + MAXJSAMPLE / 2) / MAXJSAMPLE);
        }
    }
}

}  // namespace

HostImage decode_with_libjpeg(std::string_view file, ImageSize checked_size) {
    constexpr std::string_view damaged = "its data is damaged";
    JpegErrors errors;
    JpegCodec<jpeg_decompress_struct> jpeg{errors};
    errors.guard(damaged, [&] {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()), file.size());
        jpeg_read_header(&jpeg, TRUE);
    });
    if (jpeg.image_width != checked_size.width || jpeg.image_height != checked_size.height) {
        throw Error{"its JPEG frames disagree on the size"};
    }
    const J_COLOR_SPACE colours = jpeg.out_color_space;
    if (colours == JCS_UNKNOWN) {
        throw Error{"JPEG with " + std::to_string(jpeg.num_components) + " components is not supported"};
    }
    const ChannelOrder order = colours == JCS_GRAYSCALE ? ChannelOrder::gray
                               : colours == JCS_CMYK    ? ChannelOrder::rgba
                                                        : ChannelOrder::rgb;
    HostImage image = HostImage::allocate(checked_size, {.order = order});
    std::vector<JSAMPROW> rows = rows_of(image);
    errors.guard(damaged, [&] {
        jpeg_start_decompress(&jpeg);
        for (JDIMENSION row = 0; row < jpeg.output_height;) {
            row += jpeg_read_scanlines(&jpeg, &rows[row], jpeg.output_height - row);
        }
    });
    // A component gets its table with its first scan.
    if (std::any_of(jpeg.comp_info, jpeg.comp_info + jpeg.num_components,
                    [](const jpeg_component_info& component) { return component.quant_table == nullptr; })) {
        throw Error{std::string{damaged} + " (a colour component has no scan)"};
    }
    if (colours == JCS_CMYK) {
        cmyk_to_rgb(image.samples<JSAMPLE>());
    }
    return image;
}

std::string encode_jpeg(const HostImage& image, const Storage& storage) {
    const int quality = storage.quality.value();
    JpegErrors errors;
    JpegDestination destination;
    JpegCodec<jpeg_compress_struct> jpeg{errors};
    std::vector<JSAMPROW> rows = rows_of(image);
    errors.guard("the encoder refused the image", [&] {
        jpeg_create_compress(&jpeg);
        jpeg.dest = &destination;
        jpeg.image_width = static_cast<JDIMENSION>(image.size.width);
        jpeg.image_height = static_cast<JDIMENSION>(image.size.height);
        jpeg.input_components = static_cast<int>(image.format.channels());
        jpeg.in_color_space = JCS_RGB;
        jpeg_set_defaults(&jpeg);
        jpeg_set_quality(&jpeg, quality, TRUE);
        if (quality > max_subsampled_quality) {
            jpeg_component_info& luma = jpeg.comp_info[0];
            luma.h_samp_factor = luma.v_samp_factor = 1;
        }
        jpeg_start_compress(&jpeg, TRUE);
        jpeg_write_scanlines(&jpeg, rows.data(), jpeg.image_height);
        jpeg_finish_compress(&jpeg);
    });
    return destination.take_file();
}

}  // namespace clkit::detail

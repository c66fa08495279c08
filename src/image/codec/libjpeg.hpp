// What decoding and encoding with libjpeg share.
#pragma once

#include <clkit/core/error.hpp>

#include "image/codec/baseline_jpeg.hpp"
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

static_assert(libjpeg_max_side == JPEG_MAX_DIMENSION);

enum JfifUnit : std::uint8_t { jfif_no_unit, jfif_inch, jfif_centimetre };

/// Storage::details of a JPEG file.
struct JpegDetails {
    struct Component {
        int across;
        int down;
        std::array<unsigned, DCTSIZE2> quantization;
    };

    std::vector<Component> components;
    /// The estimate. The tables are used again unless another quality is asked for.
    int quality = 0;
    bool is_rgb = false;
    bool is_progressive = false;
    bool is_arithmetic = false;
    bool has_jfif = false;
    /// What JFIF gives in place of a density.
    std::optional<std::array<UINT16, 2>> pixel_aspect;
};

/// libjpeg's error handlers must not return, and exceptions must not cross it, so they jump back to
/// attempt().
class JpegErrors : public jpeg_error_mgr {
public:
    JpegErrors() : jpeg_error_mgr{} {
        jpeg_std_error(this);
        error_exit = fail;
        emit_message = fail_if_pixels_are_lost;
    }

    /// Returns whether `calls` came to their end. They must create nothing that has a destructor.
    template <class Calls>
    [[nodiscard]] bool attempt(const Calls& calls) {
        if (setjmp(way_back_) == 0) {
            calls();
            return true;
        }
        if (msg_code == JERR_OUT_OF_MEMORY) {
            throw std::bad_alloc{};
        }
        return false;
    }

    /// For a callback that allocates: a jump must not leave a handler.
    template <class Codec, class Action>
    static void allocating(Codec codec, const Action& action) {
        try {
            return action();
        } catch (const std::bad_alloc&) {
            // Reported below.
        }
        ERREXIT1(codec, JERR_OUT_OF_MEMORY, 0);
    }

    [[nodiscard]] std::string_view message() const { return message_.data(); }

private:
    static void fail(j_common_ptr codec) {
        auto& errors = static_cast<JpegErrors&>(*codec->err);
        errors.format_message(codec, errors.message_.data());
        std::longjmp(errors.way_back_, 1);
    }

    /// After these warnings libjpeg would invent pixels. The others are about oddities that do no harm.
    static void fail_if_pixels_are_lost(j_common_ptr codec, int /*level*/) {
        switch (codec->err->msg_code) {
#ifdef D_ARITH_CODING_SUPPORTED
            case JWRN_ARITH_BAD_CODE:
#endif
            case JWRN_HIT_MARKER:
            case JWRN_HUFF_BAD_CODE:
            case JWRN_MUST_RESYNC: fail(codec); break;
            default: break;
        }
    }

    std::jmp_buf way_back_{};
    std::array<char, JMSG_LENGTH_MAX> message_{};
};

/// A compressor or a decompressor, which may be destroyed even if it was never created.
template <class State>
struct JpegCodec : State {
    explicit JpegCodec(JpegErrors& errors) : State{} { this->err = &errors; }
    JpegCodec(const JpegCodec&) = delete;
    JpegCodec& operator=(const JpegCodec&) = delete;
    ~JpegCodec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }
};

/// libjpeg takes the same type for reading and for writing.
inline std::vector<JSAMPROW> jpeg_rows_of(std::span<const std::byte> samples, std::size_t row_bytes) {
    std::vector<JSAMPROW> rows(samples.size() / row_bytes);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row] = reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(&samples[row * row_bytes]));
    }
    return rows;
}

inline HuffmanTable huffman_table_of(const JHUFF_TBL& source) {
    HuffmanTable table;
    std::copy_n(&source.bits[1], table.counts.size(), table.counts.begin());
    std::ranges::copy(source.huffval, table.symbols.begin());
    return table;
}

/// The frame of a compressor or a decompressor whose tables are all there, if kernels can code it.
template <class State>
std::optional<BaselineFrame> baseline_frame_of([[maybe_unused]] const State& jpeg) {
#ifdef LIBJPEG_TURBO_VERSION
    const bool is_gray = jpeg.jpeg_color_space == JCS_GRAYSCALE;
    if ((!is_gray && jpeg.jpeg_color_space != JCS_YCbCr) || jpeg.arith_code != FALSE) {
        return std::nullopt;
    }
    BaselineFrame frame{.size = {jpeg.image_width, jpeg.image_height},
                        .restart_interval = jpeg.restart_interval};
    for (const jpeg_component_info& part : std::span{jpeg.comp_info, is_gray ? 1U : 3U}) {
        const int max_sampling = frame.components.empty() ? 2 : 1;
        const auto& steps = jpeg.quant_tbl_ptrs[part.quant_tbl_no]->quantval;
        if (std::max(part.h_samp_factor, part.v_samp_factor) > max_sampling || std::ranges::min(steps) == 0) {
            return std::nullopt;
        }
        frame.components.push_back({std::to_array(steps),
                                    huffman_table_of(*jpeg.dc_huff_tbl_ptrs[part.dc_tbl_no]),
                                    huffman_table_of(*jpeg.ac_huff_tbl_ptrs[part.ac_tbl_no])});
    }
    if (!is_gray) {
        frame.chroma = {jpeg.comp_info->h_samp_factor, jpeg.comp_info->v_samp_factor};
    }
    return frame;
#else
    // The kernels match libjpeg-turbo, and other versions of libjpeg resample chroma in other ways.
    return std::nullopt;
#endif
}

/// The lowest quality whose standard table for luma is as fine as this one.
int estimate_jpeg_quality(const std::array<unsigned, DCTSIZE2>& quantization);

}  // namespace clkit::detail

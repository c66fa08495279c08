#include "image/codec/jpeg_segments.hpp"
#include "image/codec/jpeg_stuffing.hpp"
#include "image/codec/libjpeg.hpp"
#include "image/codec/row_coders.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clkit::detail {
namespace {

/// Above this quality, colour keeps its full resolution.
constexpr int max_subsampled_quality = 90;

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
        const std::size_t full = destination.file_.size();
        JpegErrors::allocating(codec, [&] { destination.file_.resize(full + block_bytes); });
        destination.next_output_byte = reinterpret_cast<JOCTET*>(&destination.file_[full]);
        destination.free_in_buffer = block_bytes;
        return TRUE;
    }

    std::string file_;
};

/// JFIF has only whole numbers, so the unit is the one that has them.
void set_jfif_density(jpeg_compress_struct& jpeg, const PixelDensity& density) {
    const auto is_whole = [&](double units_per_inch) {
        constexpr double tolerance = 1e-6;
        return std::abs(std::remainder(density.x / units_per_inch, 1)) < tolerance &&
               std::abs(std::remainder(density.y / units_per_inch, 1)) < tolerance;
    };
    const bool in_centimetres = !is_whole(1) && is_whole(centimetres_per_inch);
    const auto field = [&](double per_inch) {
        const double per_unit = in_centimetres ? per_inch / centimetres_per_inch : per_inch;
        return static_cast<UINT16>(std::lround(std::clamp<double>(per_unit, 1, UINT16_MAX)));
    };
    jpeg.density_unit = in_centimetres ? jfif_centimetre : jfif_inch;
    jpeg.X_density = field(density.x);
    jpeg.Y_density = field(density.y);
}

/// With the same tables, pixels that have not changed lose next to nothing.
void code_like(jpeg_compress_struct& jpeg, const JpegDetails& original, int quality) {
    if (original.is_rgb && jpeg.in_color_space == JCS_RGB) {
        jpeg_set_colorspace(&jpeg, JCS_RGB);
    }
    const std::size_t shared = std::min<std::size_t>(jpeg.num_components, original.components.size());
    for (std::size_t index = 0; index < shared; ++index) {
        const JpegDetails::Component& old = original.components[index];
        jpeg_component_info& component = jpeg.comp_info[index];
        component.h_samp_factor = old.across;
        component.v_samp_factor = old.down;
        if (quality == original.quality) {
            const bool repeats = index > 0 && old.quantization == original.components[index - 1].quantization;
            component.quant_tbl_no =
                repeats ? jpeg.comp_info[index - 1].quant_tbl_no : static_cast<int>(index);
            constexpr int unscaled = 100;
            jpeg_add_quant_table(&jpeg, component.quant_tbl_no, old.quantization.data(), unscaled, FALSE);
        }
    }
    jpeg.arith_code = original.is_arithmetic ? TRUE : FALSE;
    jpeg.optimize_coding = original.is_arithmetic ? FALSE : TRUE;
    if (original.is_progressive) {
        jpeg_simple_progression(&jpeg);
    }
    if (!original.has_jfif) {
        jpeg.write_JFIF_header = FALSE;
    }
    if (original.pixel_aspect) {
        jpeg.density_unit = jfif_no_unit;
        jpeg.X_density = (*original.pixel_aspect)[0];
        jpeg.Y_density = (*original.pixel_aspect)[1];
    }
}

void set_jpeg_parameters(jpeg_compress_struct& jpeg, const HostImage& image, const Storage& storage) {
    jpeg.image_width = static_cast<JDIMENSION>(image.size.width);
    jpeg.image_height = static_cast<JDIMENSION>(image.size.height);
    jpeg.input_components = static_cast<int>(image.format.channels());
    jpeg.in_color_space = image.format.is_gray() ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    const int quality = storage.quality.value_or(100);
    jpeg_set_quality(&jpeg, quality, TRUE);
    if (quality > max_subsampled_quality) {
        jpeg_component_info& luma = jpeg.comp_info[0];
        luma.h_samp_factor = luma.v_samp_factor = 1;
    }
    if (image.metadata.density) {
        set_jfif_density(jpeg, *image.metadata.density);
    }
    if (const auto* original = std::any_cast<JpegDetails>(&storage.details)) {
        code_like(jpeg, *original, quality);
    }
}

void set_huffman_tables(jpeg_compress_struct& jpeg, const BaselineFrame& frame) {
    const auto set = [](JHUFF_TBL& destination, const HuffmanTable& table) {
        std::ranges::copy(table.counts, &destination.bits[1]);
        std::ranges::copy(table.symbols, &destination.huffval[0]);
    };
    jpeg.optimize_coding = FALSE;
    for (std::size_t index = 0; index < frame.components.size(); ++index) {
        set(*jpeg.dc_huff_tbl_ptrs[jpeg.comp_info[index].dc_tbl_no], frame.components[index].dc);
        set(*jpeg.ac_huff_tbl_ptrs[jpeg.comp_info[index].ac_tbl_no], frame.components[index].ac);
    }
}

class JpegWriter : public RowEncoder {
public:
    JpegWriter(const HostImage& header, const Storage& storage) : scan_{header.jpeg_scan} {
        const std::vector<MetadataBlock> segments = jpeg_segments_for(header.metadata, storage);
        guard([&] {
            jpeg_create_compress(&jpeg_);
            jpeg_.dest = &destination_;
            set_jpeg_parameters(jpeg_, header, storage);
            if (scan_) {
                set_huffman_tables(jpeg_, scan_->frame);
            }
            jpeg_start_compress(&jpeg_, TRUE);
            for (const auto& [marker, data] : segments) {
                jpeg_write_marker(&jpeg_, static_cast<std::uint8_t>(marker[0]),
                                  reinterpret_cast<const JOCTET*>(data.data()),
                                  static_cast<unsigned>(data.size()));
            }
        });
    }

    /// Even without rows, this writes the headers of the frame and the scan.
    void write(std::span<const std::byte> samples) override {
        std::vector<JSAMPROW> rows =
            jpeg_rows_of(samples, std::size_t{jpeg_.image_width} * jpeg_.input_components);
        guard([&] { jpeg_write_scanlines(&jpeg_, rows.data(), static_cast<JDIMENSION>(rows.size())); });
    }

    std::string finish() override {
        if (!scan_) {
            guard([&] { jpeg_finish_compress(&jpeg_); });
        }
        std::string file = destination_.take_file();
        if (scan_) {
            append_last_scan(file, scan_->bits);
        }
        return file;
    }

private:
    template <class Calls>
    void guard(const Calls& calls) {
        if (!errors_.attempt(calls)) {
            throw Error{"the encoder refused the image (" + std::string{errors_.message()} + ")"};
        }
    }

    std::shared_ptr<const EncodedScan> scan_;
    JpegErrors errors_;
    JpegDestination destination_;
    JpegCodec<jpeg_compress_struct> jpeg_{errors_};
};

}  // namespace

std::optional<BaselineFrame> baseline_frame_to_encode(const HostImage& image, const Storage& storage) {
    JpegErrors errors;
    JpegCodec<jpeg_compress_struct> jpeg{errors};
    const bool is_valid = errors.attempt([&] {
        jpeg_create_compress(&jpeg);
        set_jpeg_parameters(jpeg, image, storage);
    });
    const bool is_sequential = is_valid && jpeg.scan_info == nullptr;
    std::optional<BaselineFrame> frame = is_sequential ? baseline_frame_of(jpeg) : std::nullopt;
    // libjpeg-turbo divides by larger steps with less precision.
    const auto has_large_steps = [](const BaselineComponent& component) {
        return std::ranges::max(component.quantization) > UINT8_MAX;
    };
    if (!frame || std::ranges::any_of(frame->components, has_large_steps)) {
        return std::nullopt;
    }
    frame->optimizes_tables = jpeg.optimize_coding != FALSE;
    return frame;
}

int estimate_jpeg_quality(const std::array<unsigned, DCTSIZE2>& quantization) {
    JpegErrors errors;
    JpegCodec<jpeg_compress_struct> jpeg{errors};
    const auto is_coarser_than_wanted = [&](int quality) {
        jpeg_set_quality(&jpeg, quality, TRUE);
        return std::accumulate(quantization.begin(), quantization.end(), 0U) <
               std::accumulate(jpeg.quant_tbl_ptrs[0]->quantval, jpeg.quant_tbl_ptrs[0]->quantval + DCTSIZE2,
                               0U);
    };
    int quality = 1;
    if (!errors.attempt([&] {
            jpeg_create_compress(&jpeg);
            while (quality < 100 && is_coarser_than_wanted(quality)) {
                ++quality;
            }
        })) {
        throw Error{std::string{errors.message()}};
    }
    return quality;
}

std::string encode_jpeg(const HostImage& image, const Storage& storage) {
    JpegWriter writer{image, storage};
    writer.write(image.jpeg_scan ? std::span<std::byte>{} : image.samples<std::byte>());
    return writer.finish();
}

std::unique_ptr<RowEncoder> start_jpeg(const HostImage& header, const Storage& storage) {
    return std::make_unique<JpegWriter>(header, storage);
}

}  // namespace clkit::detail

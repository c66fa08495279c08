#include "image/codec/exif.hpp"
#include "image/codec/jpeg_segments.hpp"
#include "image/codec/jpeg_stuffing.hpp"
#include "image/codec/libjpeg.hpp"
#include "image/codec/reader.hpp"
#include "image/codec/row_coders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace clkit::detail {
namespace {

/// Real files have about ten scans. Each costs a walk over all the pixels, however few bytes it has.
int max_jpeg_scans(std::uint64_t pixels) {
    constexpr std::uint64_t max_visits = std::uint64_t{1} << 32;
    return static_cast<int>(std::clamp<std::uint64_t>(max_visits / pixels, 32, 500));
}

class JpegReader : public RowDecoder {
public:
    explicit JpegReader(std::string_view file) : file_{file} {}

    /// A size is worth having even from a header that goes wrong later, because the limits come first.
    ImageSize size() {
        if (!attempt_header() && (jpeg_.image_width == 0 || jpeg_.image_height == 0)) {
            throw_failure();
        }
        return {jpeg_.image_width, jpeg_.image_height};
    }

    Orientation orientation() {
        read_header();
        return exif_orientation(read_jpeg_segments(segments_).exif);
    }

    HostImage decode(const ScanOffer& offer) {
        HostImage image = read_description();
        start_decompressing(image);
        const std::optional<BaselineFrame> frame = offer ? baseline_frame() : std::nullopt;
        const std::optional<std::string_view> after_taken_scan = frame ? offer(*frame, rest()) : std::nullopt;
        if (!after_taken_scan) {
            image = HostImage::allocate(image.size, image.format);
            read(image.samples<std::byte>());
        }
        Storage storage = read_storage();
        const std::string_view after_pixels = is_exhausted_ ? "" : rest();
        // The pixels are all there by now, so nothing that follows is a reason to refuse them.
        const bool has_end = after_taken_scan || errors_.attempt([&] { jpeg_finish_decompress(&jpeg_); });
        const std::string_view appended = after_taken_scan.value_or(is_exhausted_ ? after_pixels : rest());
        image.metadata = read_metadata(std::move(storage), has_end ? std::optional{appended} : std::nullopt);
        return image;
    }

    /// The result lacks only its decoder, which is this.
    std::optional<OpenedImage> open() {
        HostImage image = read_description();
        const std::optional<std::string_view> appended =
            jpeg_has_multiple_scans(&jpeg_) == FALSE ? after_last_scan(rest()) : std::nullopt;
        if (!appended) {
            return std::nullopt;
        }
        start_decompressing(image);
        require_all_components();
        image.metadata = read_metadata(read_storage(), appended);
        return OpenedImage{.image = std::move(image), .frame = baseline_frame(), .scan = rest()};
    }

    void read(std::span<std::byte> samples) override {
        std::vector<JSAMPROW> rows =
            jpeg_rows_of(samples, std::size_t{jpeg_.output_width} * jpeg_.output_components);
        const bool done = errors_.attempt([&] {
            for (std::size_t row = 0; row < rows.size();) {
                row += jpeg_read_scanlines(&jpeg_, &rows[row], static_cast<JDIMENSION>(rows.size() - row));
            }
        });
        if (!done) {
            throw_failure();
        }
        if (is_exhausted_ && !is_known_to_be_whole()) {
            throw_cut_short();
        }
        require_all_components();
        if (jpeg_.out_color_space == JCS_CMYK) {
            // Files hold the inverse of each ink, as Adobe's programs write them.
            for (std::byte& sample : samples) {
                sample = ~sample;
            }
        }
    }

private:
    /// Without memory or metadata.
    HostImage read_description() {
        const Orientation upright = orientation();
        return {{jpeg_.image_width, jpeg_.image_height}, sample_format(upright)};
    }

    /// `appended` is what follows the end of the image, if that could be reached.
    [[nodiscard]] Metadata read_metadata(Storage storage, std::optional<std::string_view> appended) const {
        Metadata metadata = read_jpeg_segments(segments_);
        storage.blocks = std::move(metadata.storage.blocks);
        metadata.storage = std::move(storage);
        if (const std::optional density = jfif_density()) {
            metadata.density = density;
        }
        if (appended) {
            note_appended_data(metadata, *appended);
        } else {
            metadata.unwritable.emplace_back("damaged segments after its pixels");
        }
        if (jpeg_.out_color_space == JCS_CMYK) {
            metadata.unwritable.emplace_back("CMYK inks");
        }
        return metadata;
    }

    bool attempt_header() {
        return errors_.attempt([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_.client_data = this;
            jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(file_.data()), file_.empty() ? 0 : 1);
            // The function's own count has only 32 bits on Windows.
            jpeg_.src->bytes_in_buffer = file_.size();
            supply_end_marker_ = std::exchange(jpeg_.src->fill_input_buffer, on_exhaustion);
            // jpeg_save_markers() takes time that grows with the square of their number.
            constexpr int application_markers = 16;
            for (int marker = JPEG_APP0; marker < JPEG_APP0 + application_markers; ++marker) {
                jpeg_set_marker_processor(&jpeg_, marker, on_segment);
            }
            jpeg_set_marker_processor(&jpeg_, JPEG_COM, on_segment);
            jpeg_read_header(&jpeg_, TRUE);
        });
    }

    void read_header() {
        if (!attempt_header()) {
            throw_failure();
        }
    }

    [[nodiscard]] SampleFormat sample_format(Orientation orientation) const {
        if (jpeg_.out_color_space == JCS_UNKNOWN) {
            throw Error{fmt::format("JPEG with {} components is not supported", jpeg_.num_components)};
        }
        return {.order = jpeg_.out_color_space == JCS_GRAYSCALE ? ChannelOrder::gray : ChannelOrder::rgb,
                .alpha = AlphaMode::opaque,
                .orientation = orientation,
                .cmyk = jpeg_.out_color_space == JCS_CMYK};
    }

    /// This checks the tables. It reads the scans only if there are several.
    void start_decompressing(const HostImage& image) {
        max_scans_ = max_jpeg_scans(image.pixel_count());
        jpeg_.progress = &progress_;
        if (!errors_.attempt([&] { jpeg_start_decompress(&jpeg_); })) {
            throw_failure();
        }
    }

    /// None unless kernels can decode the scan that comes next.
    std::optional<BaselineFrame> baseline_frame() {
        // libjpeg does not interpolate across a row of two samples of chroma.
        constexpr JDIMENSION min_width = 5;
        if (is_exhausted_ || jpeg_has_multiple_scans(&jpeg_) != FALSE || jpeg_.image_width < min_width) {
            return std::nullopt;
        }
        for (int index = 0; index < jpeg_.comps_in_scan; ++index) {
            if (jpeg_.cur_comp_info[index] != &jpeg_.comp_info[index]) {
                return std::nullopt;
            }
        }
        return baseline_frame_of(jpeg_);
    }

    void require_all_components() const {
        // A component gets its table with its first scan.
        if (std::ranges::any_of(components(), [](const auto& part) { return part.quant_table == nullptr; })) {
            throw Error{is_exhausted_ ? "the file is cut short"
                                      : "its data is damaged (a colour component has no scan)"};
        }
    }

    /// Of a file without an end marker, whose scans gave no warning.
    [[nodiscard]] bool is_known_to_be_whole() const {
        if (jpeg_.arith_code != FALSE) {
            return false;  // Its data may end at any byte, and goes on as zeros.
        }
        const auto has_all_bits = [](const auto& lowest_bits) {
            return std::ranges::all_of(lowest_bits, [](int bit) { return bit == 0; });
        };
        return jpeg_.coef_bits == nullptr ||
               std::all_of(jpeg_.coef_bits, jpeg_.coef_bits + jpeg_.num_components, has_all_bits);
    }

    [[nodiscard]] Storage read_storage() const {
        JpegDetails details{.is_rgb = jpeg_.jpeg_color_space == JCS_RGB,
                            .is_progressive = jpeg_.progressive_mode != FALSE,
                            .is_arithmetic = jpeg_.arith_code != FALSE,
                            .has_jfif = jpeg_.saw_JFIF_marker != FALSE};
        if (details.has_jfif && jpeg_.density_unit == jfif_no_unit) {
            details.pixel_aspect = {jpeg_.X_density, jpeg_.Y_density};
        }
        for (const jpeg_component_info& part : components()) {
            details.components.push_back({part.h_samp_factor, part.v_samp_factor});
            std::ranges::copy(part.quant_table->quantval, details.components.back().quantization.begin());
        }
        details.quality = estimate_jpeg_quality(details.components.front().quantization);
        return {.format = ImageFormat::jpeg, .quality = details.quality, .details = details};
    }

    [[nodiscard]] std::optional<PixelDensity> jfif_density() const {
        return density_from(jpeg_.X_density, jpeg_.Y_density,
                            jpeg_.density_unit == jfif_inch         ? 1
                            : jpeg_.density_unit == jfif_centimetre ? centimetres_per_inch
                                                                    : 0);
    }

    [[nodiscard]] std::span<const jpeg_component_info> components() const {
        return {jpeg_.comp_info, static_cast<std::size_t>(jpeg_.num_components)};
    }

    [[nodiscard]] std::string_view rest() const {
        return {reinterpret_cast<const char*>(jpeg_.src->next_input_byte), jpeg_.src->bytes_in_buffer};
    }

    [[noreturn]] void throw_failure() const {
        if (jpeg_.input_scan_number > max_scans_) {
            throw Error{fmt::format("its scans exceed the limit for its size of {}", max_scans_)};
        }
        if (is_exhausted_) {
            throw_cut_short();
        }
        switch (errors_.msg_code) {
            case JERR_SOF_UNSUPPORTED: throw Error{"lossless and hierarchical JPEG are not supported"};
            case JERR_BAD_PRECISION:
                throw Error{fmt::format("{}-bit JPEG is not supported", jpeg_.data_precision)};
            case JERR_IMAGE_TOO_BIG:
                throw Error{
                    fmt::format("it exceeds the limit for JPEG of {} pixels on a side", libjpeg_max_side)};
            default: throw Error{fmt::format("its data is damaged ({})", errors_.message())};
        }
    }

    /// libjpeg chooses the colour space by these fields.
    void read_coding_segment(const JpegSegment& segment) {
        constexpr std::size_t segment_bytes = 12;
        constexpr std::size_t jfif_unit = 7;
        constexpr std::size_t adobe_transform = 11;
        if (segment.data.size() < segment_bytes) {
            return;
        }
        if (segment.marker == jfif_marker && segment.data.starts_with(jfif_signature)) {
            Reader reader{segment.data, jfif_unit};
            jpeg_.saw_JFIF_marker = TRUE;
            jpeg_.density_unit = reader.byte();
            jpeg_.X_density = static_cast<UINT16>(reader.big_endian(2));
            jpeg_.Y_density = static_cast<UINT16>(reader.big_endian(2));
        } else if (segment.marker == adobe_marker && segment.data.starts_with(adobe_signature)) {
            jpeg_.saw_Adobe_marker = TRUE;
            jpeg_.Adobe_transform = static_cast<UINT8>(segment.data[adobe_transform]);
        }
    }

    static JpegReader& of(j_decompress_ptr jpeg) { return *static_cast<JpegReader*>(jpeg->client_data); }

    static boolean on_segment(j_decompress_ptr jpeg) {
        constexpr std::size_t length_bytes = 2;
        JpegReader& self = of(jpeg);
        const std::string_view rest = self.rest();
        const std::size_t length =
            std::max<std::size_t>(rest.size() < length_bytes ? 0 : Reader{rest}.big_endian(2), length_bytes);
        if (length > rest.size()) {
            self.is_exhausted_ = true;
            ERREXIT(jpeg, JERR_INPUT_EOF);
        }
        const JpegSegment segment{static_cast<std::uint8_t>(jpeg->unread_marker),
                                  rest.substr(length_bytes, length - length_bytes)};
        self.read_coding_segment(segment);
        JpegErrors::allocating(jpeg, [&] { self.segments_.push_back(segment); });
        jpeg->src->next_input_byte += length;
        jpeg->src->bytes_in_buffer -= length;
        return TRUE;
    }

    static boolean on_exhaustion(j_decompress_ptr jpeg) {
        JpegReader& self = of(jpeg);
        if (std::exchange(self.is_exhausted_, true) || jpeg->input_scan_number == 0) {
            ERREXIT(jpeg, JERR_INPUT_EOF);
        }
        return self.supply_end_marker_(jpeg);
    }

    static void on_progress(j_common_ptr codec) {
        auto* jpeg = reinterpret_cast<j_decompress_ptr>(codec);
        if (jpeg->input_scan_number > of(jpeg).max_scans_) {
            ERREXIT(jpeg, JERR_BAD_PROG_SCRIPT);
        }
    }

    std::string_view file_;
    std::vector<JpegSegment> segments_;
    bool is_exhausted_ = false;
    int max_scans_ = 1;
    boolean (*supply_end_marker_)(j_decompress_ptr) = nullptr;
    jpeg_progress_mgr progress_{on_progress};
    JpegErrors errors_;
    JpegCodec<jpeg_decompress_struct> jpeg_{errors_};
};

}  // namespace

ImageSize jpeg_size(std::string_view file) {
    return JpegReader{file}.size();
}

Orientation jpeg_orientation(std::string_view file) {
    return JpegReader{file}.orientation();
}

HostImage decode_jpeg(std::string_view file, const ScanOffer& offer) {
    return JpegReader{file}.decode(offer);
}

std::optional<OpenedImage> open_jpeg(std::string_view file) {
    return open_with<JpegReader>(file);
}

}  // namespace clkit::detail

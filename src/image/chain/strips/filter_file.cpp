// One thread decodes, the caller's feeds the device, and a third encodes.
#include <clkit/image/filter_file.hpp>

#include "core/support/replace_file.hpp"
#include "image/chain/strips/outcome.hpp"
#include "image/chain/strips/pipeline.hpp"
#include "image/chain/strips/read_ahead.hpp"
#include "image/codec/device_choice.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/failure.hpp"
#include "image/codec/image_writer.hpp"
#include "image/codec/packed_image.hpp"
#include "image/profile/curves.hpp"

#include <algorithm>
#include <array>
#include <chrono>

namespace clkit {
namespace {

using namespace detail;
namespace fs = std::filesystem;

/// A CPU's strips stay in its cache. A GPU's are large, since its launches and waits cost more than its work.
constexpr std::size_t cpu_strip_bytes = std::size_t{4} << 20;
constexpr std::size_t gpu_strip_bytes = std::size_t{128} << 20;
/// Leaves room in an allocation for a strip's margins.
constexpr std::size_t strips_in_allocation = 8;
/// The host encodes pieces of about this size while it fetches the next.
constexpr std::size_t written_piece_bytes = std::size_t{8} << 20;

std::size_t strip_bytes_for(const Context& context, const FilterFileOptions& options) {
    const std::size_t usual = capabilities(context).runs_on_host_cores ? cpu_strip_bytes : gpu_strip_bytes;
    return std::min<std::uint64_t>(options.strip_bytes != 0 ? options.strip_bytes : usual,
                                   context.device().limits().max_allocation_bytes / strips_in_allocation);
}

/// The frame that holds such samples, if they are plain 8-bit sRGB. A chain then converts them as it goes.
std::optional<RowFormat> as_row_format(const SampleFormat& samples, const ColorEncoding& encoding) {
    const bool is_srgb =
        encoding.curves.empty() ? samples.is_srgb() : are_same(encoding.curves, srgb_to_linear);
    if (!is_srgb || encoding.matrix || encoding.gain != 1 || encoding.system_gamma != 1 || samples.cmyk ||
        samples.max_code() != UINT8_MAX || samples.type != SampleType::uint8 ||
        (samples.has_alpha() && samples.alpha != AlphaMode::straight)) {
        return std::nullopt;
    }
    switch (samples.order) {
        case ChannelOrder::gray: return RowFormat{PixelFormat::gray8, {.alpha = AlphaMode::opaque}};
        case ChannelOrder::rgb: return RowFormat{PixelFormat::rgb8, {.alpha = AlphaMode::opaque}};
        case ChannelOrder::rgba: return RowFormat{PixelFormat::rgba8, {}};
        default: return std::nullopt;
    }
}

Content content_of(const LoadRecipe& loading) {
    const SampleFormat& samples = loading.format;
    if (samples.has_alpha() && samples.alpha != AlphaMode::opaque) {
        return Content::any;
    }
    return samples.is_gray() && !loading.encoding.matrix ? Content::gray : Content::opaque;
}

/// The samples that a device has decoded, upright.
Strip turned_on_device(const BufferView<const std::byte>& samples, const ImageReader& reader) {
    const ImageSize size = reader.size();
    const Orientation orientation = reader.orientation();
    const std::size_t pixel_bytes = reader.format().pixel_bytes();
    const auto stored = Internals::make<BufferView<std::byte>>(region_of(samples));
    if (orientation == Orientation::top_left) {
        return {stored, {0, size.height}, size.width, pixel_bytes};
    }
    PixelChain turn;
    if (swaps_axes(orientation)) {
        turn.rotate_quarter_turns(1);
    }
    // A quarter turn takes the first stored pixel to the top right.
    if (starts_at_right(orientation) != swaps_axes(orientation)) {
        turn.flip(Flip::horizontal);
    }
    if (starts_at_bottom(orientation)) {
        turn.flip(Flip::vertical);
    }
    // As linear values, all codes stay as they are.
    const RowFormat codes{reader.format().is_gray() ? PixelFormat::gray8 : PixelFormat::rgb8,
                          {.curve = TransferCurve::linear}};
    Strip upright = RowWindow::allocate(samples.context(), {0, size.height}, size.width, pixel_bytes);
    turn.apply(
        codes.frame({stored, {0, reader.stored_size().height}, reader.stored_size().width, pixel_bytes}),
        codes.frame(upright));
    return upright;
}

class FileJob {
public:
    FileJob(const fs::path& input, const PixelChain& chain, const fs::path& output,
            const FilterFileOptions& options)
        : chain_{chain},
          output_{output},
          options_{options},
          reader_{input, options.load},
          saves_{!output.empty() || !chain.measures()},
          save_{options.choose_save ? options.choose_save(described_input()) : options.save} {}

    /// This starts no thread, because glibc lets none start while another loads a driver's libraries.
    void decode_until(const std::shared_future<Context>& context) {
        while (context.wait_for(std::chrono::seconds{0}) == std::future_status::timeout &&
               ahead_->advance()) {
        }
    }

    std::vector<Measurement> run(const Context& context) {
        // The device's memory is released by then, so a driver that hangs cannot hold up the save.
        Product product = produce(context);
        finish_decoding();
        report(1);
        if (saves_) {
            or_image_error(save_summary(output_, save_), [&] { replace_file(output_, product.contents); });
        }
        return std::move(product.measured);
    }

private:
    struct Product {
        std::vector<Measurement> measured;
        std::string contents;
    };

    Product produce(const Context& context) {
        const LoadRecipe& loading = reader_.recipe();
        const Dimensions size{reader_.size().width, reader_.size().height};
        const ChainOutcome outcome =
            outcome_of(context, ChainStep::all_of(chain_), size, content_of(loading));
        Pipeline pipeline{context, strip_bytes_for(context, options_)};
        if (!saves_) {
            start(pipeline, context);
            return {filter(pipeline, context, false, {}), {}};
        }

        const ImageSize result{outcome.size.width, outcome.size.height};
        const SampleFormat samples = format_for_file(output_, result, save_);
        Provenance provenance = loading.provenance;
        provenance.transposed = provenance.transposed != outcome.transposes;
        const ImageFormat format = format_named_by(output_, save_);
        const SaveRecipe saving{provenance, format, samples, save_};
        const auto [packed, frame] = packing_for(saving, outcome.content);

        start(pipeline, context);
        std::vector<Measurement> measured =
            filter(pipeline, context, samples.type == SampleType::uint8, frame.value_or(RowFormat{}));
        if (!frame) {
            pipeline.pack(make_packer(context, packed, saving.space().encoding, save_.background),
                          packed.pixel_bytes());
        }
        const bool is_for_device = format == ImageFormat::jpeg && !packed.is_float() &&
                                   codes_on_device(context, result) && options_.strip_bytes == 0;
        return {std::move(measured), is_for_device ? encode_whole(pipeline.result(), saving, packed)
                                                   : encode_strips(pipeline.result(), saving, packed)};
    }

    struct Packing {
        SampleFormat samples;
        /// If the last pass can write them itself.
        std::optional<RowFormat> frame;
    };

    [[nodiscard]] InputFile described_input() const {
        const LoadRecipe& loading = reader_.recipe();
        return {reader_.size().width, reader_.size().height, loading.channels(), loading.bits_per_sample(),
                options_to_rewrite(loading.provenance)};
    }

    /// Channels that are known to be needless are never made, so that no row waits for that decision.
    [[nodiscard]] Packing packing_for(const SaveRecipe& saving, Content content) const {
        SampleFormat packed = saving.packed_format();
        // As a float, an alpha of 1 may come out a rounding error away, and is then kept.
        if (content != Content::any && saving.droppable().alpha && !saving.samples().is_float()) {
            packed.order = channel_order(packed.is_gray(), false);
        }
        const ColorEncoding& encoding = saving.space().encoding;
        const bool shows_background =
            content == Content::any && !packed.has_alpha() && save_.background != Background{};
        if (shows_background || !as_row_format(packed, encoding)) {
            return {packed, std::nullopt};
        }
        if (content == Content::gray && saving.droppable().color && !packed.has_alpha()) {
            packed.order = ChannelOrder::gray;
        }
        return {packed, as_row_format(packed, encoding)};
    }

    void start(Pipeline& pipeline, const Context& context) {
        // A strip size asks for little memory, but the device's codecs work on the whole image.
        if (reader_.suits(context) && options_.strip_bytes == 0 && !ahead_->has_decoded_all()) {
            if (const std::optional<BufferView<const std::byte>> samples = reader_.decode_on(context)) {
                ahead_.reset();
                return pipeline.start(turned_on_device(*samples, reader_));
            }
        }
        ahead_->start();
        pipeline.start({reader_.size().width, reader_.size().height}, reader_.format().pixel_bytes(),
                       [this](const Strip& strip) {
                           ahead_->upload(strip);
                           report_rows(strip.rows.end, reader_.size().height, decoded_share_);
                       });
    }

    std::vector<Measurement> filter(Pipeline& pipeline, const Context& context, bool makes_bytes,
                                    const RowFormat& destination) const {
        const ColorEncoding& encoding = reader_.recipe().encoding;
        // A frame's curve is exact enough for 8 bits, but not for deeper samples or a histogram's edges.
        const std::optional<RowFormat> frame =
            makes_bytes && !chain_.measures() ? as_row_format(reader_.format(), encoding) : std::nullopt;
        if (!frame) {
            pipeline.unpack(make_unpacker(context, reader_.format(), encoding));
        }
        return pipeline.apply(ChainStep::all_of(chain_), frame.value_or(RowFormat{}), destination);
    }

    std::string encode_whole(RowWindow& result, const SaveRecipe& saving, const SampleFormat& packed) const {
        PackedImage image{result.all_rows().bytes,
                          {{result.size().width, result.size().height}, packed},
                          saving,
                          storage_for(ImageFormat::jpeg, save_)};
        image.finish();
        return encode_for_file(image.host_image(), output_, save_);
    }

    std::string encode_strips(RowWindow& result, const SaveRecipe& saving, const SampleFormat& packed) {
        const auto [width, height] = result.size();
        ImageWriter writer{output_, save_, saving, {width, height}, packed};
        const std::size_t piece_rows = divide_rounding_up(written_piece_bytes, result.row_bytes());
        std::array<std::vector<std::byte>, 2> pieces;
        std::future<void> writing;
        for (std::size_t top = 0, turn = 0; top < height; turn ^= 1) {
            const std::size_t strip_end = round_up(top + 1, result.pace().most);
            const RowRange rows{top, std::min({strip_end, top + piece_rows, height})};
            std::vector<std::byte>& piece = pieces[turn];
            piece.resize(rows.count() * result.row_bytes());
            result.rows({top, std::min(strip_end, height)}).part(rows).bytes.read(piece);
            if (writing.valid()) {
                writing.get();
            }
            writing = std::async(rows.end < height ? std::launch::async : std::launch::deferred,
                                 [&] { writer.write(piece); });
            report_rows(rows.end, height, encoded_share_);
            top = rows.end;
        }
        writing.get();
        return writer.finish();
    }

    void finish_decoding() {
        if (ahead_) {
            ahead_->finish();
        }
    }

    /// Counting one row more keeps the share below 1.
    void report_rows(std::size_t done, std::size_t all, double& share) {
        share = static_cast<double>(done) / static_cast<double>(all + 1);
        report((decoded_share_ + encoded_share_) / 2);
    }

    void report(double share) const {
        if (options_.progress) {
            options_.progress(share);
        }
    }

    const PixelChain& chain_;
    const fs::path& output_;
    const FilterFileOptions& options_;
    ImageReader reader_;
    bool saves_;
    SaveOptions save_;
    /// Null once the device has decoded the file.
    std::unique_ptr<ReadAhead> ahead_ = std::make_unique<ReadAhead>(reader_);
    double decoded_share_ = 0;
    double encoded_share_ = 0;
};

}  // namespace

std::vector<Measurement> filter_file(const Context& context, const fs::path& input, const PixelChain& chain,
                                     const fs::path& output, const FilterFileOptions& options) {
    return FileJob{input, chain, output, options}.run(context);
}

std::vector<Measurement> filter_file(const std::shared_future<Context>& context, const fs::path& input,
                                     const PixelChain& chain, const fs::path& output,
                                     const FilterFileOptions& options) {
    if (!context.valid()) {
        throw ArgumentError{"filter_file: 'context' is a future without a state"};
    }
    FileJob job{input, chain, output, options};
    job.decode_until(context);
    return job.run(context.get());
}

}  // namespace clkit

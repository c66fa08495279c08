// The host's side of image/codec/device_jpeg/decode.cl.
#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/scan.hpp>

#include "core/driver/quirks.hpp"
#include "image/codec/device_jpeg/huffman.hpp"
#include "image/codec/device_jpeg/layout.hpp"
#include "image/codec/jpeg_stuffing.hpp"

#include <climits>

namespace clkit::detail {
namespace {

/// Shorter ones make more work-items, but more rounds until their states settle.
constexpr cl_uint subsequence_bytes = 128;
constexpr std::size_t decoding_group_size = 256;
/// A work-item may decode its subsequence once for each in its group, and may find a symbol in every bit.
constexpr std::size_t decoding_group_size_for_short_loops = 32;

/// Decoders that are out of step for longer than this, as they can be in a pattern that repeats exactly, are
/// slower than the host.
constexpr std::size_t max_unsynchronized_bytes = std::size_t{1} << 19;
/// Positions count bits in a cl_uint.
constexpr std::size_t max_scan_bytes = std::size_t{1} << 28;
/// The last symbol may reach into another word, and the reader holds two more.
constexpr std::size_t scan_padding_bytes = 4 * sizeof(cl_uint);
/// Two such pieces stay in the cache, where a copy of the whole scan would fault in new pages.
constexpr std::size_t max_piece_bytes = std::size_t{1} << 19;

constexpr std::size_t decoding_table_count = 2 * max_baseline_components;

// These four mirror structs in image/codec/device_jpeg/huffman_decode.cl.

struct JpegDecodingTables {
    std::array<decltype(HuffmanLookup::short_codes), decoding_table_count> short_codes;
    std::array<cl_int, decoding_table_count> long_code_origin;
    std::array<cl_int, decoding_table_count> last_long_code;
    std::array<std::array<cl_ushort, jpeg_block_area>, max_baseline_components> quantization;
    std::array<cl_uchar, jpeg_block_area> natural_order;
};
static_assert(offsetof(JpegDecodingTables, quantization) % sizeof(cl_ushort8) == 0);

struct RestartInterval {
    cl_uint first_byte, first_subsequence;
};

struct ScanShape {
    cl_uint intervals, subsequences, table_period, flat_mcu_bits, flat_window;
};

struct SubsequenceStates {
    cl_uint entry, exit;
};

JpegProgram decoding_program(const Context& context) {
    return {
        context, "image/codec/device_jpeg/decode.cl", "inverse_dct",
        quirks::cuts_long_loops(context.device()) ? decoding_group_size_for_short_loops : decoding_group_size,
        BuildOptions{}
            .define("SUBSEQUENCE_BYTES", subsequence_bytes)
            .define("LOOKUP_BITS", cl_uint{huffman_lookup_bits})
            .define("ADVANCE_SHIFT", symbol_fields::advance_shift)
            .define("VALUE_BITS_SHIFT", symbol_fields::value_bits_shift)
            .define("INVALID_ADVANCE", symbol_fields::invalid_advance)};
}

/// Where all components have the same tables, nothing could show a decoder which block of an MCU it is in.
cl_uint table_period(const BaselineFrame& frame, const JpegLayout& layout) {
    const BaselineComponent& luma = frame.components.front();
    const auto is_like_luma = [&](const BaselineComponent& other) {
        return other.dc == luma.dc && other.ac == luma.ac;
    };
    return std::ranges::all_of(frame.components, is_like_luma) ? 1 : layout.blocks_per_mcu;
}

/// Unstuffs one piece of a scan of at most `max_bytes` while the one before it is on its way to the device.
BufferView<const cl_uint> upload_scan(const Context& context, ScanUnstuffer& scan, std::size_t max_bytes) {
    const auto on_device =
        scratch<std::byte>(context, round_up(max_bytes + scan_padding_bytes, sizeof(cl_uint)));
    const std::size_t piece_bytes = std::min(max_bytes, max_piece_bytes);
    std::array<std::vector<std::byte>, 2> pieces;
    std::array<Transfer, 2> transfers;
    bool has_more = true;
    for (std::size_t index = 0; has_more; ++index) {
        transfers[index % 2].wait();
        std::vector<std::byte>& piece = pieces[index % 2];
        piece.reserve(piece_bytes + scan_padding_bytes);
        piece.resize(piece_bytes);
        piece.resize(scan.read(piece));
        has_more = piece.size() == piece_bytes;
        piece.resize(piece.size() + (has_more ? 0 : scan_padding_bytes));
        transfers[index % 2] = on_device.slice(index * piece_bytes, piece.size()).write_async(piece);
        context.flush();
    }
    for (const Transfer& transfer : transfers) {
        transfer.wait();
    }
    return on_device.as<cl_uint>();
}

/// With one more, which marks the end.
std::vector<RestartInterval> restart_intervals(const ScanUnstuffer& scan) {
    std::vector<RestartInterval> intervals{{0, 0}};
    for (const std::size_t end : scan.interval_ends()) {
        const auto [first_byte, first_subsequence] = intervals.back();
        const std::size_t subsequences = divide_rounding_up(end - first_byte, subsequence_bytes);
        intervals.push_back(
            {static_cast<cl_uint>(end), static_cast<cl_uint>(first_subsequence + subsequences)});
    }
    return intervals;
}

/// The bits of an MCU whose blocks have only the symbol 0: no difference in DC, and then their end.
std::vector<bool> flat_mcu(const BaselineFrame& frame, const JpegLayout& layout) {
    const std::size_t luma_blocks = layout.blocks_per_mcu - (layout.components - 1);
    std::vector<bool> bits;
    for (std::size_t block = 0; block < layout.blocks_per_mcu; ++block) {
        const BaselineComponent& component =
            frame.components[block < luma_blocks ? 0 : block - luma_blocks + 1];
        for (const JpegCode code : {codes_of(component.dc).front(), codes_of(component.ac).front()}) {
            for (unsigned bit = code.length; bit-- > 0;) {
                bits.push_back((code.bits >> bit & 1) != 0);
            }
        }
    }
    return bits;
}

ScanShape scan_shape(const BaselineFrame& frame, const JpegLayout& layout,
                     const std::vector<RestartInterval>& intervals) {
    constexpr std::size_t max_mcu_blocks = 6;
    static_assert(2 * max_huffman_code_bits * max_mcu_blocks < std::size_t{subsequence_bytes} * CHAR_BIT);
    const std::vector<bool> flat = flat_mcu(frame, layout);
    cl_uint flat_window = 0;
    for (std::size_t bit = 0; bit < sizeof flat_window * CHAR_BIT && !flat.empty(); ++bit) {
        flat_window = flat_window << 1 | (flat[bit % flat.size()] ? 1 : 0);
    }
    return {static_cast<cl_uint>(intervals.size() - 1), intervals.back().first_subsequence,
            table_period(frame, layout), static_cast<cl_uint>(flat.size()), flat_window};
}

struct HostTables {
    JpegDecodingTables fixed{.natural_order = jpeg_natural_order};
    std::vector<cl_ushort> long_codes;

    explicit HostTables(const BaselineFrame& frame) {
        for (std::size_t index = 0; index < frame.components.size(); ++index) {
            const BaselineComponent& component = frame.components[index];
            fixed.quantization.at(index) = component.quantization;
            add(2 * index, lookup_for(component.dc, CoefficientKind::dc));
            add(2 * index + 1, lookup_for(component.ac, CoefficientKind::ac));
        }
    }

    void add(std::size_t table, const HuffmanLookup& lookup) {
        fixed.short_codes[table] = lookup.short_codes;
        fixed.long_code_origin[table] =
            static_cast<cl_int>(long_codes.size()) - static_cast<cl_int>(lookup.first_long_code);
        long_codes.insert(long_codes.end(), lookup.long_codes.begin(), lookup.long_codes.end());
        fixed.last_long_code[table] = static_cast<cl_int>(long_codes.size()) - 1;
    }
};

class ScanDecoder {
public:
    ScanDecoder(const Context& context, const BaselineFrame& frame, const BufferView<const cl_uint>& words,
                const std::vector<RestartInterval>& intervals, const HostTables& tables)
        : context_{context},
          program_{decoding_program(context)},
          layout_{frame},
          shape_{scan_shape(frame, layout_, intervals)},
          words_{words},
          intervals_{written_to_scratch<RestartInterval>(context, intervals)},
          tables_{written_to_scratch<JpegDecodingTables>(context, {&tables.fixed, 1})},
          long_codes_{written_to_scratch<cl_ushort>(context, tables.long_codes)},
          states_{scratch<SubsequenceStates>(context, shape_.subsequences)},
          block_counts_{scratch<cl_uint>(context, shape_.subsequences)},
          verdict_{scratch<cl_uint>(context, 1)} {}

    std::optional<BufferView<const std::byte>> decode() {
        if (!synchronize()) {
            return std::nullopt;
        }
        fill(verdict_, 0);
        const BufferView<const cl_uchar> planes = inverse_dct(decode_coefficients());
        const auto samples =
            scratch<cl_uchar>(context_, std::size_t{layout_.width} * layout_.height * layout_.components);
        program_.kernel("planes_to_pixels")(program_.range_for(layout_.width, layout_.height), planes,
                                            layout_, samples);
        if (verdict_.read().front() != 0) {
            return std::nullopt;
        }
        return samples.as<const std::byte>();
    }

private:
    /// Huffman codes are read bit by bit, and some of them several times.
    [[nodiscard]] Range subsequences() const {
        constexpr double taps_per_subsequence = 64.0 * subsequence_bytes;
        return with_taps(program_.range_for(shape_.subsequences), taps_per_subsequence * shape_.subsequences);
    }

    /// Returns whether the states have settled.
    bool synchronize() {
        const std::size_t groups = program_.groups_for(shape_.subsequences);
        const std::array handovers{scratch<cl_uint>(context_, groups), scratch<cl_uint>(context_, groups)};
        const std::size_t last_pass = max_unsynchronized_bytes / (program_.group_size() * subsequence_bytes);
        const Kernel kernel = program_.kernel("synchronize");
        fill(verdict_, 0);
        for (cl_uint pass = 0; pass <= last_pass; ++pass) {
            kernel(subsequences(), words_, intervals_, tables_, long_codes_, layout_, shape_, pass,
                   handovers[pass % 2], handovers[1 - pass % 2], states_, block_counts_, verdict_);
            if (pass > 0 && verdict_.read().front() < pass) {
                return true;
            }
        }
        return false;
    }

    BufferView<const cl_short> decode_coefficients() {
        exclusive_scan(block_counts_, block_counts_);
        const auto coefficients = scratch<cl_short>(context_, layout_.padded_samples());
        fill(coefficients, 0);
        program_.kernel("decode_coefficients")(subsequences(), words_, intervals_, tables_, long_codes_,
                                               layout_, shape_, states_, block_counts_, coefficients,
                                               verdict_);
        return coefficients;
    }

    BufferView<const cl_uchar> inverse_dct(const BufferView<const cl_short>& coefficients) {
        const Range blocks = program_.range_for(layout_.blocks);
        const auto dc_sums = scratch<cl_uint>(context_, layout_.blocks);
        program_.kernel("gather_dc_differences")(blocks, coefficients, layout_, dc_sums);
        inclusive_scan(dc_sums, dc_sums);
        const auto planes = scratch<cl_uchar>(context_, layout_.padded_samples());
        program_.kernel("inverse_dct")(blocks, coefficients.as<cl_short8>(), dc_sums, tables_, layout_,
                                       planes.as<cl_uchar8>(), verdict_);
        return planes;
    }

    Context context_;
    JpegProgram program_;
    JpegLayout layout_;
    ScanShape shape_;
    BufferView<const cl_uint> words_;
    BufferView<const RestartInterval> intervals_;
    BufferView<const JpegDecodingTables> tables_;
    BufferView<const cl_ushort> long_codes_;
    BufferView<SubsequenceStates> states_;
    BufferView<cl_uint> block_counts_;
    /// First the last pass that left states unsettled, and then whether anything is irregular.
    BufferView<cl_uint> verdict_;
};

/// A block takes two bits at the least, so a few bytes cannot claim the memory of a large image.
bool is_plausible(const JpegLayout& layout, std::size_t bytes) {
    constexpr std::size_t min_block_bits = 2;
    return bytes * CHAR_BIT >= layout.blocks * min_block_bits;
}

bool can_decode(const Device& device, std::size_t scan_bytes) {
    constexpr std::size_t needed_local_bytes = std::size_t{16} << 10;
    return device.limits().local_memory_bytes >= needed_local_bytes &&
           scan_bytes + scan_padding_bytes <=
               std::min<std::uint64_t>(max_scan_bytes, device.limits().max_allocation_bytes);
}

}  // namespace

std::optional<DecodedScan> decode_baseline_scan(const Context& context, const BaselineFrame& frame,
                                                std::string_view coded) {
    const JpegLayout layout{frame};
    if (!can_decode(context.device(), coded.size()) || !is_plausible(layout, coded.size())) {
        return std::nullopt;
    }
    ScanUnstuffer scan{coded, divide_rounding_up(layout.mcus, layout.mcus_per_interval)};
    const BufferView<const cl_uint> words = upload_scan(context, scan, coded.size());
    if (!scan.is_complete()) {
        return std::nullopt;
    }
    const auto samples =
        ScanDecoder{context, frame, words, restart_intervals(scan), HostTables{frame}}.decode();
    return samples ? std::optional{DecodedScan{*samples, scan.rest()}} : std::nullopt;
}

}  // namespace clkit::detail

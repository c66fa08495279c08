// The host's side of image/codec/device_jpeg/encode.cl.
#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/scan.hpp>

#include "image/codec/device_jpeg/huffman.hpp"
#include "image/codec/device_jpeg/layout.hpp"

#include <climits>

namespace clkit::detail {
namespace {

constexpr std::size_t encoding_group_size = 128;

/// For DC and for AC of luma, and then the same for chroma.
constexpr std::size_t encoding_table_count = 4;

/// Mirrors Quantizer in image/codec/device_jpeg/encode.cl.
struct JpegQuantizer {
    std::array<std::array<cl_ushort, jpeg_block_area>, max_baseline_components> steps;
    std::array<cl_uchar, jpeg_block_area> zigzag_position;
};

JpegQuantizer quantizer_for(const BaselineFrame& frame) {
    JpegQuantizer quantizer{};
    std::ranges::transform(frame.components, quantizer.steps.begin(), &BaselineComponent::quantization);
    for (cl_uchar position = 0; position < jpeg_block_area; ++position) {
        quantizer.zigzag_position[jpeg_natural_order[position]] = position;
    }
    return quantizer;
}

class ScanEncoder {
public:
    ScanEncoder(const Context& context, const BaselineFrame& frame)
        : context_{context},
          program_{context, "image/codec/device_jpeg/encode.cl", "forward_dct", encoding_group_size},
          layout_{frame},
          coefficients_{scratch<cl_short>(context, layout_.padded_samples())} {}

    void transform(const BufferView<const cl_uchar>& samples, const JpegQuantizer& quantizer) {
        const auto steps = written_to_scratch<JpegQuantizer>(context_, {&quantizer, 1});
        const auto planes = scratch<cl_uchar>(context_, layout_.padded_samples());
        const Range chroma_samples = program_.range_for(layout_.mcus_across * jpeg_block_side,
                                                        layout_.mcus / layout_.mcus_across * jpeg_block_side);
        program_.kernel("pixels_to_planes")(chroma_samples, samples, layout_, planes);
        program_.kernel("forward_dct")(blocks(), planes.as<cl_uchar8>(), steps, layout_, coefficients_);
    }

    void optimize_tables(BaselineFrame& frame) {
        const auto on_device = scratch<cl_uint>(context_, encoding_table_count * huffman_symbols);
        fill(on_device, 0);
        program_.kernel("tally_symbols")(blocks(), coefficients_, layout_, on_device);
        const std::vector<cl_uint> tallies = on_device.read();
        const auto best = [&](std::size_t table) {
            return optimal_table(
                std::span{tallies}.subspan(table * huffman_symbols).first<huffman_symbols>());
        };
        for (std::size_t index = 0; index < frame.components.size(); ++index) {
            const std::size_t dc_table = index == 0 ? 0 : 2;
            frame.components[index].dc = best(dc_table);
            frame.components[index].ac = best(dc_table + 1);
        }
    }

    std::string write_bits(const BaselineFrame& frame) {
        const BaselineComponent& luma = frame.components.front();
        const BaselineComponent& chroma = frame.components.back();
        const std::array tables{codes_of(luma.dc), codes_of(luma.ac), codes_of(chroma.dc),
                                codes_of(chroma.ac)};
        const auto codes =
            written_to_scratch<std::byte>(context_, std::as_bytes(std::span{tables})).as<JpegCode>();

        const auto ends = scratch<cl_ulong>(context_, layout_.blocks);
        program_.kernel("measure_blocks")(blocks(), coefficients_, codes, layout_, ends);
        inclusive_scan(ends, ends);
        const std::size_t length = ends.slice(layout_.blocks - 1, 1).read().front();

        std::string bits(divide_rounding_up(length, CHAR_BIT), '\0');
        const auto words = scratch<cl_uint>(context_, bits.size() / sizeof(cl_uint) + 1);
        fill(words, 0);
        program_.kernel("write_blocks")(blocks(), coefficients_, codes, layout_, ends, words);
        words.as<char>().slice(0, bits.size()).read(bits);
        if (const std::size_t spare_bits = bits.size() * CHAR_BIT - length; spare_bits != 0) {
            bits.back() = static_cast<char>(bits.back() | ((1 << spare_bits) - 1));
        }
        return bits;
    }

private:
    [[nodiscard]] Range blocks() const { return program_.range_for(layout_.blocks); }

    Context context_;
    JpegProgram program_;
    JpegLayout layout_;
    BufferView<cl_short> coefficients_;
};

}  // namespace

EncodedScan encode_baseline_scan(const BufferView<const std::byte>& samples, BaselineFrame frame) {
    ScanEncoder encoder{samples.context(), frame};
    encoder.transform(samples.as<cl_uchar>(), quantizer_for(frame));
    if (frame.optimizes_tables) {
        encoder.optimize_tables(frame);
    }
    std::string bits = encoder.write_bits(frame);
    return {std::move(frame), std::move(bits)};
}

}  // namespace clkit::detail

#include "image/codec/needed_channels.hpp"

#include <clkit/algorithm/copy.hpp>

#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"
#include "image/codec/host_image.hpp"

#include <limits>

namespace clkit::detail {
namespace {

constexpr std::size_t channels_group_size = 256;
constexpr std::size_t surveyed_pixels_per_item = 16;

enum ChannelFinding : cl_uint { found_color = 1, found_transparency = 2 };

template <class Sample>
BufferView<const std::byte> keep_needed(const BufferView<const Sample>& samples, SampleFormat& format,
                                        DroppableChannels droppable) {
    const Context& context = samples.context();
    TileShape tile{row_group_size(context.device(), channels_group_size), surveyed_pixels_per_item};
    const auto kernel = [&](std::string_view name) {
        return builtin_kernel(context, "image/codec/channels.cl", name,
                              tile.defines()
                                  .define("SAMPLE", sizeof(Sample) == 1 ? "uchar" : "ushort")
                                  .define("HAS_COLOR", cl_uint{found_color})
                                  .define("HAS_TRANSPARENCY", cl_uint{found_transparency}));
    };
    const Kernel survey =
        fitted_kernel(tile, [&](const TileShape& /*tile*/) { return kernel("survey_channels"); });
    const auto channels = static_cast<cl_uint>(format.channels());
    const cl_ulong pixels = samples.size() / channels;

    const auto findings = scratch<cl_uint>(context, 1);
    fill(findings, 0);
    survey(tile.covering(pixels), samples, pixels, channels, cl_uint{std::numeric_limits<Sample>::max()},
           findings);
    const cl_uint found = findings.read().front();
    const bool is_gray = droppable.color && (found & found_color) == 0;
    const bool has_alpha = format.has_alpha() && (!droppable.alpha || (found & found_transparency) != 0);
    format.order = channel_order(is_gray, has_alpha);
    if (format.channels() == channels) {
        return samples.template as<std::byte>();
    }
    const auto kept = scratch<Sample>(context, pixels * format.channels());
    kernel("keep_channels")(TileShape{tile.group_size}.covering(pixels), samples, pixels, channels,
                            is_gray ? 1U : 3U, has_alpha ? 1U : 0U, kept);
    return kept.template as<std::byte>();
}

}  // namespace

BufferView<const std::byte> keep_needed_channels(const BufferView<const std::byte>& samples,
                                                 SampleFormat& format, DroppableChannels droppable) {
    if (!droppable.color && !(droppable.alpha && format.has_alpha())) {
        return samples;
    }
    return format.sample_bytes() == 1 ? keep_needed(samples.as<cl_uchar>(), format, droppable)
                                      : keep_needed(samples.as<cl_ushort>(), format, droppable);
}

}  // namespace clkit::detail

// What the host tells the kernels about a frame, and how it launches them.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"
#include "image/codec/baseline_jpeg.hpp"

#include <algorithm>
#include <bit>

namespace clkit::detail {

inline constexpr std::size_t jpeg_block_side = 8;
inline constexpr std::size_t max_baseline_components = 3;

/// For each position in zigzag order, the one in natural order.
inline constexpr auto jpeg_natural_order = [] {
    std::array<cl_uchar, jpeg_block_area> order{};
    auto next = order.begin();
    for (std::size_t diagonal = 0; diagonal < 2 * jpeg_block_side - 1; ++diagonal) {
        for (std::size_t step = 0; step <= diagonal; ++step) {
            const std::size_t row = diagonal % 2 == 1 ? step : diagonal - step;
            const std::size_t column = diagonal - row;
            if (row < jpeg_block_side && column < jpeg_block_side) {
                *next++ = static_cast<cl_uchar>(row * jpeg_block_side + column);
            }
        }
    }
    return order;
}();

/// Mirrors Layout in image/codec/device_jpeg/layout.cl. A frame's sides have 16 bits, so all these fit.
struct JpegLayout {
    cl_uint width, height, components, across, down, mcus_across, mcus, blocks_per_mcu, blocks;
    cl_uint mcus_per_interval;

    explicit JpegLayout(const BaselineFrame& frame)
        : width{static_cast<cl_uint>(frame.size.width)},
          height{static_cast<cl_uint>(frame.size.height)},
          components{static_cast<cl_uint>(frame.components.size())},
          across{static_cast<cl_uint>(frame.chroma.across)},
          down{static_cast<cl_uint>(frame.chroma.down)},
          mcus_across{static_cast<cl_uint>(divide_rounding_up(width, across * jpeg_block_side))},
          mcus{mcus_across * static_cast<cl_uint>(divide_rounding_up(height, down * jpeg_block_side))},
          blocks_per_mcu{across * down + components - 1},
          blocks{mcus * blocks_per_mcu},
          mcus_per_interval{frame.restart_interval != 0 ? static_cast<cl_uint>(frame.restart_interval)
                                                        : mcus} {}

    /// Of all planes, and so also the number of coefficients.
    [[nodiscard]] std::size_t padded_samples() const { return blocks * jpeg_block_area; }
};

/// One of the programs in image/codec/device_jpeg, whose kernels all have the same group size.
class JpegProgram {
public:
    /// `any_kernel` is one of the file's.
    JpegProgram(const Context& context, std::string_view file, std::string_view any_kernel,
                std::size_t wanted_group_size, BuildOptions options = {})
        : context_{context},
          file_{file},
          tile_{std::bit_floor(row_group_size(context.device(), wanted_group_size))},
          options_{std::move(options)} {
        fitted_kernel(tile_, [&](const TileShape& /*own*/) { return kernel(any_kernel); });
    }

    [[nodiscard]] Kernel kernel(std::string_view name) const {
        return builtin_kernel(context_, file_, name, tile_.defines(options_));
    }

    [[nodiscard]] std::size_t groups_for(std::size_t items) const {
        return divide_rounding_up(items, tile_.group_size);
    }

    [[nodiscard]] Range range_for(std::size_t items, std::size_t rows = 1) const {
        return Range::groups(groups_for(items), rows).local(tile_.group_size, 1);
    }

    [[nodiscard]] std::size_t group_size() const { return tile_.group_size; }

private:
    Context context_;
    std::string_view file_;
    TileShape tile_;
    BuildOptions options_;
};

/// A copy in scratch memory. It waits, but unlike upload() it needs no new buffer from the driver.
template <class T>
BufferView<const T> written_to_scratch(const Context& context, std::span<const T> values) {
    const BufferView<T> buffer = scratch<T>(context, values.size());
    buffer.write(values);
    return buffer;
}

}  // namespace clkit::detail

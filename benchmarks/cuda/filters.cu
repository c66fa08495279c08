#include "cuda/filters.hpp"
#include "cuda/kernel.cuh"

#include <algorithm>

namespace bench::cuda::by_hand {
namespace {

// A thread works out a run of pixels down one column, so that it reads each input once for all of them.
constexpr int block_columns = 16;
constexpr int block_runs = 8;

template <int taps>
struct WeightedColumn {
    static constexpr int run = 8;
    float weights[taps];

    __device__ void operator()(Source source, int x, int y, float4 (&sums)[run]) const {
#pragma unroll
        for (int row = 0; row < taps + run - 1; ++row) {
            const float4 pixel = source(x, y + row - taps / 2);
#pragma unroll
            for (int index = 0; index < run; ++index) {
                if (row >= index && row - index < taps) {
                    sums[index] = sums[index] + weights[row - index] * pixel;
                }
            }
        }
    }
};

/// The windows of a run share their middle, and differ by a suffix and a prefix (van Herk, Gil and Werman).
template <Box box>
struct BoxColumn {
    static constexpr int run = min_box_side - 1;
    int side;

    __device__ static float4 join(float4 a, float4 b) {
        return box == Box::mean ? a + b : box == Box::minimum ? lesser(a, b) : greater(a, b);
    }

    __device__ void operator()(Source source, int x, int y, float4 (&results)[run]) const {
        const int top = y - side / 2;
        float4 middle = source(x, top + run - 1);
#pragma unroll 8
        for (int row = run; row < side; ++row) {
            middle = join(middle, source(x, top + row));
        }
        results[run - 1] = middle;
#pragma unroll
        for (int index = run - 2; index >= 0; --index) {
            results[index] = join(results[index + 1], source(x, top + index));
        }
        float4 below{};
#pragma unroll
        for (int index = 1; index < run; ++index) {
            const float4 pixel = source(x, top + side - 1 + index);
            below = index == 1 ? pixel : join(below, pixel);
            results[index] = join(results[index], below);
        }
        if constexpr (box == Box::mean) {
            for (float4& result : results) {
                result = 1.0F / side * result;
            }
        }
    }
};

/// Transposes as it stores, so that two launches filter both axes. With `original` it also sharpens.
template <class Column>
__global__ void filter_columns(Source source, const __grid_constant__ Column column,
                               const float4* __restrict__ original, float4* __restrict__ result) {
    constexpr int rows = block_runs * Column::run;
    __shared__ float4 tile[block_columns][rows + 1];
    const int left = blockIdx.x * block_columns;
    const int top = blockIdx.y * rows;
    float4 results[Column::run]{};
    column(source, left + threadIdx.x, top + threadIdx.y * Column::run, results);
#pragma unroll
    for (int index = 0; index < Column::run; ++index) {
        tile[threadIdx.x][threadIdx.y * Column::run + index] = results[index];
    }
    __syncthreads();
#pragma unroll
    for (int index = 0; index < Column::run; ++index) {
        const int item = (index * block_runs + threadIdx.y) * block_columns + threadIdx.x;
        const int x = left + item / rows;
        const int y = top + item % rows;
        if (x < source.width && y < source.height) {
            const float4 pixel = tile[item / rows][item % rows];
            const int at = x * source.height + y;
            result[at] = original != nullptr ? sharpened(pixel, original[at]) : pixel;
        }
    }
}

template <class Column>
void filter_both_axes(const Column& column, const Image& source, const Image& between, const Image& result,
                      const float4* original = nullptr) {
    const auto pass = [&](Source from, const float4* to_sharpen, const Image& to) {
        const dim3 grid{blocks_for(from.width, block_columns),
                        blocks_for(from.height, block_runs * Column::run)};
        filter_columns<<<grid, dim3{block_columns, block_runs}>>>(from, column, to_sharpen, vectors(to));
    };
    pass(source_of(source), nullptr, between);
    pass({vectors(between), source.height, source.width}, original, result);
}

/// Calls `launch` with the one of `sizes` that equals `size`, as a constant.
template <int... sizes, class Launch>
void with_constant(std::size_t size, const Launch& launch) {
    if (!((size == sizes && (launch(std::integral_constant<int, sizes>{}), true)) || ...)) {
        throw std::invalid_argument{"no CUDA kernel was compiled for a size of " + std::to_string(size)};
    }
}

void filter_by_weights(const Image& source, const Image& between, const Image& result,
                       std::span<const float> weights, const float4* original) {
    with_constant<7, 9, 13, 25, 49, 97>(weights.size(), [&](auto taps) {
        WeightedColumn<decltype(taps)::value> column;
        std::copy(weights.begin(), weights.end(), column.weights);
        filter_both_axes(column, source, between, result, original);
    });
}

constexpr dim3 window_block{32, 4};

/// `window` gives the `Window::run` pixels from one downwards.
template <class Window>
__global__ void filter_windows(Source source, const __grid_constant__ Window window, float4* result) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = (blockIdx.y * blockDim.y + threadIdx.y) * Window::run;
    float4 results[Window::run]{};
    window(source, x, y, results);
#pragma unroll
    for (int index = 0; index < Window::run; ++index) {
        if (x < source.width && y + index < source.height) {
            result[(y + index) * source.width + x] = results[index];
        }
    }
}

template <class Window>
void filter_by(const Window& window, const Image& source, const Image& result) {
    const dim3 grid{blocks_for(source.width, window_block.x),
                    blocks_for(source.height, window_block.y * Window::run)};
    filter_windows<<<grid, window_block>>>(source_of(source), window, vectors(result));
}

template <int side>
struct WeightedSquare {
    static constexpr int run = WeightedColumn<side>::run;
    WeightedColumn<side> columns[side];

    __device__ void operator()(Source source, int x, int y, float4 (&sums)[run]) const {
#pragma unroll 1
        for (int column = 0; column < side; ++column) {
            columns[column](source, x + column - side / 2, y, sums);
        }
    }
};

template <int side>
struct SharpenedSquare {
    static constexpr int run = WeightedSquare<side>::run;
    WeightedSquare<side> blur;

    __device__ void operator()(Source source, int x, int y, float4 (&results)[run]) const {
        blur(source, x, y, results);
#pragma unroll
        for (int index = 0; index < run; ++index) {
            results[index] = sharpened(results[index], source(x, y + index));
        }
    }
};

template <int side>
WeightedSquare<side> by_columns(std::span<const float> weights) {
    WeightedSquare<side> square;
    for (int index = 0; index < side * side; ++index) {
        square.columns[index % side].weights[index / side] = weights[index];
    }
    return square;
}

struct Erode {
    static constexpr int run = 2;

    __device__ void operator()(Source source, int x, int top, float4 (&results)[run]) const {
        const auto row = [&](int y) {
            return lesser(lesser(source(x - 1, y), source(x, y)), source(x + 1, y));
        };
        const float4 shared = lesser(row(top), row(top + 1));
        results[0] = lesser(shared, row(top - 1));
        results[1] = lesser(shared, row(top + 2));
    }
};

/// With each row sorted, the median of nine is that of the greatest low, the middle middle and the least
/// high.
struct Median {
    static constexpr int run = 2;

    __device__ static float4 middle_of(float4 a, float4 b, float4 c) {
        return greater(lesser(a, b), lesser(greater(a, b), c));
    }

    __device__ void operator()(Source source, int x, int top, float4 (&results)[run]) const {
        float4 low[run + 2], middle[run + 2], high[run + 2];
#pragma unroll
        for (int row = 0; row < run + 2; ++row) {
            const int y = top + row - 1;
            const float4 a = source(x - 1, y), b = source(x, y), c = source(x + 1, y);
            low[row] = lesser(lesser(a, b), c);
            middle[row] = middle_of(a, b, c);
            high[row] = greater(greater(a, b), c);
        }
#pragma unroll
        for (int row = 0; row < run; ++row) {
            results[row] = middle_of(greater(greater(low[row], low[row + 1]), low[row + 2]),
                                     middle_of(middle[row], middle[row + 1], middle[row + 2]),
                                     lesser(lesser(high[row], high[row + 1]), high[row + 2]));
        }
    }
};

struct Sobel {
    static constexpr int run = 2;

    __device__ void operator()(Source source, int x, int top, float4 (&results)[run]) const {
#pragma unroll
        for (int index = 0; index < run; ++index) {
            const int y = top + index;
            const float4 centre = source(x, y);
            const float4 falling = source(x + 1, y + 1) - source(x - 1, y - 1);
            const float4 rising = source(x + 1, y - 1) - source(x - 1, y + 1);
            const float4 dx =
                over_centre(falling + rising + 2 * (source(x + 1, y) - source(x - 1, y)), centre);
            const float4 dy =
                over_centre(falling - rising + 2 * (source(x, y + 1) - source(x, y - 1)), centre);
            const auto slope = [](float a, float b) { return sqrtf(a * a + b * b) / 4; };
            results[index] = {slope(dx.x, dy.x), slope(dx.y, dy.y), slope(dx.z, dy.z), centre.w};
        }
    }
};

template <int sigma>
struct Bilateral {
    static constexpr int run = 2;
    static constexpr int radius = 2 * sigma;
    float color_falloff;

    __device__ void operator()(Source source, int x, int top, float4 (&results)[run]) const {
#pragma unroll
        for (int index = 0; index < run; ++index) {
            const float4 centre = source(x, top + index);
            float4 sum{};
            float total = 0;
#pragma unroll
            for (int down = -radius; down <= radius; ++down) {
#pragma unroll
                for (int across = -radius; across <= radius; ++across) {
                    const int squared = across * across + down * down;
                    if (squared <= radius * radius) {
                        const float4 pixel = source(x + across, top + index + down);
                        const float4 change = pixel - centre;
                        const float difference =
                            fabsf(change.x) + fabsf(change.y) + fabsf(change.z) + fabsf(change.w);
                        const float weight = __expf(color_falloff * difference * difference -
                                                    0.5F * squared / (sigma * sigma));
                        sum = sum + weight * pixel;
                        total += weight;
                    }
                }
            }
            results[index] = 1 / total * sum;
        }
    }
};

}  // namespace

void filter_separably(const Image& source, const Image& between, const Image& result,
                      std::span<const float> weights) {
    filter_by_weights(source, between, result, weights, nullptr);
}

void unsharp_mask(const Image& source, const Image& between, const Image& result,
                  std::span<const float> weights) {
    filter_by_weights(source, between, result, weights, vectors(source));
}

void filter_box(Box box, const Image& source, const Image& between, const Image& result, int side) {
    switch (box) {
        case Box::mean: return filter_both_axes(BoxColumn<Box::mean>{side}, source, between, result);
        case Box::minimum: return filter_both_axes(BoxColumn<Box::minimum>{side}, source, between, result);
        case Box::maximum: return filter_both_axes(BoxColumn<Box::maximum>{side}, source, between, result);
    }
}

void convolve(const Image& source, const Image& result, std::span<const float> weights, int side) {
    with_constant<3, 5, 7, 9, 11, 13, 21>(side, [&](auto constant) {
        filter_by(by_columns<decltype(constant)::value>(weights), source, result);
    });
}

void unsharp_mask(const Image& source, const Image& result, std::span<const float> weights, int side) {
    with_constant<one_pass_unsharp_side>(side, [&](auto) {
        filter_by(SharpenedSquare<one_pass_unsharp_side>{by_columns<one_pass_unsharp_side>(weights)}, source,
                  result);
    });
}

void erode_3x3(const Image& source, const Image& result) {
    filter_by(Erode{}, source, result);
}

void median_3x3(const Image& source, const Image& result) {
    filter_by(Median{}, source, result);
}

void sobel(const Image& source, const Image& result) {
    filter_by(Sobel{}, source, result);
}

void bilateral(const Image& source, const Image& result, int sigma_space, float sigma_color) {
    with_constant<2>(sigma_space, [&](auto sigma) {
        filter_by(Bilateral<decltype(sigma)::value>{-0.5F / (sigma_color * sigma_color)}, source, result);
    });
}

}  // namespace bench::cuda::by_hand

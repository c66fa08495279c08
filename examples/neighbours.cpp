// Counts the neighbours of each particle with a grid of cells. The only kernel is the search itself: the
// library's algorithms make the particles, put them in the order of their cells, and sum up the result.
#include <clkit/clkit.hpp>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <vector>

namespace {

// Space is the unit cube, and a neighbour lies within the width of one cell.
constexpr int side = 32;

constexpr const char* search_source = R"(
kernel void count_neighbours(global const float4* positions, global const uint* cell_starts, int side,
                             global uint* counts) {
    const float3 own = positions[get_global_id(0)].xyz;
    const int3 low = max(convert_int3(own * side) - 1, 0);
    const int3 high = min(convert_int3(own * side) + 1, side - 1);
    uint count = 0;
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            // The cells of a row lie side by side.
            const int row = (z * side + y) * side;
            for (uint other = cell_starts[row + low.x]; other < cell_starts[row + high.x + 1]; ++other) {
                const float3 apart = (positions[other].xyz - own) * side;
                count += dot(apart, apart) < 1;
            }
        }
    }
    counts[get_global_id(0)] = count - 1;
})";

/// By looking at every particle.
std::ptrdiff_t count_on_host(const std::vector<cl_float4>& positions, const cl_float4& own) {
    const auto is_near = [&](const cl_float4& other) {
        const auto apart = [&](int axis) { return (other.s[axis] - own.s[axis]) * side; };
        return apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2) < 1;
    };
    return std::ranges::count_if(positions, is_near) - 1;
}

}  // namespace

int main() try {
    constexpr std::size_t total = 100'000;
    const clkit::Context context;
    const clkit::Kernel search = clkit::Program{context, search_source}.kernel("count_neighbours");
    const clkit::Buffer<cl_float4> positions{context, total};
    const clkit::Buffer<std::uint32_t> cells{context, total};
    const clkit::Buffer<std::uint32_t> cell_starts{context, side * side * side + 1};
    const clkit::Buffer<std::uint32_t> counts{context, total};
    clkit::fill_uniform(positions.as<float>(), {.seed = 1});

    // One frame. Each line only enqueues.
    const clkit::Expression<std::uint32_t> cell{"((int)(p.z * n) * n + (int)(p.y * n)) * n + (int)(p.x * n)",
                                                {{"p", positions}, {"n", side}}};
    clkit::copy(cell, cells);
    clkit::sort(cells, positions);
    clkit::offsets_by_key(cells, cell_starts);
    search(clkit::Range{total}, positions, cell_starts, side, counts);

    const std::size_t busiest = clkit::argmax(counts);
    const std::vector<cl_float4> on_host = positions.read();
    std::cout << "A particle has " << clkit::sum(counts) / total << " neighbours on average. The busiest has "
              << clkit::max(counts) << ", and the host counts " << count_on_host(on_host, on_host[busiest])
              << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

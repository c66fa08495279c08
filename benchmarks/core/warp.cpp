// The shuffles of <clkit/warp.cl>, against the same kernel in CUDA.
#include <clkit/core/buffer.hpp>
#include <clkit/core/program.hpp>

#include "support/comparison.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/atomics.hpp"
#endif

#include <array>

namespace {

using clkit::Buffer;
using Word = std::uint32_t;

constexpr std::size_t group_size = 256;
constexpr int shuffle_rounds = 128;

constexpr std::string_view source = R"(
#include <clkit/warp.cl>

CLKIT_WARP_KERNEL void mix_by_shuffles(global const uint* input, global uint* output, int rounds) {
    CLKIT_WARP(warp);
    uint value = input[get_global_id(0)];
    for (int i = 0; i < rounds; ++i) {
        value += clkit_shuffle_u32(warp, value, 5, 32);
        value ^= clkit_shuffle_up_u32(warp, value, 1, 16) >> 1;
        value += clkit_shuffle_down_u32(warp, value, 3, 8);
        value ^= clkit_shuffle_xor_u32(warp, value, 9, 32) >> 1;
    }
    output[get_global_id(0)] = value;
})";

using Warp = std::array<Word, 32>;

Warp mix_on_host(Warp warp) {
    const auto step = [&warp](const auto& next) {
        const Warp before = warp;
        for (std::size_t lane = 0; lane < warp.size(); ++lane) {
            warp[lane] = next(before, lane);
        }
    };
    for (int round = 0; round < shuffle_rounds; ++round) {
        step([](const Warp& all, std::size_t lane) { return all[lane] + all[5]; });
        step([](const Warp& all, std::size_t lane) {
            return all[lane] ^ all[lane % 16 >= 1 ? lane - 1 : lane] >> 1;
        });
        step([](const Warp& all, std::size_t lane) {
            return all[lane] + all[lane % 8 + 3 < 8 ? lane + 3 : lane];
        });
        step([](const Warp& all, std::size_t lane) { return all[lane] ^ all[lane ^ 9] >> 1; });
    }
    return warp;
}

void compare_shuffles(bench::Comparison& comparison, std::size_t items) {
    const Buffer input{bench::context(), bench::random_words(items)};
    const Buffer<Word> output{bench::context(), items};
    const clkit::Kernel mix = clkit::Program{bench::context(), source}.kernel("mix_by_shuffles");
    comparison.time_queued(
        "clkit", [&] { mix(clkit::Range{items}.local(group_size), input, output, shuffle_rounds); });
    // The host is too slow to check every warp.
    constexpr std::size_t checked_stride = 127;
    const std::vector<Warp> before = input.as<Warp>().read();
    const std::vector<Warp> after = output.as<Warp>().read();
    for (std::size_t warp = 0; warp < before.size(); warp += checked_stride) {
        bench::require(after[warp] == mix_on_host(before[warp]), "clkit");
    }
#ifdef CLKIT_CUDA_PEERS
    if (bench::on_nvidia()) {
        const bench::cuda::Array<Word> peer_input{input.read()};
        const bench::cuda::Array<Word> peer_output{items};
        comparison.time_cuda("CUDA",
                             [&] { bench::cuda::mix_by_shuffles(peer_input, peer_output, shuffle_rounds); });
        bench::require(peer_output.read() == output.read(), "CUDA");
    }
#endif
}

const bench::Suite suite{[] {
    const int bits = bench::on_cpu() ? 14 : 24;
    bench::add("shuffle/2^" + std::to_string(bits) + "x512",
               [=](bench::Comparison& comparison) { compare_shuffles(comparison, std::size_t{1} << bits); });
}};

}  // namespace

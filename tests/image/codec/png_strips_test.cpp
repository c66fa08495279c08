// PNG files that are large enough to be written in several strips.
#include "image/codec/png_strips.hpp"

#include "image/codec/file_parts.hpp"

#include <cstring>
#include <random>

namespace {

using namespace test;

constexpr int striped_width = 601;
constexpr int striped_height = 1100;

/// Noise on a slope in the upper half, which runs serve, and a repeating pattern below, which needs matches.
std::vector<int> noise_over_pattern(int white) {
    std::mt19937 random{3};
    std::vector<int> samples;
    for (int y = 0; y < striped_height; ++y) {
        for (int x = 0; x < 3 * striped_width; ++x) {
            const int noisy = x / 9 + y / 5 + static_cast<int>(random() % 8);
            const int place = (x + 3 * y) % 93;
            samples.push_back((y < striped_height / 2 ? noisy : place * place * place) % (white + 1));
        }
    }
    return samples;
}

std::string joined(const std::vector<std::string>& chunks) {
    std::string all;
    for (const std::string& chunk : chunks) {
        all += chunk;
    }
    return all;
}

TEST_CASE("a PNG's strips hold its samples, and do not depend on the threads or on how the rows arrive") {
    const TemporaryFolder folder;
    for (const std::size_t sample_bytes : {1, 2}) {
        const int white = sample_bytes == 1 ? UINT8_MAX : UINT16_MAX;
        const std::vector<int> values = noise_over_pattern(white);
        const std::vector<std::uint16_t> wide(values.begin(), values.end());
        std::vector<std::uint8_t> samples(values.begin(), values.end());
        if (sample_bytes == 2) {
            samples.resize(2 * wide.size());
            std::memcpy(samples.data(), wide.data(), samples.size());
        }
        const clkit::detail::PngRows rows{striped_height, samples.size() / striped_height, 3 * sample_bytes,
                                          sample_bytes, false};
        const auto chunks_by = [&](std::size_t threads, std::size_t rows_at_once) {
            clkit::detail::PngCompressor compressor{rows, threads};
            std::vector<std::string> all;
            for (std::span rest{samples}; !rest.empty();) {
                const std::span piece = rest.first(std::min(rest.size(), rows_at_once * rows.row_bytes));
                std::ranges::move(compressor.add(piece), std::back_inserter(all));
                rest = rest.subspan(piece.size());
            }
            return all;
        };
        const std::vector<std::string> chunks = chunks_by(1, striped_height);
        CHECK(chunks.size() > 4);
        CHECK((chunks_by(64, striped_height) == chunks));
        CHECK((chunks_by(3, 100) == chunks));
        CHECK((chunks_by(1, 7) == chunks));
        // The last strip has only the pattern, and the chunk after it the checksum.
        CHECK(chunks.end()[-2].size() < chunks.front().size() / 10);

        const std::string file =
            png_start(striped_width, striped_height, 8 * static_cast<int>(sample_bytes), 2) + joined(chunks) +
            png_chunk("IEND");
        const Picture expected = picture(striped_width, striped_height, values, white);
        CHECK(max_difference(reference_png(folder.write("a.png", file)), expected) < 1e-6);
        // Unlike stb_image, libpng checks both checksums.
        CHECK(max_difference(load_raw(file), expected) < 1e-4);
    }
}

}  // namespace

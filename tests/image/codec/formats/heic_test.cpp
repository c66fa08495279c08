// HEIC files that libheif writes here.
#include "image/codec/formats/checks.hpp"

#include <libheif/heif_cxx.h>

namespace {

using namespace test;

std::string heic_of(const Picture& source, int bits) {
    const auto width = static_cast<int>(source.width);
    const auto height = static_cast<int>(source.height);
    heif::Image image;
    image.create(width, height, heif_colorspace_RGB,
                 bits == 8 ? heif_chroma_interleaved_RGB : heif_chroma_interleaved_RRGGBB_BE);
    image.add_plane(heif_channel_interleaved, width, height, bits);
    int pitch = 0;
    std::uint8_t* rows = image.get_plane(heif_channel_interleaved, &pitch);
    const std::vector samples = samples_of<std::int64_t>(source, 3, (1 << bits) - 1);
    for (std::size_t index = 0, row = 3 * source.width; index < samples.size(); ++index) {
        const std::string code = big_endian(bits == 8 ? 1 : 2, {samples[index]});
        std::ranges::copy(code, rows + index / row * pitch + index % row * code.size());
    }
    heif::Context file;
    heif::Encoder encoder{heif_compression_HEVC};
    encoder.set_lossy_quality(95);
    const std::string exif = exif_by_ada();
    file.add_exif_metadata(file.encode_image(image, encoder), exif.data(), static_cast<int>(exif.size()));
    const TemporaryFolder folder;
    file.write_to_file((folder.path() / "a.heic").string());
    return contents_of(folder.path() / "a.heic");
}

}  // namespace

TEST_CASE("HEIC loads at each depth, with its metadata") {
    const Picture source = ramps(96, 64, 3);
    for (const int bits : {8, 10}) {
        const std::string file = heic_of(source, bits);
        CHECK(mean_difference(load_raw(file), source) < 1.5);
        check_info(file, clkit::ImageFormat::heic, 96, 64);
        CHECK(decoded(file).metadata.exif == exif_by_ada());
        check_cuts_lose_nothing(file);
    }
}

TEST_CASE("a small HEIC file cannot claim much memory" * doctest::test_suite("scale")) {
    std::string file = heic_of(ramps(96, 64, 3), 8);
    const auto with_side = [&](int side) {
        return file.replace(file.find("ispe") + 8, 8, big_endian(4, {side, side}));
    };
    check_refused_under_cap(with_side(30000), {"30000x30000"});
    check_refused_under_cap(with_side(16000), {"not enough memory"});
}

#include "coverage/codec_kernels.hpp"

#include "image/codec/both_jpeg_codecs.hpp"
#include "image/codec/needed_channels.hpp"
#include "support/support.hpp"

#include <random>

void test::check_jpeg_kernels(const clkit::Context& context) {
    using namespace clkit::detail;
    std::mt19937 random{1};
    HostImage image = HostImage::allocate({37, 21}, {.order = clkit::ChannelOrder::rgb});
    std::ranges::generate(image.samples<std::uint8_t>(), [&] { return static_cast<std::uint8_t>(random()); });

    const Storage storage{.format = clkit::ImageFormat::jpeg, .quality = 85};
    const std::string file = encode_jpeg(image, storage);
    CHECK(test::encode_jpeg_with(context, image, storage) == file);
    const Storage in_place = decode_jpeg(file).metadata.storage;
    CHECK(test::encode_jpeg_with(context, image, in_place) == encode_jpeg(image, in_place));

    const test::JpegOutcome whole = test::decode_jpeg_with(&context, file);
    CHECK(whole.by_kernels);
    CHECK(whole.is_like(test::decode_jpeg_with(nullptr, file)));

    constexpr std::size_t scan_header_bytes = 14;
    const std::string header = file.substr(0, file.find("\xFF\xDA") + scan_header_bytes);
    std::string noise(700, '\0');
    std::ranges::generate(noise, [&] { return static_cast<char>(random() % 0xFF); });
    for (const std::string& scan :
         {noise, noise.substr(0, 20), std::string(300, '\0'), std::string(300, '\xFE')}) {
        const std::string damaged = header + scan + "\xFF\xD9";
        CHECK(test::decode_jpeg_with(&context, damaged).is_like(test::decode_jpeg_with(nullptr, damaged)));
    }
}

void test::check_channel_kernels(const clkit::Context& context) {
    const std::vector<std::uint8_t> gray{7, 7, 7, 255, 9, 9, 9, 255};
    const clkit::Buffer<std::uint8_t> samples{context, gray};
    clkit::detail::SampleFormat format;
    const auto kept = keep_needed_channels(samples.as<std::byte>(), format, {.alpha = true, .color = true});
    CHECK(format.order == clkit::ChannelOrder::gray);
    CHECK(kept.as<std::uint8_t>().read() == std::vector<std::uint8_t>{7, 9});
}

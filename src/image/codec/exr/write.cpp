// Writing OpenEXR. In place, the header is the old file's.
#include "image/codec/exr/exr.hpp"
#include "image/codec/optional_formats.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledOutputFile.h>

#include <algorithm>
#include <list>

namespace clkit::detail {
namespace {

class ExrOutput final : public Imf::OStream {
public:
    ExrOutput() : Imf::OStream{""} {}

    void write(const char* bytes, int count) override {
        contents.resize(std::max<std::size_t>(contents.size(), position_ + count));
        std::copy_n(bytes, count, contents.data() + position_);
        position_ += count;
    }

    std::uint64_t tellp() override { return position_; }
    void seekp(std::uint64_t position) override { position_ = position; }

    std::string contents;

private:
    std::uint64_t position_ = 0;
};

/// One for each of the image's channels. It is empty for a channel that the old file lacked.
std::vector<std::string> exr_channel_names(const SampleFormat& format, const ExrLayer& old) {
    std::vector<std::string> names = old.colors;
    if (names.size() != (format.is_gray() ? 1 : 3)) {
        names = format.is_gray() ? std::vector{old.prefix + "Y"}
                                 : std::vector{old.prefix + "R", old.prefix + "G", old.prefix + "B"};
    }
    if (format.has_alpha()) {
        names.push_back(old.alpha.empty() ? old.prefix + "A" : old.alpha);
    }
    return names;
}

/// Header::erase() of OpenEXR 3.1 never frees the attribute, so this copies the others instead.
Imf::Header without_outdated_attributes(const Imf::Header& old) {
    Imf::Header header;
    for (auto entry = old.begin(); entry != old.end(); ++entry) {
        const std::string_view name = entry.name();
        if (name != "preview" && name != "chunkCount" && name != "chromaticities") {
            header.insert(entry.name(), entry.attribute());
        }
    }
    return header;
}

/// Without channels.
Imf::Header exr_header_for(const HostImage& image, const Imf::Header& old) {
    Imf::Header header = without_outdated_attributes(old);
    const Imath::V2i corner = header.dataWindow().min;
    const Imath::V2i last{static_cast<int>(image.size.width) - 1, static_cast<int>(image.size.height) - 1};
    header.dataWindow() = header.displayWindow() = {corner, corner + last};
    header.channels() = {};
    if (const std::optional<Primaries>& primaries = image.metadata.color.primaries) {
        const auto point = [](Chromaticity xy) {
            return Imath::V2f{static_cast<float>(xy.x), static_cast<float>(xy.y)};
        };
        Imf::addChromaticities(header, {point(primaries->red), point(primaries->green),
                                        point(primaries->blue), point(primaries->white)});
    }
    if (const std::optional<PixelDensity>& density = image.metadata.density) {
        Imf::addXDensity(header, static_cast<float>(density->x));
        header.pixelAspectRatio() = static_cast<float>(density->y / density->x);
    }
    return header;
}

std::vector<Imath::half> halves_of(const HostImage& image, std::size_t channel) {
    std::vector<Imath::half> plane(image.pixel_count());
    const std::span samples = image.samples<float>();
    for (std::size_t pixel = 0; pixel < plane.size(); ++pixel) {
        plane[pixel] = samples[pixel * image.format.channels() + channel];
    }
    return plane;
}

std::string write_exr(const Imf::Header& header, const Imf::FrameBuffer& frame) {
    constexpr int no_threads = 0;
    ExrOutput output;
    if (header.hasTileDescription()) {
        Imf::TiledOutputFile file{output, header, no_threads};
        file.setFrameBuffer(frame);
        file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
    } else {
        Imf::OutputFile file{output, header, no_threads};
        file.setFrameBuffer(frame);
        file.writePixels(header.dataWindow().size().y + 1);
    }
    return std::move(output.contents);
}

}  // namespace

std::string encode_exr(const HostImage& image, const Storage& storage) {
    return or_exr_error("the encoder refused the image", [&] {
        const auto* details = std::any_cast<ExrDetails>(&storage.details);
        const ExrDetails old = details != nullptr ? *details : ExrDetails{};
        Imf::Header header = exr_header_for(image, old.header);
        const Imf::PixelType type = image.format.type == SampleType::float16 ? Imf::HALF : Imf::FLOAT;
        const std::vector<std::string> names = exr_channel_names(image.format, old.layer);

        // A file may keep some channels in halves and others in floats.
        const bool had_floats = std::ranges::any_of(names, [&](const std::string& name) {
            const Imf::Channel* before = old.header.channels().findChannel(name);
            return before != nullptr && before->type == Imf::FLOAT;
        });
        Imf::FrameBuffer frame;
        std::list<std::vector<Imath::half>> narrowed;
        for (std::size_t index = 0; index < names.size(); ++index) {
            const std::string& name = names[index];
            if (name.empty()) {
                continue;
            }
            const Imf::Channel* before = old.header.channels().findChannel(name);
            const bool narrows =
                had_floats && before != nullptr && before->type == Imf::HALF && type == Imf::FLOAT;
            header.channels().insert(
                name, Imf::Channel{narrows ? Imf::HALF : type, 1, 1, before != nullptr && before->pLinear});
            if (narrows) {
                const Imath::half* plane = narrowed.emplace_back(halves_of(image, index)).data();
                frame.insert(name, Imf::Slice::Make(Imf::HALF, plane, header.dataWindow()));
            } else {
                const char* first = &image.samples<char>()[index * image.format.sample_bytes()];
                frame.insert(name,
                             Imf::Slice::Make(type, first, header.dataWindow(), image.format.pixel_bytes()));
            }
        }
        return write_exr(header, frame);
    });
}

}  // namespace clkit::detail

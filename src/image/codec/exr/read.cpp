// Reading OpenEXR: one layer, as it appears in the display window.
#include "core/support/arithmetic.hpp"
#include "image/codec/exr/exr.hpp"
#include "image/codec/optional_formats.hpp"
#include "image/codec/reader.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfRgbaYca.h>
#include <ImfStandardAttributes.h>
#include <ImfVersion.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <type_traits>

namespace clkit::detail {
namespace {

constexpr std::string_view exr_damage = "the file is cut short or damaged";

/// The library's threads belong to the whole process.
constexpr int no_exr_threads = 0;

class ExrInput final : public Imf::IStream {
public:
    explicit ExrInput(std::string_view contents) : Imf::IStream{""}, contents_{contents} {}

    bool read(char* bytes, int count) override {
        if (count < 0 || position_ > contents_.size() || contents_.size() - position_ < std::size_t(count)) {
            throw Iex::InputExc{"Unexpected end of file."};
        }
        position_ += contents_.copy(bytes, count, position_);
        furthest_ = std::max(furthest_, position_);
        return position_ < contents_.size();
    }

    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }

    /// What follows all that was read.
    [[nodiscard]] std::string_view rest() const { return contents_.substr(furthest_); }

private:
    std::string_view contents_;
    std::uint64_t position_ = 0;
    std::uint64_t furthest_ = 0;
};

/// The library allocates what an attribute claims to hold, so this first checks the claim against the file.
Imf::Header take_exr_header(Reader& reader, int version) {
    Imf::Header header;
    const std::string_view start = reader.rest();
    while (!reader.take_until('\0').empty()) {
        const std::string type{reader.take_until('\0')};
        const std::string_view value = reader.take(reader.little_endian(4));
        if (Imf::Attribute::knownType(type.c_str())) {
            ExrInput input{value};
            std::unique_ptr<Imf::Attribute>(Imf::Attribute::newAttribute(type.c_str()))
                ->readValueFrom(input, static_cast<int>(value.size()), version);
            if (input.tellg() != value.size()) {
                throw Error{"its header is damaged: an attribute has the wrong size"};
            }
        }
    }
    ExrInput input{start};
    header.readFrom(input, version);
    return header;
}

std::vector<Imf::Header> read_exr_headers(std::string_view file) {
    Reader reader{file, sizeof(Imf::MAGIC)};
    const auto version = static_cast<int>(reader.little_endian(4));
    std::vector<Imf::Header> parts;
    do {
        const Imf::Header& part = parts.emplace_back(take_exr_header(reader, version));
        if (Imf::isMultiPart(version) && !(part.hasName() && part.hasType())) {
            throw Error{"its header is damaged: a part has no name or no type"};
        }
    } while (Imf::isMultiPart(version) && Reader{reader.rest()}.byte() != 0);
    return parts;
}

ImageSize size_of(const Imath::Box2i& window) {
    const auto side = [](std::int64_t min, std::int64_t max) {
        return static_cast<std::size_t>(std::max<std::int64_t>(max - min + 1, 0));
    };
    return {side(window.min.x, window.max.x), side(window.min.y, window.max.y)};
}

/// The library makes tables for the rows or tiles of every part, before it reads any of them.
void require_room_for_chunks(const std::vector<Imf::Header>& parts, std::size_t file_bytes) {
    constexpr std::size_t most_rows_in_chunk = 256;
    constexpr std::size_t least_chunk_bytes = 16;
    std::size_t room = file_bytes / least_chunk_bytes;
    for (const Imf::Header& part : parts) {
        const ImageSize size = size_of(part.dataWindow());
        ImageSize chunk{size.width, most_rows_in_chunk};
        if (part.hasTileDescription()) {
            chunk = {part.tileDescription().xSize, part.tileDescription().ySize};
            require_modest_tiles(size, chunk, sizeof(float) * 2);
        }
        const std::size_t across = divide_rounding_up(size.width, std::max<std::size_t>(chunk.width, 1));
        const std::size_t down = divide_rounding_up(size.height, chunk.height);
        if (down != 0 && across > room / down) {
            throw_cut_short();
        }
        room -= across * down;
    }
}

/// The library takes the address that a row's sample at x = 0 would have.
template <class Sample>
Sample* origin_of(std::vector<Sample>& row, std::ptrdiff_t first) {
    const auto address = reinterpret_cast<std::uintptr_t>(row.data()) - first * sizeof(Sample);
    return reinterpret_cast<Sample*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Sets one channel of the pixels of row `y` that are in both windows. `sample_at` counts from the data's
/// left.
template <class Sample, class SampleAt>
void place_exr_row(const Imf::Header& part, int y, std::size_t channel, const HostImage& image,
                   const SampleAt& sample_at) {
    const Imath::Box2i& data = part.dataWindow();
    const Imath::Box2i& display = part.displayWindow();
    if (y < display.min.y || y > display.max.y) {
        return;
    }
    const std::size_t channels = image.format.channels();
    Sample* row = &image.samples<Sample>()[(y - display.min.y) * image.size.width * channels + channel];
    const int left = data.min.x;
    const int shown_left = display.min.x;
    for (int x = std::max(left, shown_left), last = std::min(data.max.x, display.max.x); x <= last; ++x) {
        row[(x - shown_left) * channels] = sample_at(x - left);
    }
}

/// The channel for each of the image's, which is empty if the file has none.
std::vector<std::string> sources_for(const ExrLayer& layer, const HostImage& image) {
    std::vector<std::string> sources = layer.colors;
    if (image.format.has_alpha()) {
        sources.push_back(layer.alpha);
    }
    return sources;
}

/// Subsampled channels repeat their samples.
template <class Sample>
void read_exr_channels(Imf::InputPart part, const ExrLayer& layer, const HostImage& image) {
    const Imf::Header& header = part.header();
    const Imath::Box2i& data = header.dataWindow();
    const std::vector<std::string> sources = sources_for(layer, image);
    std::vector<std::vector<Sample>> rows;
    std::vector<int> sampling(sources.size(), 1);
    Imf::FrameBuffer frame;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        rows.emplace_back(size_of(data).width, Sample{index == layer.colors.size() ? 1.0F : 0.0F});
        if (const Imf::Channel* channel = header.channels().findChannel(sources[index])) {
            sampling[index] = channel->xSampling;
            frame.insert(
                sources[index],
                Imf::Slice{std::is_same_v<Sample, float> ? Imf::FLOAT : Imf::HALF,
                           reinterpret_cast<char*>(origin_of(rows.back(), data.min.x / sampling[index])),
                           sizeof(Sample), 0, channel->xSampling, channel->ySampling});
        }
    }
    part.setFrameBuffer(frame);
    for (int y = data.min.y; y <= data.max.y; ++y) {
        part.readPixels(y);
        for (std::size_t index = 0; index < sources.size(); ++index) {
            const Sample* row = rows[index].data();
            const int step = sampling[index];
            place_exr_row<Sample>(header, y, index, image,
                                  [=](int x) { return row[step == 1 ? x : x / step]; });
        }
    }
}

/// Whether the library can filter the chroma back to full resolution, which it does only in the usual case.
bool has_usual_chroma(const Imf::Header& part, const ExrLayer& layer) {
    const auto is_halved = [&](const char* name) {
        const Imf::Channel* channel = part.channels().findChannel(layer.prefix + name);
        return channel != nullptr && channel->xSampling == 2 && channel->ySampling == 2;
    };
    return layer.part == 0 && is_halved("RY") && is_halved("BY");
}

void read_filtered_chroma(std::string_view file, const ExrLayer& layer, const HostImage& image) {
    ExrInput input{file};
    Imf::RgbaInputFile source{input, layer.prefix.empty() ? "" : layer.name, no_exr_threads};
    const Imath::Box2i& data = source.dataWindow();
    std::vector<Imf::Rgba> row(size_of(data).width, Imf::Rgba{0.0F, 0.0F, 0.0F});
    source.setFrameBuffer(origin_of(row, data.min.x), 1, 0);
    constexpr std::array members{&Imf::Rgba::r, &Imf::Rgba::g, &Imf::Rgba::b, &Imf::Rgba::a};
    for (int y = data.min.y; y <= data.max.y; ++y) {
        source.readPixels(y);
        for (std::size_t index = 0; index < image.format.channels(); ++index) {
            place_exr_row<Imath::half>(source.header(), y, index, image,
                                       [&](int x) { return row[x].*members[index]; });
        }
    }
}

void convert_from_chroma(const Imf::Header& part, const HostImage& image) {
    const Imath::V3f weights = Imf::RgbaYca::computeYw(
        Imf::hasChromaticities(part) ? Imf::chromaticities(part) : Imf::Chromaticities{});
    const std::span samples = image.samples<Imath::half>();
    for (std::size_t at = 0; at < samples.size(); at += image.format.channels()) {
        Imf::Rgba pixel{samples[at], samples[at + 1], samples[at + 2]};
        Imf::RgbaYca::YCAtoRGBA(weights, 1, &pixel, &pixel);
        std::ranges::copy(std::array{pixel.r, pixel.g, pixel.b}, &samples[at]);
    }
}

/// The channels of the file that the layer has.
std::vector<Imf::Channel> channels_of(const Imf::Header& part, const ExrLayer& layer) {
    std::vector<Imf::Channel> channels;
    std::vector<std::string> names = layer.colors;
    names.push_back(layer.alpha);
    for (const std::string& name : names) {
        if (const Imf::Channel* channel = part.channels().findChannel(name)) {
            channels.push_back(*channel);
        }
    }
    return channels;
}

SampleFormat exr_sample_format(const Imf::Header& part, const ExrLayer& layer) {
    const bool has_halves = layer.kind == ExrLayer::Kind::luminance_chroma ||
                            std::ranges::all_of(channels_of(part, layer), [](const Imf::Channel& channel) {
                                return channel.type == Imf::HALF;
                            });
    const bool fills_display = part.dataWindow().intersects(part.displayWindow().min) &&
                               part.dataWindow().intersects(part.displayWindow().max);
    return {.type = has_halves ? SampleType::float16 : SampleType::float32,
            .order = channel_order(layer.colors.size() == 1, !layer.alpha.empty() || !fills_display),
            .alpha = AlphaMode::premultiplied};
}

std::vector<std::string> unwritable_in_exr(const std::vector<Imf::Header>& parts, const ExrLayer& layer) {
    const Imf::Header& part = parts[layer.part];
    const std::vector<Imf::Channel> used = channels_of(part, layer);
    std::size_t channels = 0;
    for (auto channel = part.channels().begin(); channel != part.channels().end(); ++channel) {
        ++channels;
    }
    std::vector<std::string> found;
    const auto note = [&](bool holds, const std::string& what) {
        if (holds) {
            found.push_back(what);
        }
    };
    note(parts.size() > 1, fmt::format("{} parts", parts.size()));
    note(channels > used.size(), "other channels or layers");
    note(part.dataWindow() != part.displayWindow(), "a data window that is not its display window");
    note(part.hasTileDescription() && part.tileDescription().mode != Imf::ONE_LEVEL, "levels of detail");
    note(std::ranges::count(used, Imf::UINT, &Imf::Channel::type) > 0, "integer channels");
    const auto is_subsampled = [](const Imf::Channel& one) { return one.xSampling > 1 || one.ySampling > 1; };
    note(layer.kind == ExrLayer::Kind::luminance_chroma || std::ranges::any_of(used, is_subsampled),
         "chroma or subsampled channels");
    return found;
}

Metadata exr_metadata(const std::vector<Imf::Header>& parts, const ExrLayer& layer) {
    const Imf::Header& part = parts[layer.part];
    Metadata metadata{.unwritable = unwritable_in_exr(parts, layer)};
    if (Imf::hasChromaticities(part) && layer.kind != ExrLayer::Kind::data) {
        const auto point = [](const Imath::V2f& xy) { return Chromaticity{xy.x, xy.y}; };
        const Imf::Chromaticities& points = Imf::chromaticities(part);
        metadata.color.primaries = {point(points.red), point(points.green), point(points.blue),
                                    point(points.white)};
    }
    if (Imf::hasXDensity(part)) {
        metadata.density =
            density_from(Imf::xDensity(part), Imf::xDensity(part) * part.pixelAspectRatio(), 1);
    }
    metadata.storage.compression = part.compression();
    metadata.storage.details = ExrDetails{part, layer};
    return metadata;
}

}  // namespace

ImageSize exr_size(std::string_view file) {
    return or_exr_error(exr_damage, [&] { return size_of(read_exr_headers(file).front().displayWindow()); });
}

HostImage decode_exr(std::string_view file, const DecodeRequest& request) {
    return or_exr_error(exr_damage, [&] {
        const std::vector<Imf::Header> parts = read_exr_headers(file);
        const ExrLayer layer = choose_exr_layer(parts, request.exr_layer);
        const Imf::Header& part = parts[layer.part];
        require_within(request.limits, size_of(part.displayWindow()));
        require_within({request.limits.max_pixels, UINT64_MAX}, size_of(part.dataWindow()), "data window");
        require_room_for_chunks(parts, file.size());

        ExrInput input{file};
        Imf::MultiPartInputFile source{input, no_exr_threads};
        HostImage image = HostImage::allocate(size_of(part.displayWindow()), exr_sample_format(part, layer));
        const bool has_chroma = layer.kind == ExrLayer::Kind::luminance_chroma;
        if (has_chroma && has_usual_chroma(part, layer)) {
            read_filtered_chroma(file, layer, image);
        } else if (image.format.type == SampleType::float32) {
            read_exr_channels<float>({source, layer.part}, layer, image);
        } else {
            read_exr_channels<Imath::half>({source, layer.part}, layer, image);
            if (has_chroma) {
                convert_from_chroma(part, image);
            }
        }
        image.metadata = exr_metadata(parts, layer);
        // Otherwise the rest may be the parts or levels that have been named already.
        if (image.metadata.unwritable.empty()) {
            note_appended_data(image.metadata, input.rest());
        }
        image.metadata.storage.bits = 8 * static_cast<int>(image.format.sample_bytes());
        return image;
    });
}

}  // namespace clkit::detail

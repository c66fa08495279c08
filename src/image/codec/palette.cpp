#include "image/codec/palette.hpp"

#include <bit>
#include <unordered_map>

namespace clkit::detail {
namespace {

std::optional<IndexedImage> index_into(const HostImage& image, std::vector<Rgba8> palette, std::size_t room) {
    std::unordered_map<std::uint32_t, std::uint8_t> known;
    for (std::size_t index = 0; index < palette.size(); ++index) {
        // The device keeps no colour under alpha 0, unless the image is raw.
        if (palette[index][3] == 0) {
            known.try_emplace(0, static_cast<std::uint8_t>(index));
        }
        known.try_emplace(std::bit_cast<std::uint32_t>(palette[index]), static_cast<std::uint8_t>(index));
    }
    std::vector<std::uint8_t> indices;
    indices.reserve(image.pixel_count());
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        const Rgba8 color = rgba8_at(image, pixel);
        const auto [entry, is_new] =
            known.try_emplace(std::bit_cast<std::uint32_t>(color), static_cast<std::uint8_t>(palette.size()));
        if (is_new) {
            if (palette.size() >= room) {
                return {};
            }
            palette.push_back(color);
        }
        indices.push_back(entry->second);
    }
    return IndexedImage{std::move(palette), std::move(indices)};
}

}  // namespace

std::optional<IndexedImage> index_colors(const HostImage& image, const std::vector<Rgba8>& preferred,
                                         int bits) {
    if (image.format.type != SampleType::uint8) {
        return {};
    }
    std::optional indexed = index_into(image, preferred, preferred.size());
    return indexed ? std::move(indexed) : index_into(image, {}, std::size_t{1} << bits);
}

}  // namespace clkit::detail

// Photoshop's image resources, which JPEG and TIFF files carry.
#pragma once

#include "image/codec/reader.hpp"

#include <string>

namespace clkit::detail {

inline std::string without_photoshop_thumbnail(std::string_view resources) {
    constexpr std::uint32_t old_thumbnail = 0x0409;
    constexpr std::uint32_t thumbnail = 0x040C;
    std::string kept;
    try {
        while (resources.starts_with("8BIM")) {
            Reader reader{resources, 4};
            const std::uint32_t id = reader.big_endian(2);
            reader.take(reader.byte() | 1U);  // The name and the data are padded to even lengths.
            const std::uint64_t bytes = reader.big_endian(4);
            reader.take(bytes);
            reader.take(reader.rest().empty() ? 0 : bytes % 2);
            if (id != old_thumbnail && id != thumbnail) {
                kept += resources.substr(0, resources.size() - reader.rest().size());
            }
            resources = reader.rest();
        }
    } catch (const Error&) {
        // The resource goes on in the next segment.
    }
    return kept.append(resources);
}

}  // namespace clkit::detail

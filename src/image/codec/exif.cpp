#include "image/codec/exif.hpp"

#include "image/codec/reader.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

constexpr ExifLong srgb_color_space = 1;
constexpr ExifLong adobe_rgb_color_space = 2;  ///< Outside the standard, but some cameras write it.
constexpr ExifLong inch_unit = 2;
constexpr ExifLong centimetre_unit = 3;

class ExifTags {
public:
    explicit ExifTags(std::string_view tiff) : data_{exif_data_new(), exif_data_unref} {
        if (!data_) {
            throw std::bad_alloc{};
        }
        // libexif looks no further than one JPEG segment reaches.
        const std::string segment = std::string{exif_signature}.append(tiff.substr(0, UINT16_MAX));
        exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_load_data(data_.get(), reinterpret_cast<const unsigned char*>(segment.data()),
                            static_cast<unsigned>(segment.size()));
    }

    [[nodiscard]] std::optional<ExifLong> integer(ExifIfd directory, ExifTag tag) const {
        if (const ExifEntry* entry = find(directory, tag, EXIF_FORMAT_SHORT)) {
            return exif_get_short(entry->data, order());
        }
        if (const ExifEntry* entry = find(directory, tag, EXIF_FORMAT_LONG)) {
            return exif_get_long(entry->data, order());
        }
        return {};
    }

    /// 0 if there is none.
    [[nodiscard]] double ratio(ExifIfd directory, ExifTag tag) const {
        const ExifEntry* entry = find(directory, tag, EXIF_FORMAT_RATIONAL);
        const ExifRational value =
            entry != nullptr ? exif_get_rational(entry->data, order()) : ExifRational{};
        return value.denominator != 0 ? static_cast<double>(value.numerator) / value.denominator : 0;
    }

    [[nodiscard]] std::string_view text(ExifIfd directory, ExifTag tag) const {
        const ExifEntry* entry = find(directory, tag, EXIF_FORMAT_ASCII);
        return entry != nullptr ? std::string_view{reinterpret_cast<const char*>(entry->data), entry->size}
                                : "";
    }

private:
    [[nodiscard]] ExifByteOrder order() const { return exif_data_get_byte_order(data_.get()); }

    [[nodiscard]] const ExifEntry* find(ExifIfd directory, ExifTag tag, ExifFormat format) const {
        const ExifEntry* entry = exif_content_get_entry(data_->ifd[directory], tag);
        const bool fits =
            entry != nullptr && entry->format == format && entry->size >= exif_format_get_size(format);
        return fits ? entry : nullptr;
    }

    std::unique_ptr<ExifData, decltype(&exif_data_unref)> data_;
};

/// Changes values where they lie. libexif would write the structure anew, which loses the directories that it
/// does not know and breaks the offsets in most maker notes. What lies outside the data reads as 0.
class ExifPatcher {
public:
    /// An offset into the data, or 0 for what is absent.
    using Position = std::uint64_t;

    explicit ExifPatcher(std::string& tiff) : tiff_{tiff}, big_endian_{tiff.starts_with("MM")} {}

    [[nodiscard]] Position first_directory() const { return get(first_directory_link, 4); }

    [[nodiscard]] Position find(Position directory, ExifTag tag) const {
        const Position end = next_link(directory);
        for (Position entry = directory + count_bytes; entry < end; entry += entry_bytes) {
            if (get(entry, 2) == tag && holds(entry, entry_bytes)) {
                return entry;
            }
        }
        return 0;
    }

    [[nodiscard]] std::uint32_t integer(Position directory, ExifTag tag) const {
        const Position entry = find(directory, tag);
        return entry == 0 ? 0 : get(entry + value_field, format_of(entry) == EXIF_FORMAT_SHORT ? 2 : 4);
    }

    void set_integer(Position directory, ExifTag tag, std::uint64_t value) {
        if (const Position entry = find(directory, tag)) {
            const bool is_short = format_of(entry) == EXIF_FORMAT_SHORT && value <= UINT16_MAX;
            put(entry + format_field, 2, is_short ? EXIF_FORMAT_SHORT : EXIF_FORMAT_LONG);
            put(entry + count_field, 4, 1);
            put(entry + value_field, is_short ? 2 : 4, value);
        }
    }

    /// Of a value that fits in its entry.
    void set_text(Position directory, ExifTag tag, std::string_view text) {
        if (const Position entry = find(directory, tag)) {
            tiff_.replace(entry + value_field, text.size(), text);
        }
    }

    void swap_values(Position directory, ExifTag first, ExifTag second) {
        const Position one = find(directory, first);
        const Position other = find(directory, second);
        for (Position at = format_field; one != 0 && other != 0 && at < entry_bytes; ++at) {
            std::swap(tiff_[one + at], tiff_[other + at]);
        }
    }

    /// The second directory describes it. Its pixels are wiped, as they may show what was cropped away.
    void remove_thumbnail() {
        const Position link = next_link(first_directory());
        const Position directory = get(link, 4);
        put(link, 4, 0);
        // Programs that have removed a thumbnail leave offsets that point at other data.
        const Position jpeg = integer(directory, EXIF_TAG_JPEG_INTERCHANGE_FORMAT);
        if (holds(jpeg, 2) && tiff_.compare(jpeg, 2, "\xFF\xD8") == 0) {
            wipe(jpeg, integer(directory, EXIF_TAG_JPEG_INTERCHANGE_FORMAT_LENGTH));
        }
        const Position starts = find(directory, EXIF_TAG_STRIP_OFFSETS);
        const Position sizes = find(directory, EXIF_TAG_STRIP_BYTE_COUNTS);
        if (starts != 0 && sizes != 0) {
            constexpr std::uint32_t max_strips = 256;
            for (std::uint32_t strip = 0; strip < std::min(get(starts + count_field, 4), max_strips);
                 ++strip) {
                wipe(element(starts, strip), element(sizes, strip));
            }
        }
    }

private:
    static constexpr Position first_directory_link = 4;
    static constexpr Position count_bytes = 2;
    static constexpr Position entry_bytes = 12;
    static constexpr Position format_field = 2;
    static constexpr Position count_field = 4;
    static constexpr Position value_field = 8;

    [[nodiscard]] bool holds(Position at, std::uint64_t bytes) const {
        return at != 0 && at + bytes <= tiff_.size();
    }

    [[nodiscard]] std::uint32_t get(Position at, unsigned bytes) const {
        if (!holds(at, bytes)) {
            return 0;
        }
        Reader reader{tiff_, at};
        return big_endian_ ? reader.big_endian(bytes) : reader.little_endian(bytes);
    }

    void put(Position at, unsigned bytes, std::uint64_t value) {
        for (unsigned i = 0; i < bytes && holds(at, bytes); ++i) {
            tiff_[at + (big_endian_ ? bytes - 1 - i : i)] = static_cast<char>(value >> 8 * i);
        }
    }

    [[nodiscard]] std::uint32_t format_of(Position entry) const { return get(entry + format_field, 2); }

    [[nodiscard]] std::uint32_t element(Position entry, std::uint64_t index) const {
        const unsigned bytes = format_of(entry) == EXIF_FORMAT_SHORT ? 2 : 4;
        const bool is_inline = std::uint64_t{get(entry + count_field, 4)} * bytes <= 4;
        return get((is_inline ? entry + value_field : get(entry + value_field, 4)) + index * bytes, bytes);
    }

    [[nodiscard]] Position next_link(Position directory) const {
        return holds(directory, count_bytes) ? directory + count_bytes + entry_bytes * get(directory, 2) : 0;
    }

    void wipe(Position at, std::uint64_t bytes) {
        if (!holds(at, 1) || bytes == 0) {
            return;
        }
        if (at + bytes >= tiff_.size()) {
            tiff_.resize(at);
        } else {
            tiff_.replace(at, bytes, bytes, '\0');
        }
    }

    std::string& tiff_;
    bool big_endian_;
};

}  // namespace

Orientation exif_orientation(std::string_view tiff) {
    // The thumbnail has a tag of its own, in the next directory.
    const ExifLong value = ExifTags{tiff}.integer(EXIF_IFD_0, EXIF_TAG_ORIENTATION).value_or(0);
    const bool valid = value >= 1 && value <= static_cast<ExifLong>(Orientation::left_bottom);
    return valid ? static_cast<Orientation>(value) : Orientation::top_left;
}

std::optional<PixelDensity> exif_density(std::string_view tiff) {
    const ExifTags tags{tiff};
    const ExifLong unit = tags.integer(EXIF_IFD_0, EXIF_TAG_RESOLUTION_UNIT).value_or(inch_unit);
    const double units_per_inch = unit == inch_unit ? 1 : unit == centimetre_unit ? centimetres_per_inch : 0;
    return density_from(tags.ratio(EXIF_IFD_0, EXIF_TAG_X_RESOLUTION),
                        tags.ratio(EXIF_IFD_0, EXIF_TAG_Y_RESOLUTION), units_per_inch);
}

bool exif_declares_adobe_rgb(std::string_view tiff) {
    const ExifTags tags{tiff};
    const std::optional space = tags.integer(EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE);
    return space == adobe_rgb_color_space ||
           (space != srgb_color_space &&
            tags.text(EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX).starts_with("R03"));
}

std::string corrected_exif(std::string tiff, const HostImage& image) {
    if (tiff.empty()) {
        return tiff;
    }
    const std::optional old_density = exif_density(tiff);
    const bool was_adobe_rgb = exif_declares_adobe_rgb(tiff);
    ExifPatcher patcher{tiff};
    const ExifPatcher::Position main = patcher.first_directory();
    const ExifPatcher::Position photo = patcher.integer(main, EXIF_TAG_EXIF_IFD_POINTER);
    patcher.set_integer(main, EXIF_TAG_ORIENTATION, static_cast<int>(Orientation::top_left));
    patcher.set_integer(main, EXIF_TAG_IMAGE_WIDTH, image.size.width);
    patcher.set_integer(main, EXIF_TAG_IMAGE_LENGTH, image.size.height);
    patcher.set_integer(photo, EXIF_TAG_PIXEL_X_DIMENSION, image.size.width);
    patcher.set_integer(photo, EXIF_TAG_PIXEL_Y_DIMENSION, image.size.height);

    const std::optional<PixelDensity>& density = image.metadata.density;
    if (density && old_density && (density->x - density->y) * (old_density->x - old_density->y) < 0) {
        patcher.swap_values(main, EXIF_TAG_X_RESOLUTION, EXIF_TAG_Y_RESOLUTION);
    }
    // A profile overrides these tags, but sRGB may be saved without one.
    if (was_adobe_rgb && image.metadata.color == ColorDeclaration{}) {
        patcher.set_integer(photo, EXIF_TAG_COLOR_SPACE, srgb_color_space);
        patcher.set_text(patcher.integer(photo, EXIF_TAG_INTEROPERABILITY_IFD_POINTER),
                         EXIF_TAG_INTEROPERABILITY_INDEX, "R98");
    }
    patcher.remove_thumbnail();
    return tiff;
}

}  // namespace clkit::detail

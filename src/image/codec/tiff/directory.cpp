#include "image/codec/tiff/directory.hpp"

#include "image/codec/reader.hpp"

#include <tiff.h>

#include <algorithm>
#include <array>

namespace clkit::detail {
namespace {

/// How a file writes its numbers.
struct TiffNumbers {
    explicit TiffNumbers(std::string_view tiff) : is_big_endian{tiff.starts_with("MM")} {
        Reader header{tiff, 2};
        const bool is_big_tiff = take(header, 2) == TIFF_VERSION_BIG;
        offset_bytes = is_big_tiff ? 8 : 4;
        count_bytes = is_big_tiff ? 8 : 2;
    }

    std::uint64_t take(Reader& reader, unsigned bytes) const {
        const std::string_view digits = reader.take(bytes);
        std::uint64_t value = 0;
        for (unsigned i = 0; i < bytes; ++i) {
            value = value << 8 | static_cast<std::uint8_t>(digits[is_big_endian ? i : bytes - 1 - i]);
        }
        return value;
    }

    [[nodiscard]] std::string text(std::uint64_t value, unsigned bytes) const {
        std::string digits(bytes, '\0');
        for (unsigned i = 0; i < bytes; ++i) {
            digits[is_big_endian ? bytes - 1 - i : i] = static_cast<char>(value >> 8 * i);
        }
        return digits;
    }

    bool is_big_endian;
    unsigned offset_bytes;  ///< Also where the header has the first directory's offset.
    unsigned count_bytes;
};

/// 0 for an unknown type.
std::size_t tiff_type_bytes(std::uint16_t type) {
    constexpr std::array<std::uint8_t, TIFF_IFD8 + 1> by_type{0, 1, 1, 2, 4, 8, 1, 1, 2, 4,
                                                              8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < by_type.size() ? by_type[type] : 0;
}

class TiffDirectoryReader {
public:
    explicit TiffDirectoryReader(std::string_view tiff) : tiff_{tiff}, numbers_{tiff} {}

    FirstTiffDirectory first() {
        Reader header{tiff_, numbers_.offset_bytes};
        TiffDirectory directory = read(numbers_.take(header, numbers_.offset_bytes), 0);
        return {std::move(directory), is_whole_, end_};
    }

private:
    TiffDirectory read(std::uint64_t offset, int depth) {
        TiffDirectory directory;
        try {
            Reader entries{tiff_, offset};
            for (std::uint64_t left = numbers_.take(entries, numbers_.count_bytes); left > 0; --left) {
                add_entry(Reader{entries.take(4 + 2 * std::size_t{numbers_.offset_bytes})}, depth, directory);
            }
            end_ = std::max(end_, tiff_.size() - entries.rest().size());
        } catch (const Error&) {
            is_whole_ = false;
        }
        return directory;
    }

    void add_entry(Reader entry, int depth, TiffDirectory& directory) {
        const auto tag = static_cast<std::uint16_t>(numbers_.take(entry, 2));
        TiffField field{static_cast<std::uint16_t>(numbers_.take(entry, 2)),
                        numbers_.take(entry, numbers_.offset_bytes)};
        const std::size_t unit = tiff_type_bytes(field.type);
        if (unit == 0 || field.count > room_ / unit) {
            is_whole_ = false;
            return;
        }
        const std::size_t bytes = field.count * unit;
        std::string_view source = entry.rest();
        if (bytes > numbers_.offset_bytes) {
            source = tiff_.substr(
                std::min<std::uint64_t>(numbers_.take(entry, numbers_.offset_bytes), tiff_.size()));
        }
        if (source.size() < bytes) {
            is_whole_ = false;
            return;
        }
        room_ -= bytes;
        end_ = std::max(end_, static_cast<std::size_t>(source.data() - tiff_.data()) + bytes);
        const bool is_pointer = depth == 0 ? tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD
                                           : depth == 1 && tag == TIFFTAG_INTEROPERABILITYIFD;
        const auto has_tag = [&](const TiffDirectory& child) { return child.pointer_tag == tag; };
        if (!is_pointer) {
            field.value = source.substr(0, bytes);
            directory.fields.emplace(tag, std::move(field));
        } else if (field.count == 1 && std::ranges::none_of(directory.children, has_tag)) {
            Reader pointer{source};
            directory.children.push_back(
                read(numbers_.take(pointer, static_cast<unsigned>(unit)), depth + 1));
            directory.children.back().pointer_tag = tag;
        }
    }

    std::string_view tiff_;
    TiffNumbers numbers_;
    /// Fields may share their bytes, but not so often that copying them costs more than the file is worth.
    std::size_t room_ = 2 * tiff_.size();
    bool is_whole_ = true;
    std::size_t end_ = 0;
};

/// Returns the offset, which must be even.
std::uint64_t append_aligned(std::string& tiff, std::string_view bytes) {
    tiff.append(tiff.size() % 2, '\0');
    tiff += bytes;
    return tiff.size() - bytes.size();
}

/// The directory comes before what it points to, as some readers of EXIF expect.
std::uint64_t append_directory(std::string& tiff, const TiffNumbers& numbers,
                               const TiffDirectory& directory) {
    const unsigned wide = numbers.offset_bytes;
    const std::size_t entry_bytes = 4 + 2 * std::size_t{wide};
    const std::size_t most_entries = directory.fields.size() + directory.children.size();
    const std::uint64_t start =
        append_aligned(tiff, std::string(numbers.count_bytes + most_entries * entry_bytes + wide, '\0'));

    std::map<std::uint16_t, std::string> entries;
    for (const auto& [tag, field] : directory.fields) {
        std::string value =
            field.value.size() > wide ? numbers.text(append_aligned(tiff, field.value), wide) : field.value;
        value.resize(wide);
        entries[tag] = numbers.text(field.type, 2) + numbers.text(field.count, wide) + value;
    }
    for (const TiffDirectory& child : directory.children) {
        entries[child.pointer_tag] = numbers.text(wide == 4 ? TIFF_LONG : TIFF_IFD8, 2) +
                                     numbers.text(1, wide) +
                                     numbers.text(append_directory(tiff, numbers, child), wide);
    }
    std::string table = numbers.text(entries.size(), numbers.count_bytes);
    for (const auto& [tag, entry] : entries) {
        table += numbers.text(tag, 2) + entry;
    }
    tiff.replace(start, table.size(), table);
    return start;
}

}  // namespace

FirstTiffDirectory read_first_directory(std::string_view tiff) {
    return TiffDirectoryReader{tiff}.first();
}

void append_first_directory(std::string& tiff, const TiffDirectory& directory) {
    const TiffNumbers numbers{tiff};
    const std::uint64_t offset = append_directory(tiff, numbers, directory);
    if (numbers.offset_bytes == 4 && tiff.size() > UINT32_MAX) {
        throw Error{"its metadata takes it beyond the 4 GiB of a TIFF file"};
    }
    tiff.replace(numbers.offset_bytes, numbers.offset_bytes, numbers.text(offset, numbers.offset_bytes));
}

}  // namespace clkit::detail

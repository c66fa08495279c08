// TIFF directories as plain bytes. libtiff converts the values of tags and skips those that it cannot, but
// metadata must pass through unchanged.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

struct TiffField {
    std::uint16_t type = 0;
    std::uint64_t count = 0;
    std::string value;  ///< In the file's byte order.
};

struct TiffDirectory {
    std::map<std::uint16_t, TiffField> fields;
    std::vector<TiffDirectory> children;  ///< Those that EXIF's pointers lead to.
    std::uint16_t pointer_tag = 0;        ///< Of a child, in its parent.
};

struct FirstTiffDirectory {
    TiffDirectory directory;
    bool is_whole = true;  ///< Damaged fields are left out.
    std::size_t end = 0;   ///< Of the last of the bytes that were read.
};

/// Of a file or of EXIF data. @throws Error if the header is cut short.
FirstTiffDirectory read_first_directory(std::string_view tiff);

/// Appends a directory that has the same byte order, and makes it the first and only one.
void append_first_directory(std::string& tiff, const TiffDirectory& directory);

}  // namespace clkit::detail

// An open libtiff handle, whose messages become exceptions.
#pragma once

#include <clkit/core/error.hpp>

#include <tiffio.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace clkit::detail {

class TiffFile {
public:
    /// For reading. The contents must outlive this object.
    static TiffFile in_memory(std::string_view contents) {
        return TiffFile{"rm", contents, nullptr, nullptr};
    }
    static TiffFile on_disk(const std::filesystem::path& file) { return TiffFile{"rm", {}, nullptr, &file}; }
    /// For writing to `contents`, with libtiff's letters for the mode.
    static TiffFile into(std::string& contents, const char* mode) {
        return TiffFile{mode, {}, &contents, nullptr};
    }

    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }

    /// A tag of one value, whose type must be the one that libtiff has for it.
    template <class Value>
    [[nodiscard]] Value field(std::uint32_t tag, Value otherwise) const {
        TIFFGetField(get(), tag, &otherwise);
        return otherwise;
    }

    template <class... Values>
    void set(std::uint32_t tag, Values... values) {
        require(TIFFSetField(get(), tag, values...) != 0);
    }

    /// Throws unless `succeeded` holds and libtiff has reported no failure since the file was opened.
    void require(bool succeeded) const;

private:
    struct Callbacks;

    TiffFile(const char* mode, std::string_view input, std::string* output,
             const std::filesystem::path* file);

    std::string_view input_;
    std::string* output_;
    std::uint64_t position_ = 0;
    std::string failure_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace clkit::detail

#include "image/codec/tiff/file.hpp"

#include "core/support/text.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>

namespace clkit::detail {

/// No exception may leave these.
struct TiffFile::Callbacks {
    static TiffFile& self(void* handle) { return *static_cast<TiffFile*>(handle); }

    static std::string_view contents(thandle_t handle) {
        return self(handle).output_ != nullptr ? *self(handle).output_ : self(handle).input_;
    }

    static tmsize_t read(thandle_t handle, void* bytes, tmsize_t count) {
        std::uint64_t& position = self(handle).position_;
        const std::string_view all = contents(handle);
        const std::size_t copied =
            position < all.size() ? all.copy(static_cast<char*>(bytes), count, position) : 0;
        position += copied;
        return static_cast<tmsize_t>(copied);
    }

    static tmsize_t write(thandle_t handle, void* bytes, tmsize_t count) try {
        TiffFile& file = self(handle);
        if (file.output_ == nullptr) {
            return -1;
        }
        file.output_->resize(std::max<std::size_t>(file.output_->size(), file.position_ + count));
        std::copy_n(static_cast<const char*>(bytes), count, file.output_->data() + file.position_);
        file.position_ += count;
        return count;
    } catch (const std::bad_alloc&) {
        return -1;
    }

    static toff_t seek(thandle_t handle, toff_t offset, int from) {
        std::uint64_t& position = self(handle).position_;
        position = offset + (from == SEEK_SET ? 0 : from == SEEK_CUR ? position : size(handle));
        return position;
    }

    static toff_t size(thandle_t handle) { return contents(handle).size(); }
    static int close(thandle_t /*handle*/) { return 0; }

    /// Returning 1 keeps a message from the handlers of the whole process, which print.
    static int fail(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                    va_list values) try {
        std::array<char, 256> message{};
        std::vsnprintf(message.data(), message.size(), format, values);
        std::string& failure = self(handle).failure_;
        // Opening passes over bad tags, so there the last message is the cause.
        if (failure.empty() || !self(handle).tiff_) {
            failure = trimmed(message.data() + (message[0] == ':' ? 1 : 0));
        }
        return 1;
    } catch (const std::bad_alloc&) {
        return 1;
    }

    /// The fax and JPEG decoders only warn when they lack pixels. JPEG's own text is the argument of a "%s".
    static int warn(TIFF* tiff, void* handle, const char* module, const char* format, va_list values) {
        std::array<char, 256> message{};
        va_list copy;
        va_copy(copy, values);
        std::vsnprintf(message.data(), message.size(), format, copy);
        va_end(copy);
        const std::string_view text = message.data();
        for (const char* sign : {"Premature EO", "premature end", "Premature end", "Improper JPEG strip"}) {
            if (text.find(sign) != std::string_view::npos) {
                return fail(tiff, handle, module, format, values);
            }
        }
        return 1;
    }
};

TiffFile::TiffFile(const char* mode, std::string_view input, std::string* output,
                   const std::filesystem::path* file)
    : input_{input}, output_{output} {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options{TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree};
    if (!options) {
        throw std::bad_alloc{};
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), Callbacks::fail, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), Callbacks::warn, this);
#ifdef _WIN32
    const auto open_by_name = TIFFOpenWExt;
#else
    const auto open_by_name = TIFFOpenExt;
#endif
    tiff_.reset(file != nullptr
                    ? open_by_name(file->c_str(), mode, options.get())
                    : TIFFClientOpenExt("", mode, this, Callbacks::read, Callbacks::write, Callbacks::seek,
                                        Callbacks::close, Callbacks::size, nullptr, nullptr, options.get()));
    if (tiff_) {
        failure_.clear();
    }
    require(tiff_ != nullptr);
}

void TiffFile::require(bool succeeded) const {
    if (!succeeded || !failure_.empty()) {
        throw Error{fmt::format(
            "{} ({})",
            output_ != nullptr ? "the encoder refused the image" : "its TIFF data is cut short or damaged",
            failure_.empty() ? "libtiff gives no reason" : failure_)};
    }
}

}  // namespace clkit::detail

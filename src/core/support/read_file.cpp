#include "core/support/read_file.hpp"

#include <clkit/core/error.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace clkit::detail {

std::string read_file(const std::filesystem::path& file, std::size_t max_bytes) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(file, failure);
    if (failure) {
        throw Error{failure == std::errc::not_supported ? "it is not a regular file" : failure.message()};
    }
    if (size > max_bytes) {
        throw Error{fmt::format("its {} bytes exceed the limit of {}", size, max_bytes)};
    }
    std::string contents(size, '\0');
    std::ifstream stream{file, std::ios::binary};
    if (!stream.read(contents.data(), static_cast<std::streamsize>(size))) {
        throw Error{stream.eof() ? "it shrank while it was read" : std::generic_category().message(errno)};
    }
    return contents;
}

}  // namespace clkit::detail

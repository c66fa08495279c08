// Where OpenCL C comes from: a string, a file on disk, or a file embedded in a program or the library.
#pragma once

#include <clkit/core/embedded_file.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace clkit::detail {

/// For one file, and for a program with all its includes.
constexpr std::size_t max_source_bytes = std::size_t{64} << 20;

/// What build logs call text that the library made.
constexpr const char* generated_source_name = "<generated>";

struct SourceFile {
    enum class Origin { string, disk, embedded, library };

    Origin origin = Origin::string;
    std::string name;  ///< As the build log shows it.
    std::filesystem::path path;
    /// Equal for every way of spelling the same file.
    std::string identity;
    std::string text;
    /// The files that were embedded with this one.
    EmbeddedFiles siblings;

    static SourceFile from_string(std::string_view text);
    /// @throws BuildError if it cannot be read.
    static SourceFile from_disk(const std::filesystem::path& path);
    static std::optional<SourceFile> from_embedded(EmbeddedFiles files, std::string_view name,
                                                   Origin origin = Origin::embedded);
    /// `name` is relative to kernels/, or to include/ for the header that the host shares.
    static std::optional<SourceFile> from_library(std::string_view name);
    /// Text that the library made, which may include its files.
    static SourceFile from_generated(std::string_view text);
};

struct IncludeSearch {
    std::optional<SourceFile> file;
    bool exists = false;
    std::string failure;  ///< Where it was looked for, or why it cannot be read.
};

/// Searches the built-in headers, the includer's folder and then `folders`.
IncludeSearch find_include(std::string_view name, const SourceFile& includer,
                           std::span<const std::filesystem::path> folders);

}  // namespace clkit::detail

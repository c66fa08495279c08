#include "core/source/source_file.hpp"

#include <clkit/core/error.hpp>

#include "clkit_builtin_kernels.hpp"
#include "clkit_shared_headers.hpp"
#include "core/source/source_lines.hpp"
#include "core/support/read_file.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace clkit::detail {

namespace fs = std::filesystem;

SourceFile SourceFile::from_string(std::string_view text) {
    return {Origin::string, "<source>", {}, "<source>", normalized(text)};
}

SourceFile SourceFile::from_disk(const fs::path& path) {
    try {
        const std::string text = read_file(path, max_source_bytes);
        return {Origin::disk, to_text(path), path, to_text(fs::canonical(path)), normalized(text)};
    } catch (const std::runtime_error& cause) {
        throw BuildError{fmt::format("Cannot read '{}': {}", to_text(path), cause.what())};
    }
}

std::optional<SourceFile> SourceFile::from_embedded(EmbeddedFiles files, std::string_view name,
                                                    Origin origin) {
    const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
    if (found == files.end()) {
        return std::nullopt;
    }
    const std::string identity =
        fmt::format("{}{}", origin == Origin::library ? "library:" : "embedded:", name);
    return SourceFile{origin, std::string{name}, to_path(name), identity, normalized(found->text), files};
}

std::optional<SourceFile> SourceFile::from_library(std::string_view name) {
    std::optional<SourceFile> file = from_embedded(clkit_builtin_kernels(), name, Origin::library);
    return file ? std::move(file) : from_embedded(clkit_shared_headers(), name, Origin::library);
}

SourceFile SourceFile::from_generated(std::string_view text) {
    return {Origin::library,       generated_source_name, {},
            generated_source_name, normalized(text),      clkit_builtin_kernels()};
}

IncludeSearch find_include(std::string_view name, const SourceFile& includer,
                           std::span<const fs::path> folders) {
    const fs::path relative = to_path(name);
    // The library's other kernels are private.
    std::optional<SourceFile> embedded =
        name.starts_with("clkit/") ? SourceFile::from_library(name) : std::nullopt;
    for (const fs::path& folder : {includer.path.parent_path(), fs::path{}}) {
        if (!embedded) {
            embedded = SourceFile::from_embedded(
                includer.siblings, to_text((folder / relative).lexically_normal()), includer.origin);
        }
    }
    if (embedded) {
        return {std::move(embedded), true};
    }

    std::vector<fs::path> searched{folders.begin(), folders.end()};
    if (includer.origin == SourceFile::Origin::disk) {
        searched.insert(searched.begin(), includer.path.parent_path());
    }
    if (relative.is_absolute()) {
        searched = {relative.root_path()};
    }
    std::string places = includer.siblings.empty() ? "the built-in headers" : "the embedded files";
    for (const fs::path& folder : searched) {
        std::error_code ignored;
        if (fs::is_regular_file(folder / relative, ignored)) {
            try {
                return {SourceFile::from_disk(folder / relative), true};
            } catch (const BuildError& error) {
                return {std::nullopt, true, error.what()};
            }
        }
        places += fmt::format(", '{}'", folder.empty() ? "." : to_text(folder));
    }
    return {std::nullopt, false,
            fmt::format("Cannot find '{}' in {}. Add its folder with BuildOptions::include_folder", name,
                        places)};
}

}  // namespace clkit::detail

#include "core/program/disk_cache.hpp"

#include "core/support/read_file.hpp"
#include "core/support/replace_file.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace clkit::detail {
namespace {

namespace fs = std::filesystem;

/// Only entries and abandoned writes are ever removed, since the folder may hold other files.
constexpr const char* entry_extension = ".clkit-program";

/// A younger unfinished file may be one that another process is still writing.
constexpr std::chrono::hours abandoned_after{1};

struct CachedFile {
    fs::file_time_type last_use;
    std::uintmax_t bytes;
    fs::path path;
};

fs::path entry_path(const ContextOptions& options, const std::string& key) {
    return options.cache_folder / (key + entry_extension);
}

bool is_abandoned(const fs::directory_entry& entry) {
    std::error_code gone;
    return is_unfinished_file(entry.path()) &&
           entry.last_write_time(gone) < fs::file_time_type::clock::now() - abandoned_after && !gone;
}

void trim(const fs::path& folder, std::uint64_t max_bytes) {
    std::vector<CachedFile> files;
    // Another process may remove a file at any time.
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
        if (entry.path().extension() == entry_extension) {
            const CachedFile file{entry.last_write_time(gone), entry.file_size(gone), entry.path()};
            if (!gone) {
                files.push_back(file);
            }
        } else if (is_abandoned(entry)) {
            fs::remove(entry.path(), gone);
        }
    }
    std::ranges::sort(files, std::greater{}, &CachedFile::last_use);
    std::uint64_t total = 0;
    for (const CachedFile& file : files) {
        if ((total += file.bytes) > max_bytes) {
            fs::remove(file.path, gone);
        }
    }
}

}  // namespace

std::optional<std::string> load_cached(const ContextOptions& options, const std::string& key) {
    try {
        const fs::path file = entry_path(options, key);
        std::string contents = read_file(file, options.cache_bytes);
        std::error_code read_only;
        fs::last_write_time(file, fs::file_time_type::clock::now(), read_only);
        return contents;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

void store_cached(const ContextOptions& options, const std::string& key, std::string_view contents) {
    if (contents.size() > options.cache_bytes) {
        return;
    }
    try {
        // Entries are code that will run, so a new folder is closed to other users.
        if (fs::create_directories(options.cache_folder)) {
            fs::permissions(options.cache_folder, fs::perms::owner_all);
        }
        replace_file(entry_path(options, key), contents);
        trim(options.cache_folder, options.cache_bytes);
    } catch (const std::runtime_error&) {
        // The next build compiles again.
    }
}

}  // namespace clkit::detail

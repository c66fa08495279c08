#include "common/overwrite.hpp"

#include <clkit/core/error.hpp>
#include <clkit/image/image_file.hpp>

#include "common/paths.hpp"
#include "common/status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <string>

#ifndef _WIN32
#include <sys/stat.h>
#endif

namespace clkit::tool {
namespace {

namespace fs = std::filesystem;

/// More than systems follow, so only a cycle has as many.
constexpr int max_links = 64;

/// Where a write to `file` lands, even if neither it nor its folder exists yet.
fs::path resolve(const fs::path& file) {
    std::error_code failure;
    fs::path resolved = fs::absolute(file);
    for (int link = 0; link < max_links; ++link) {
        fs::path next = fs::weakly_canonical(resolved, failure);
        if (!failure && fs::is_symlink(fs::symlink_status(next, failure))) {
            next = next.parent_path() / fs::read_symlink(next, failure);
        }
        if (next.empty() || next == resolved) {
            break;
        }
        resolved = next;
    }
    return resolved;
}

/// Equal for all names of one file.
std::string identity_of(const fs::path& file) {
    const fs::path resolved = resolve(file);
#ifndef _WIN32
    if (struct stat status{}; stat(resolved.c_str(), &status) == 0) {
        return fmt::format("{}:{}", status.st_dev, status.st_ino);
    }
#endif
#if defined(_WIN32) || defined(__APPLE__)
    std::string name = to_text(resolved);
    std::ranges::transform(name, name.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return name;
#else
    return to_text(resolved);
#endif
}

}  // namespace

bool Job::replaces_input() const {
    return !input.empty() && !output.empty() && identity_of(input) == identity_of(output);
}

void refuse_overwrites(std::span<const Job> jobs, std::span<const fs::path> also_read, bool in_place) {
    std::multimap<std::string, const fs::path*> readers;
    for (const fs::path& file : also_read) {
        readers.emplace(identity_of(file), &file);
    }
    for (const Job& job : jobs) {
        if (!job.input.empty()) {
            readers.emplace(identity_of(job.input), &job.input);
        }
    }
    std::map<std::string, const Job*> writers;
    for (const Job& job : jobs) {
        if (job.output.empty()) {
            continue;
        }
        const auto [writer, is_first] = writers.emplace(identity_of(job.output), &job);
        if (!is_first) {
            throw UsageError{fmt::format("Both '{}' and '{}' would be written to '{}'",
                                         to_text(writer->second->input), to_text(job.input),
                                         to_text(job.output))};
        }
    }
    for (const auto& [identity, file] : readers) {
        const auto writer = writers.find(identity);
        if (writer == writers.end()) {
            continue;
        }
        const bool is_own = file == &writer->second->input;
        if (!is_own || !in_place) {
            throw UsageError{
                fmt::format("The output '{}' would overwrite the input '{}'. Choose another output{}",
                            to_text(writer->second->output), to_text(*file),
                            is_own ? ", or allow it with --in-place" : "")};
        }
    }
}

void require_known_format(const Job& job) {
    if (job.replaces_input()) {
        return;
    }
    try {
        check_save_format(job.output);
    } catch (const ImageError& error) {
        throw UsageError{error.what()};
    }
}

}  // namespace clkit::tool

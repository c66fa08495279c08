#include "core/support/replace_file.hpp"

#include <clkit/core/error.hpp>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <string>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace clkit::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* unfinished_prefix = ".clkit-";
constexpr const char* unfinished_extension = ".tmp";

#ifdef _WIN32
/// The C library that MinGW uses has no mode "x".
std::FILE* create_new(const fs::path& file) {
    const int descriptor =
        _wopen(file.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return descriptor >= 0 ? _fdopen(descriptor, "wb") : nullptr;
}

bool is_writable(const fs::path& file) {
    constexpr int write_permission = 2;
    return _waccess(file.c_str(), write_permission) == 0;
}

bool reach_disk(std::FILE* stream) {
    return _commit(_fileno(stream)) == 0;
}

void take_over_access(std::FILE* /*stream*/, const fs::path& /*old_file*/) {}
#else
std::FILE* create_new(const fs::path& file) {
    return std::fopen(file.c_str(), "wbx");
}

bool is_writable(const fs::path& file) {
    return access(file.c_str(), W_OK) == 0;
}

bool reach_disk(std::FILE* stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL;
}

/// As far as this user and the file system allow.
void take_over_access(std::FILE* stream, const fs::path& old_file) {
    struct stat old {};
    if (stat(old_file.c_str(), &old) == 0) {
        const int descriptor = fileno(stream);
        [[maybe_unused]] const bool kept_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                                 fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
        fchmod(descriptor, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
}
#endif

void require(bool succeeded) {
    if (!succeeded) {
        throw Error{std::generic_category().message(errno)};
    }
}

/// Where the links end, whether or not a file is there.
fs::path link_target(fs::path file) {
    while (fs::is_symlink(file)) {
        file = file.parent_path() / fs::read_symlink(file);
    }
    return file;
}

struct Close {
    void operator()(std::FILE* stream) const noexcept { std::fclose(stream); }
};

void write_and_rename(const fs::path& target, std::string_view contents) {
    std::random_device random;
    const fs::path temporary = target.parent_path() / (unfinished_prefix + std::to_string(random()) +
                                                       std::to_string(random()) + unfinished_extension);
    std::unique_ptr<std::FILE, Close> stream{create_new(temporary)};
    require(stream != nullptr);
    try {
        take_over_access(stream.get(), target);
        require(std::fwrite(contents.data(), 1, contents.size(), stream.get()) == contents.size());
        require(std::fflush(stream.get()) == 0 && reach_disk(stream.get()));
        require(std::fclose(stream.release()) == 0);
        fs::rename(temporary, target);
    } catch (...) {
        stream.reset();
        std::error_code ignored;
        fs::remove(temporary, ignored);
        throw;
    }
}

}  // namespace

void replace_file(const fs::path& file, std::string_view contents) {
    try {
        // This also throws for a cycle of links.
        if (const fs::file_status status = fs::status(file); fs::exists(status)) {
            if (!fs::is_regular_file(status)) {
                throw Error{"it is not a regular file"};
            }
            require(is_writable(file));
        }
        write_and_rename(link_target(file), contents);
    } catch (const fs::filesystem_error& error) {
        throw Error{error.code().message()};
    }
}

bool is_unfinished_file(const fs::path& file) {
    return file.extension() == unfinished_extension &&
           file.filename().native().starts_with(fs::path{unfinished_prefix}.native());
}

}  // namespace clkit::detail

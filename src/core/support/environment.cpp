#include "core/support/environment.hpp"

#include <cstdlib>
#include <string_view>

namespace clkit::detail {
namespace {

/// Empty unless the variable `name` holds an absolute path.
std::filesystem::path below_variable(const char* name, const char* folder) {
    const std::filesystem::path base = environment_path(name);
    return base.is_absolute() ? base / folder : std::filesystem::path{};
}

/// Where each system keeps one kind of a user's files.
struct UserFolder {
    const char* xdg_variable;
    const char* below_unix_home;
    const char* below_macos_home;
};

constexpr UserFolder for_caches{"XDG_CACHE_HOME", ".cache/clkit", "Library/Caches/clkit"};
constexpr UserFolder for_settings{"XDG_CONFIG_HOME", ".config/clkit", "Library/Application Support/clkit"};

std::filesystem::path user_folder([[maybe_unused]] const UserFolder& kind) {
#if defined(_WIN32)
    return below_variable("LOCALAPPDATA", "clkit");
#elif defined(__APPLE__)
    return below_variable("HOME", kind.below_macos_home);
#else
    const std::filesystem::path chosen = below_variable(kind.xdg_variable, "clkit");
    return chosen.empty() ? below_variable("HOME", kind.below_unix_home) : chosen;
#endif
}

}  // namespace

std::string_view environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path environment_path(const char* name) {
#ifdef _WIN32
    const wchar_t* value = _wgetenv(std::filesystem::path{name}.c_str());
    return value != nullptr ? value : L"";
#else
    return environment_variable(name);
#endif
}

std::filesystem::path user_cache_folder() {
    return user_folder(for_caches);
}

std::filesystem::path user_settings_folder() {
    return user_folder(for_settings);
}

}  // namespace clkit::detail

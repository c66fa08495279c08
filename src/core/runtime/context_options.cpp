#include "core/runtime/context_options.hpp"

#include "core/support/environment.hpp"

namespace clkit::detail {

ContextOptions with_environment(ContextOptions options) {
    const auto is_on = [](const char* variable) {
        const std::string_view value = environment_variable(variable);
        return !value.empty() && value != "0";
    };
    options.portable = options.portable || is_on("CLKIT_PORTABLE");
    options.check = options.check || is_on("CLKIT_CHECK");
    options.timing = options.timing || options.profile || !environment_variable("CLKIT_TRACE").empty();
    if (options.cache_folder.empty()) {
        const std::filesystem::path folder = environment_path("CLKIT_CACHE_DIR");
        options.cache_folder = folder.empty() ? user_cache_folder() : folder;
    }
    if (environment_variable("CLKIT_CACHE") == "0" || options.cache_folder.empty()) {
        options.cache_bytes = 0;
    }
    if (options.tuning_folder.empty()) {
        const std::filesystem::path folder = environment_path("CLKIT_TUNING_DIR");
        options.tuning_folder = folder.empty() ? user_settings_folder() : folder;
    }
    if (environment_variable("CLKIT_TUNING") == "0" || options.tuning_folder.empty()) {
        options.tuning = false;
    }
    return options;
}

}  // namespace clkit::detail

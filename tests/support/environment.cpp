#include "support/environment.hpp"

#include "core/support/environment.hpp"

#include <cstdlib>

namespace test {

void set_variable(const char* name, const std::filesystem::path& value) {
#ifdef _WIN32
    _wputenv_s(std::filesystem::path{name}.c_str(), value.c_str());
#else
    if (value.empty()) {
        unsetenv(name);
    } else {
        setenv(name, value.c_str(), 1);
    }
#endif
}

ScopedVariable::ScopedVariable(const char* name, const std::filesystem::path& value)
    : name_{name}, earlier_{clkit::detail::environment_path(name)} {
    set_variable(name, value);
}

ScopedVariable::~ScopedVariable() {
    set_variable(name_, earlier_);
}

}  // namespace test

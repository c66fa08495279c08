// Changing this process's environment variables.
#pragma once

#include <filesystem>

namespace test {

/// The value is a path, which is the one type of text in each system's own encoding. An empty one removes the
/// variable.
void set_variable(const char* name, const std::filesystem::path& value);

/// Sets a variable for its own lifetime.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::filesystem::path& value);
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable();

private:
    const char* name_;
    std::filesystem::path earlier_;
};

}  // namespace test

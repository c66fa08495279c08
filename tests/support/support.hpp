// What all tests share.
#pragma once

#include <clkit/core/buffer.hpp>
#include <clkit/core/context.hpp>
#include <clkit/core/error.hpp>
#include <clkit/core/program.hpp>

#include <doctest/doctest.h>

#include <filesystem>
#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace test {

/// On the device that CLKIT_DEVICE chooses. It has no disk cache, so its programs keep their source.
const clkit::Context& context();

/// context(), and one on the same device that takes the portable paths.
const std::vector<clkit::Context>& contexts();

// A test that leaves anything out says so through one of these three, and the run ends with a list of them. A
// test that neither checks anything nor says why fails.

/// For what this device or build cannot do, though CI's first driver can. With CLKIT_TEST_NO_SKIPS set, it is
/// a failure.
void skip(const std::string& reason);

/// For what needs a device that CI's first driver is not, such as "an NVIDIA GPU". It is never a failure.
void lacks_hardware(const std::string& needed);

/// Whether CLKIT_TEST_FULL asks for the long sweeps. If not, it records that this test is cut short.
[[nodiscard]] bool runs_sweep();

/// The distinct lines that those have recorded.
const std::vector<std::string>& omissions();

/// How many times they have been called to record one.
std::size_t omission_count();

void check_mentions(std::string_view message, std::initializer_list<std::string_view> parts);

/// Checks that `action` throws an `Exception` whose message has every one of `parts`.
template <class Exception = clkit::ArgumentError, class Action>
void check_refused(const Action& action, std::initializer_list<std::string_view> parts) {
    try {
        action();
    } catch (const Exception& error) {
        return check_mentions(error.what(), parts);
    }
    FAIL_CHECK("nothing was thrown; expected a message with: " << *parts.begin());
}

/// A new folder, with a space in its name, that is removed with this object.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Creates the file and its folders, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

}  // namespace test

#include "support/support.hpp"

#include "core/driver/device_facts.hpp"
#include "core/support/internals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>

namespace test {
namespace {

std::vector<std::string> recorded_omissions;
std::size_t recorded_count = 0;

void record_omission(std::string_view kind, std::string_view reason) {
    const std::string line =
        fmt::format("{} {}: {}", kind, doctest::getContextOptions()->currentTest->m_name, reason);
    if (std::ranges::find(recorded_omissions, line) == recorded_omissions.end()) {
        recorded_omissions.push_back(line);
    }
    ++recorded_count;
}

/// Oclgrind is every type of device at once. As a CPU, it checks the kernels of both paths that it can run.
clkit::Device tested_device() {
    using clkit::detail::Internals;
    clkit::detail::DeviceFacts facts = Internals::facts(clkit::default_device());
    if (facts.platform_name == "Oclgrind") {
        facts.type = clkit::DeviceType::cpu;
    }
    return Internals::make<clkit::Device>(std::make_shared<const clkit::detail::DeviceFacts>(facts));
}

}  // namespace

const clkit::Context& context() {
    static const clkit::Context shared{tested_device(), {.cache_bytes = 0}};
    return shared;
}

const std::vector<clkit::Context>& contexts() {
    static const std::vector<clkit::Context> shared{
        context(), clkit::Context{context().device(), {.portable = true, .cache_bytes = 0}}};
    return shared;
}

void skip(const std::string& reason) {
    if (std::getenv("CLKIT_TEST_NO_SKIPS") != nullptr) {
        FAIL_CHECK("skipped: " << reason);
    }
    record_omission("SKIPPED", reason);
}

void lacks_hardware(const std::string& needed) {
    record_omission("NEEDS HARDWARE", needed);
}

bool runs_sweep() {
    const bool is_full = std::getenv("CLKIT_TEST_FULL") != nullptr;
    if (!is_full) {
        record_omission("SWEEP", "left to scripts/test --full");
    }
    return is_full;
}

const std::vector<std::string>& omissions() {
    return recorded_omissions;
}

std::size_t omission_count() {
    return recorded_count;
}

void check_mentions(std::string_view message, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
        CHECK_MESSAGE(message.find(part) != std::string_view::npos,
                      "'" << part << "' is missing from: " << message);
    }
}

TemporaryFolder::TemporaryFolder() {
    do {
        path_ =
            std::filesystem::temp_directory_path() / ("clkit test " + std::to_string(std::random_device{}()));
    } while (!std::filesystem::create_directory(path_));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(const std::filesystem::path& name,
                                             std::string_view contents) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    REQUIRE((std::ofstream{file, std::ios::binary} << contents).good());
    return file;
}

}  // namespace test

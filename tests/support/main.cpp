// Runs doctest, and reports the device and what was left out on it.
#define DOCTEST_CONFIG_IMPLEMENT
#include "support/environment.hpp"
#include "support/support.hpp"

#include <cstdlib>
#include <iostream>

namespace {

using test::set_variable;

/// Tests, and the programs that they start, read tuning files only from CLKIT_TEST_TUNING_DIR.
void hide_own_tuning() {
    const char* chosen = std::getenv("CLKIT_TEST_TUNING_DIR");
    set_variable("CLKIT_TUNING_DIR", chosen != nullptr ? chosen : CLKIT_NO_TUNING_DIR);
    set_variable("CLKIT_TUNING", "1");
}

/// Khronos's loader cuts OCL_ICD_FILENAMES at its first separator, in the environment itself. The programs
/// that tests start would see only the first driver.
const clkit::Device& open_device() {
    const char* drivers = std::getenv("OCL_ICD_FILENAMES");
    const std::string whole = drivers != nullptr ? drivers : "";
    const clkit::Device& device = test::context().device();
    if (drivers != nullptr) {
        set_variable("OCL_ICD_FILENAMES", whole);
    }
    return device;
}

std::vector<std::string> silent_tests;

/// Finds what would pass without having checked anything or said why: a test, or a filter that matches none.
class SilenceListener : public doctest::IReporter {
public:
    explicit SilenceListener(const doctest::ContextOptions& /*options*/) {}

    void test_case_start(const doctest::TestCaseData& test_case) override {
        name_ = test_case.m_name;
        omissions_before_ = test::omission_count();
    }

    void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
        if (stats.testCaseSuccess && stats.numAssertsCurrentTest == 0 &&
            test::omission_count() == omissions_before_) {
            silent_tests.push_back(name_);
        }
    }

    void test_run_end(const doctest::TestRunStats& stats) override {
        if (stats.numTestCasesPassingFilters == 0) {
            silent_tests.emplace_back("this choice of tests");
        }
    }

    void report_query(const doctest::QueryData&) override {}
    void test_run_start() override {}
    void test_case_reenter(const doctest::TestCaseData&) override {}
    void test_case_exception(const doctest::TestCaseException&) override {}
    void test_case_skipped(const doctest::TestCaseData&) override {}
    void subcase_start(const doctest::SubcaseSignature&) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData&) override {}
    void log_message(const doctest::MessageData&) override {}

private:
    std::string name_;
    std::size_t omissions_before_ = 0;
};

}  // namespace

REGISTER_LISTENER("silence", 1, SilenceListener);

int main(int argc, char** argv) try {
    hide_own_tuning();
    const clkit::Device& device = open_device();
    std::cout << "[clkit] device: " << device.name() << " (" << device.platform_name() << ", "
              << device.driver_version() << ")" << std::endl;
    const int status = doctest::Context{argc, argv}.run() != 0 || !silent_tests.empty() ? 1 : 0;
    // These are static, and a driver that compiles late cannot do so once the process exits.
    for (const clkit::Context& context : test::contexts()) {
        context.finish();
    }
    for (const std::string& omission : test::omissions()) {
        std::cout << "[clkit] " << omission << '\n';
    }
    for (const std::string& name : silent_tests) {
        std::cout << "[clkit] FAILED " << name << ": it checked nothing, and did not say why\n";
    }
    // Oclgrind frees its own state before static objects release their handles, and then corrupts the heap.
    if (device.platform_name() == "Oclgrind") {
        std::cout.flush();
        std::_Exit(status);
    }
    return status;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

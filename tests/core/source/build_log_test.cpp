// A compiler's log as a list of messages.
#include "support/support.hpp"

#include <algorithm>

namespace {

using clkit::Diagnostic;
using clkit::Severity;

std::vector<Diagnostic> diagnostics_in(const std::string& log) {
    return clkit::BuildError{"Cannot build", log}.diagnostics();
}

std::string reprinted(const std::string& log) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics_in(log)) {
        text.append(to_string(diagnostic)).append("\n").append(diagnostic.details);
    }
    return text;
}

TEST_CASE("a message is split into its parts") {
    const std::vector<Diagnostic> found = diagnostics_in(
        "Compilation started\nC:/a b.cl:12:3: warning: odd: 4:5: x\r\n  x = y;\r\n    ^\n\n"
        "b.h:1:2: note: here\nerror: cannot link");
    REQUIRE(found.size() == 3);
    CHECK(found[0].file == "C:/a b.cl");
    CHECK(found[0].line == 12);
    CHECK(found[0].column == 3);
    CHECK(found[0].severity == Severity::warning);
    CHECK(found[0].message == "odd: 4:5: x");
    CHECK(found[0].details == "  x = y;\n    ^\n");
    CHECK(found[1].severity == Severity::note);
    CHECK(found[2].file.empty());
    CHECK(found[2].line == 0);
    CHECK(found[2].severity == Severity::error);
    CHECK(found[2].message == "cannot link");
}

TEST_CASE("every driver's log takes one shape") {
    const std::string usual = "a.cl:1:2: error: bad\n  x = y;\n      ^\n";
    CHECK(reprinted(usual) == usual);
    CHECK(reprinted("error: a b.cl:1:2: bad: 3:4: x") == "a b.cl:1:2: error: bad: 3:4: x\n");
    CHECK(reprinted("warning: C:/a.cl:1:2 <Spelling=b.h:3:4>: odd") == "C:/a.cl:1:2: warning: odd\n");
    CHECK(reprinted("a.cl:1:2: fatal error: gone") == "a.cl:1:2: error: gone\n");
    CHECK(reprinted("warning: a.cl:1:2: odd\nwarning: a.cl:1:2: odd") == "a.cl:1:2: warning: odd\n");
    CHECK(reprinted("error: <unknown>:0:0: cannot link") == "error: cannot link\n");
    CHECK(diagnostics_in("Started at 10:20:30: now\nremark: <unknown>:0:0: done\n1:\n:1:2").empty());
    CHECK(diagnostics_in("").empty());
}

TEST_CASE("the driver's own errors have their file, line and column") {
    try {
        const clkit::Program program{test::context(),
                                     "kernel void k(global int* x) {\n\n    *x = absent;\n}"};
        FAIL("the build succeeded");
    } catch (const clkit::BuildError& error) {
        const std::vector<Diagnostic> found = error.diagnostics();
        const auto first = std::ranges::find(found, Severity::error, &Diagnostic::severity);
        REQUIRE_MESSAGE(first != found.end(), error.what());
        CHECK(first->file == "<source>");
        CHECK(first->line == 3);
        CHECK(first->column == 10);
        test::check_mentions(first->message, {"absent"});
    }
}

TEST_CASE("a program lists each of its warnings once") {
    const clkit::Program program{test::context(), "\n#warning mind the gap\nkernel void k(int x) {}"};
    if (program.build_log().find("mind the gap") == std::string::npos) {
        return test::skip("the driver drops the warnings of a build that succeeds");
    }
    std::vector<Diagnostic> found = program.diagnostics();
    std::erase_if(found, [](const Diagnostic& diagnostic) { return diagnostic.line == 0; });
    REQUIRE(found.size() == 1);
    CHECK(to_string(found[0]).starts_with("<source>:2:2: warning: mind the gap"));
}

}  // namespace

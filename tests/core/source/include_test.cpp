#include "support/support.hpp"

using clkit::BuildError;
using clkit::BuildOptions;
using clkit::Program;
using test::check_refused;
using test::context;
using test::TemporaryFolder;

namespace {

const std::string answer_kernel = "kernel void answer(global int* x) { *x = ANSWER; }\n";

int included_answer(const Program& program) {
    const clkit::Buffer<int> x{context(), 1};
    program.kernel("answer")(clkit::Range{1}, x);
    return x.read()[0];
}

int included_answer(const TemporaryFolder& folder, const std::string& preamble,
                    const BuildOptions& options = {}) {
    return included_answer(
        Program::from_file(context(), folder.write("main.cl", preamble + answer_kernel), options));
}

}  // namespace

TEST_CASE("includes are searched beside the includer, then in the given folders") {
    const TemporaryFolder folder;
    folder.write("a.h", "#define A 100\n");
    folder.write("first/a.h", "#error the includer's own folder comes first\n");
    folder.write("first/deep/b.h", "#include \"../sibling.h\"\n#define B (10 * SIBLING)");
    folder.write("first/sibling.h", "#define SIBLING 2");
    folder.write("second/deep/b.h", "#error the earlier folder comes first\n");
    folder.write("second/c.h", "#define C 3\n");
    const auto options =
        BuildOptions{}.include_folder(folder.path() / "first").include_folder(folder.path() / "second");
    CHECK(
        included_answer(folder,
                        "#include \"a.h\"\n  #  include <deep/b.h> // why\n/* c */ #include \"c.h\"\n#define "
                        "ANSWER A + B + C\n",
                        options) == 123);
    CHECK(included_answer(
              Program{context(), "#include <c.h>\n#define ANSWER C\n" + answer_kernel, options}) == 3);
}

TEST_CASE("includes that the compiler does not reach may be missing") {
    const TemporaryFolder folder;
    CHECK(included_answer(folder, R"(
        // #include "gone.h"
        /*
        #include "gone.h"
        */
        #ifdef __cplusplus
        #include <cstdint>
        #endif
        #define ANSWER sizeof("/*")
    )") == 3);
}

TEST_CASE("guards and pragma once work, also in cycles and under conditions") {
    const TemporaryFolder folder;
    folder.write("once.h", "#pragma once\n#include \"guarded.h\"\nint one(void) { return 1; }\n");
    folder.write(
        "guarded.h",
        "// Two.\n#ifndef GUARD\n#define GUARD\n#include \"once.h\"\nint two(void) { return 2; }\n#endif\n");
    folder.write("repeated.h", "+ 10\n");
    CHECK(included_answer(folder, R"(
        #if 0
        #include "once.h"
        #endif
        #include "once.h"
        #include "./once.h"
        #include "guarded.h"
        constant int repeated = 0
        #include "repeated.h"
        #include "repeated.h"
        ;
        #define ANSWER one() + two() + repeated
    )") == 23);
}

TEST_CASE("a header is not lost inside a file whose guard was defined elsewhere") {
    const TemporaryFolder folder;
    folder.write("defaults.h", "#ifndef SIZE\n#define SIZE 1\n#include \"answer.h\"\n#endif\n");
    folder.write("answer.h", "#pragma once\n#define ANSWER SIZE\n");
    const std::string includes = "#include \"defaults.h\"\n#include \"answer.h\"\n";
    CHECK(included_answer(folder, includes, BuildOptions{}.define("SIZE", 8)) == 8);
    CHECK(included_answer(folder, "#define SIZE 9\n" + includes) == 9);
}

TEST_CASE("a guard does not count before it is defined") {
    const TemporaryFolder folder;
    folder.write("wrapper.h", "#ifndef GUARD\n#include \"inner.h\"\n#define GUARD\n#endif\n");
    folder.write("inner.h", "#ifndef GUARD\n#define GUARD\n#define ANSWER 4\n#endif\n");
    CHECK(included_answer(folder, "#include \"wrapper.h\"\n") == 4);
}

TEST_CASE("a comment ends with its file") {
    const TemporaryFolder folder;
    folder.write("open.h", "#ifdef ANYTHING\n/* never closed\n#endif\n");
    folder.write("spliced.h", "/* closed *\\\n/\n");
    check_refused<BuildError>(
        [&] { included_answer(folder, "#include \"open.h\"\n/* */\n#define ANSWER 1\n"); },
        {"open.h:2:", "unterminated"});
    CHECK(included_answer(
              folder, "#if 0\n#include \"open.h\"\n#endif\n#include \"spliced.h\"\n#define ANSWER 5\n") == 5);
}

TEST_CASE("unguarded headers that multiply are refused at the limit") {
    const TemporaryFolder folder;
    constexpr int levels = 40;
    for (int level = 0; level <= levels; ++level) {
        const std::string next = "#include \"" + std::to_string(level + 1) + ".h\"\n";
        folder.write(std::to_string(level) + ".h", level < levels ? next + next : "\n");
    }
    check_refused<BuildError>([&] { included_answer(folder, "#include \"0.h\"\n"); },
                              {"main.cl", "exceeds the limit"});
}

TEST_CASE("shared guarded headers do not multiply") {
    const TemporaryFolder folder;
    constexpr int levels = 60;
    for (int level = 0; level < levels; ++level) {
        const std::string next = "#include \"" + std::to_string(level + 1) + ".h\"\n";
        folder.write(std::to_string(level) + ".h", std::string{"#pragma once\n"}.append(next).append(next));
    }
    folder.write(std::to_string(levels) + ".h", "#define ANSWER 7\n");
    CHECK(included_answer(folder, "#include \"0.h\"\n") == 7);
}

TEST_CASE("files load however an editor saved them") {
    using namespace std::string_literals;
    const TemporaryFolder folder;
    folder.write("windows.h", "\xEF\xBB\xBF#define A \\\r\n  100\r\n");
    folder.write("latin1.h", "// caf\xE9\r#define B 20");
    std::string utf16 = "\xFF\xFE";
    for (const char character : "#define C 3\r\n"s) {
        utf16 += {character, '\0'};
    }
    folder.write(u8"größe.h", utf16);
    CHECK(included_answer(folder,
                          "\xEF\xBB\xBF#include \"windows.h\"\r\n#include \"latin1.h\"\r\n#include "
                          "\"größe.h\"\r\n#define ANSWER A + B + C\r\n") == 123);
}

TEST_CASE("embedded files include each other") {
    const std::string main =
        "#include \"near.h\"\n#include \"common/far.h\"\n#define ANSWER NEAR + FAR\n" + answer_kernel;
    const std::vector<clkit::EmbeddedFile> files{
        {"app/main.cl", main}, {"app/near.h", "#define NEAR 40"}, {"common/far.h", "#define FAR 2"}};
    CHECK(included_answer(Program::from_embedded(context(), files, "app/main.cl")) == 42);
    check_refused<BuildError>([&] { return Program::from_embedded(context(), files, "main.cl"); },
                              {"'main.cl'", "app/main.cl, app/near.h"});
}

TEST_CASE("errors name the file and the line") {
    const TemporaryFolder folder;
    folder.write("good.h", "\n\n\n\n\n\n\n");
    folder.write("broken.h", "#pragma once\n#include \"good.h\"\nint f(void) { return 1 +; }\n");
    folder.write("a.h", "#include \"b.h\"\n");
    folder.write("b.h", "\n#include \"a.h\"\n");
    const auto check = [&](const std::string& preamble, std::initializer_list<std::string_view> parts) {
        check_refused<BuildError>([&] { included_answer(folder, preamble); }, parts);
    };
    check("#include \"broken.h\"\n", {"broken.h:3:"});
    check("#if 0\n#include \"good.h\"\n#endif\n/*\n*/ int f(void) { return 1 +; }\n", {"main.cl:5:"});
    check("\n#include \"absent.h\"\n", {"main.cl:2:", "Cannot find 'absent.h'", "include_folder"});
    check("#include \"a.h\"\n", {"b.h:2:", "Include cycle", "a.h -> ", "b.h -> "});
    check("#include \"copy.cl\"\n", {"Cannot find 'copy.cl'"});
    check_refused<BuildError>([&] { return Program::from_file(context(), folder.path() / "absent.cl"); },
                              {"absent.cl", "No such file"});
    check_refused<BuildError>([&] { return Program::from_file(context(), folder.path()); },
                              {"clkit test", "directory"});
    CHECK(included_answer(folder, "#define ANSWER __LINE__\n") == 2);
}

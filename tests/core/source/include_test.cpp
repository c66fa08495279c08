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

TEST_CASE("__has_include searches as #include does") {
    const TemporaryFolder folder;
    folder.write("beside.h", "#define BESIDE 1\n");
    folder.write("far/far.h", "#if __has_include(\"near.h\")\n#define FAR 20\n#endif\n");
    folder.write("far/near.h", "");
    const auto options = BuildOptions{}.include_folder(folder.path() / "far");
    CHECK(included_answer(folder, R"(
        #if defined(__has_include) && __has_include("beside.h") && !__has_include("near/beside.h")
        #include "beside.h"
        #endif
        #define far nowhere
        #if __has_include("absent.h") || __has_include(<algorithm/copy/copy.cl>)
        #error found too much
        #elif __has_include ( <far.h> ) && \
              __has_include(<clkit/warp.cl>) && __OPENCL_C_VERSION__ >= 100 && '\'' == 39
        #include <far.h>
        #endif
        enum { line = __LINE__ };
        #define ANSWER line * 100 + FAR + BESIDE
    )",
                          options) == 1221);

    CHECK(included_answer(folder, R"(
        #ifndef __has_include
        #define __has_include(name) 0
        #endif
        #ifdef __has_include
        #define HAS(name) __has_include(name)
        #else
        #define HAS(name) 0
        #endif
        #define HAS_BESIDE HAS("beside.h")
        #ifdef __cplusplus
        #define OPTIONAL "beside.h"
        #else
        #define OPTIONAL "absent.h"
        #endif
        #if HAS_BESIDE && !HAS(OPTIONAL) && defined OPTIONAL && !defined(UNSET)
        #define ANSWER 1
        #endif
    )") == 1);
}

TEST_CASE("macros name included files") {
    const TemporaryFolder folder;
    folder.write("terms/one.h", "+ 1\n");
    folder.write("terms/term_10.h", "+ 10\n");
    folder.write("terms/term_100.h", "#define NEAR \"one.h\"\n+ 99\n#include NEAR\n");
    folder.write("terms/a b.h", "+ 1000\n");
    CHECK(included_answer(folder, R"(
        #define QUOTE(...) #__VA_ARGS__
        #define STRING(x) QUOTE(x)
        #define JOIN(a, b) a ## b
        #define TERM(size) STRING(FOLDER/JOIN(term_, size).h)
        #define ANGLED(name) <terms/name.h>
        #define CALL(macro, x) macro(x)
        #define one one
        constant int sum = 0
        #include FIRST
        #include TERM(10)
        #include CALL(TERM, JOIN(, 100))
        #include ANGLED(a b)
        #include ANGLED(one)
        ;
        #define ANSWER sum
    )",
                          BuildOptions{}.define("FIRST", "\"terms/one.h\"").define("FOLDER", "terms")) ==
          1112);
}

TEST_CASE("the compiler's conditions choose the file that a macro names") {
    const TemporaryFolder folder;
    for (const std::string number : {"1", "2", "3", "4"}) {
        folder.write(number + ".h", "#define ANSWER " + number);
    }
    folder.write("config.h", R"(
        #pragma once
        #define QUOTE(x) #x
        #define HEADER(name) QUOTE(name.h)
        #ifndef CHOICE
        #if __OPENCL_C_VERSION__ < 100
        #define CHOICE absent
        #elif LEVEL > 1
        #define CHOICE 2
        #else
        #define CHOICE 1
        #endif
        #endif
    )");
    const std::string preamble = R"(
        #include "config.h"
        #pragma push_macro("CHOICE")
        #undef CHOICE
        #define CHOICE 4
        #ifndef KEEP
        #pragma pop_macro("CHOICE")
        #endif
        #include HEADER(CHOICE)
    )";
    CHECK(included_answer(folder, preamble) == 1);
    CHECK(included_answer(folder, preamble, BuildOptions{}.flag("-DLEVEL=2")) == 2);
    CHECK(included_answer(folder, preamble, BuildOptions{}.flag("-D CHOICE=3")) == 3);
    CHECK(included_answer(folder, preamble, BuildOptions{}.define("CHOICE", 3).define("KEEP")) == 4);
}

TEST_CASE("flags name folders and files, however they are quoted") {
    const TemporaryFolder folder;
    const std::string far =
        folder.write("it's - far/the answer.h", "#define ANSWER 6 * BY").parent_path().generic_string();
    const std::string near =
        folder.write("near/the answer.h", "#define ANSWER 1").parent_path().generic_string();
    const auto answer = [](const std::string& preamble, const BuildOptions& options) {
        return included_answer(Program{context(), preamble + answer_kernel, options});
    };
    const std::string plain = "#include \"the answer.h\"\n";
    for (const std::string& flag : {"-I" + far, "-I " + far, "-I\"" + far + '"', "-I \"" + far + '"'}) {
        CAPTURE(flag);
        CHECK(answer(plain, BuildOptions{}.flag("-I absent").flag(flag).flag("-DBY=7 -I" + near)) == 42);
    }
    CHECK(answer(plain, BuildOptions{}.flag("-I '" + near + "'")) == 1);
    CHECK(answer(plain, BuildOptions{}.flag("-I" + far).include_folder(near)) == 1);
    for (const char* flag : {R"(-DNAME="the answer.h")", R"(-D NAME=\"the\ answer.h\")",
                             R"(-DNAME='"the answer.h"')", R"(-D "NAME=<the answer.h>")"}) {
        CAPTURE(flag);
        CHECK(answer("#if defined(NAME) && __has_include(NAME)\n#include NAME\n#endif\n",
                     BuildOptions{}.flag(flag).include_folder(near)) == 1);
    }
}

TEST_CASE("macros and __has_include find embedded files") {
    const std::string main = "#if __has_include(\"near.h\")\n#include NAME\n#endif\n" + answer_kernel;
    const std::vector<clkit::EmbeddedFile> files{{"app/main.cl", main}, {"app/near.h", "#define ANSWER 8"}};
    CHECK(included_answer(Program::from_embedded(context(), files, "app/main.cl",
                                                 BuildOptions{}.define("NAME", "<near.h>"))) == 8);
}

TEST_CASE("a macro that names no file is an error at its line, if the compiler gets there") {
    const TemporaryFolder folder;
    const auto check = [&](const std::string& preamble, std::initializer_list<std::string_view> parts) {
        check_refused<BuildError>([&] { included_answer(folder, preamble); }, parts);
    };
    const std::string optional = "#ifdef __cplusplus\n#define NAME <cstdint>\n#endif\n";
    check(optional + "#include NAME\n", {"main.cl:4:", "expands to 'NAME'"});
    check("#define NAME \"absent.h\"\n#include NAME\n", {"main.cl:2:", "Cannot find 'absent.h'"});
    check(optional + "#if __has_include(NAME)\n#endif\n#define ANSWER 1\n", {"main.cl:4:"});
    std::string doubling = "#define M0 x\n";
    for (int level = 0; level < 40; ++level) {
        const std::string previous = " M" + std::to_string(level);
        doubling.append("#define M" + std::to_string(level + 1)).append(previous).append(previous) += '\n';
    }
    check(doubling + "#include M40\n", {"main.cl:42:", "needs a name"});
    CHECK(included_answer(folder,
                          optional + "#ifdef NAME\n#include NAME\n#endif\n#define ANSWER __LINE__\n") == 8);
}

TEST_CASE("a file may iterate by including itself through a macro") {
    const TemporaryFolder folder;
    const auto options = BuildOptions{}.define("AGAIN", "\"twice.h\"");
    folder.write("twice.h", "+ 1\n#ifndef DONE\n#define DONE\n#include AGAIN\n#endif\n");
    CHECK(included_answer(folder, "constant int sum = 0\n#include \"twice.h\"\n;\n#define ANSWER sum\n",
                          options) == 2);
}

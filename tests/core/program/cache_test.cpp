// Program binaries, SPIR-V and the disk cache.
#include "core/driver/quirks.hpp"
#include "core/format/program_archive.hpp"
#include "core/support/read_file.hpp"

#include "support/support.hpp"

using clkit::BuildError;
using clkit::BuildOptions;
using clkit::Context;
using clkit::Program;
using test::check_refused;
using test::TemporaryFolder;
namespace fs = std::filesystem;
using namespace std::string_literals;

namespace {

constexpr std::string_view answer_source =
    "typedef int number; kernel void answer(global int* x, number more) { *x = ANSWER + more; }";

Program answering(const Context& context, int answer) {
    return {context, answer_source, BuildOptions{}.define("ANSWER", answer)};
}

/// The 2.0 is right only if the program knows what `number` is.
int answer_of(const Program& program) {
    const clkit::Buffer<int> x{program.context(), 1};
    program.kernel("answer")(clkit::Range{1}, x, 2.0);
    return x.read()[0] - 2;
}

Context caching_in(const fs::path& folder, std::uint64_t bytes = clkit::ContextOptions{}.cache_bytes) {
    return Context{test::context().device(), {.cache_folder = folder, .cache_bytes = bytes}};
}

std::vector<fs::path> files_in(const fs::path& folder) {
    return {fs::directory_iterator{folder}, {}};
}

std::string contents_of(const fs::path& file) {
    return clkit::detail::read_file(file, fs::file_size(file));
}

Program from_text(const std::string& binary) {
    return Program::from_binary(test::context(), std::as_bytes(std::span{binary}));
}

}  // namespace

TEST_CASE("a binary keeps its signatures, and a damaged or foreign one is refused") {
    const std::vector<std::byte> binary = answering(test::context(), 5).binary();
    const Program loaded = Program::from_binary(test::contexts().back(), binary);
    CHECK(answer_of(loaded) == 5);
    CHECK(answer_of(Program::from_binary(test::context(), loaded.binary())) == 5);

    const std::string text{reinterpret_cast<const char*>(binary.data()), binary.size()};
    clkit::detail::ProgramArchive foreign = clkit::detail::unpack(text);
    foreign.device = "Abacus";
    check_refused<BuildError>([&] { return from_text(text.substr(0, text.size() / 2)); }, {"checksum"});
    check_refused<BuildError>([&] { return from_text(text.substr(0, 10)); }, {"cut short"});
    check_refused<BuildError>([&] { return from_text(std::string{text}.replace(8, 1, "\2")); },
                              {"version is 2"});
    check_refused<BuildError>([&] { return from_text(foreign.binary); }, {"Program::binary()"});
    check_refused<BuildError>([&] { return from_text(pack(foreign)); },
                              {"Abacus", test::context().device().name()});

    // A number of this size would be read from beyond the bytes that hold it.
    clkit::detail::ProgramArchive unsound = clkit::detail::unpack(text);
    unsound.signatures[0].parameters[0].type.size = 64;
    check_refused<BuildError>([&] { return from_text(pack(unsound)); }, {"does not follow the format"});
}

TEST_CASE("the second build comes from the cache") {
    const TemporaryFolder folder;
    CHECK(answer_of(answering(caching_in(folder.path()), 1)) == 1);
    const fs::path entry = files_in(folder.path()).at(0);
    // Only a build that reads the entry can know this log.
    clkit::detail::ProgramArchive archive = clkit::detail::unpack(contents_of(entry));
    archive.log = "from the cache";
    folder.write(entry, pack(archive));

    const Program second = answering(caching_in(folder.path()), 1);
    CHECK(second.build_log() == "from the cache");
    CHECK(answer_of(second) == 1);
    CHECK(answering(caching_in(folder.path(), 0), 1).build_log() != "from the cache");
    CHECK(answer_of(answering(caching_in(folder.path()), 2)) == 2);
    CHECK(answer_of({caching_in(folder.path()), answer_source,
                     BuildOptions{}.define("ANSWER", 1).flag("-w")}) == 1);
    CHECK(files_in(folder.path()).size() == 3);
}

TEST_CASE("storing a program does not make PoCL compile its kernels") {
    if (!clkit::detail::quirks::compiles_kernels_for_binaries(test::context().device())) {
        return test::lacks_hardware("PoCL");
    }
    const TemporaryFolder folder;
    const Program program = answering(caching_in(folder.path()), 3);
    CHECK(clkit::detail::unpack(contents_of(files_in(folder.path()).at(0))).binary.starts_with("BC\xC0\xDE"));
    CHECK(answer_of(Program::from_binary(test::context(), program.binary())) == 3);
}

TEST_CASE("a program that goes into the cache keeps its warnings, its errors and the driver's functions") {
    const TemporaryFolder folder;
    const Context context = caching_in(folder.path());
    const std::string start = "kernel void answer(global int* x, int more) { *x = more + ";
    const std::string warned = "#warning mind the gap\n" + start + "(int)sqrt(8.5f * more); }";
    for (const char* round : {"compiled", "from the cache"}) {
        INFO(std::string_view{round});
        const Program program{context, warned};
        CHECK(answer_of(program) == 4);
        CHECK(program.build_log().find("mind the gap") ==
              Program{test::context(), warned}.build_log().find("mind the gap"));
    }
    check_refused<BuildError>([&] { return Program{context, start + "unheard_of; }"}; }, {"unheard_of"});
    CHECK(files_in(folder.path()).size() == 1);
}

TEST_CASE("two sources never share an entry, however late they differ") {
    const TemporaryFolder folder;
    const Context context = caching_in(folder.path());
    // They have the same length, flags and kernel, and differ in one character near the end.
    const std::string start =
        "/*" + std::string(100'000, ' ') + "*/ kernel void answer(global int* x, int more) { *x = more + ";
    for (const char* round : {"compiled", "from the cache"}) {
        INFO(std::string_view{round});
        CHECK(answer_of({context, start + "1; }"}) == 1);
        CHECK(answer_of({context, start + "2; }"}) == 2);
        CHECK(files_in(folder.path()).size() == 2);
    }
}

TEST_CASE("a halved, altered, emptied or misplaced entry is rebuilt") {
    const TemporaryFolder folder;
    const TemporaryFolder other;
    const Context context = caching_in(folder.path());
    answering(context, 1);
    answering(caching_in(other.path()), 2);
    const fs::path entry = files_in(folder.path()).at(0);
    const std::string whole = contents_of(entry);
    std::string altered = whole;
    altered[altered.size() * 3 / 4] ^= 1;
    for (const std::string& damaged :
         {whole.substr(0, whole.size() / 2), altered, ""s, contents_of(files_in(other.path()).at(0))}) {
        folder.write(entry, damaged);
        CHECK(answer_of(answering(context, 1)) == 1);
        CHECK(clkit::detail::unpack(contents_of(entry)).key == entry.stem().string());
    }
}

TEST_CASE("a folder that cannot be written costs only time") {
    const TemporaryFolder folder;
    CHECK(answer_of(answering(caching_in(folder.write("file", "") / "cache"), 1)) == 1);
}

TEST_CASE("a header is noticed when it is edited with its timestamp unchanged") {
    const TemporaryFolder folder;
    const Context context = caching_in(folder.path() / "cache");
    const fs::path main = folder.write("main.cl", "#include \"answer.h\"\n"s.append(answer_source));
    const fs::path header = folder.write("answer.h", "#define ANSWER 1");
    const fs::file_time_type timestamp = fs::last_write_time(header);
    CHECK(answer_of(Program::from_file(context, main)) == 1);
    fs::last_write_time(folder.write("answer.h", "#define ANSWER 2"), timestamp);
    CHECK(answer_of(Program::from_file(context, main)) == 2);
}

TEST_CASE("a header that a macro and a flag name is noticed when it appears, changes or goes") {
    const TemporaryFolder folder;
    const Context context = caching_in(folder.path() / "cache");
    const std::string source =
        "#if __has_include(NAME)\n#include NAME\n#else\n#define ANSWER 0\n#endif\n"s.append(answer_source);
    const auto options = BuildOptions{}.flag("-DNAME=<answer.h> -I " + folder.path().string());
    const auto answer = [&] { return answer_of({context, source, options}); };
    CHECK(answer() == 0);
    folder.write("answer.h", "#define ANSWER 1");
    CHECK(answer() == 1);
    const fs::path header = folder.write("answer.h", "#define ANSWER 2");
    CHECK(answer() == 2);
    fs::remove(header);
    CHECK(answer() == 0);
    CHECK(files_in(folder.path() / "cache").size() == 3);
}

TEST_CASE("the cache drops its oldest entries, and nothing else") {
    const TemporaryFolder folder;
    answering(caching_in(folder.path()), 1);
    const fs::path oldest = files_in(folder.path()).at(0);
    const Context context = caching_in(folder.path(), fs::file_size(oldest) * 5 / 2);
    fs::last_write_time(oldest, fs::last_write_time(oldest) - std::chrono::hours{1});
    const fs::path stranger = folder.write("notes.txt", std::string(1 << 20, 'x'));
    answering(context, 2);
    CHECK(fs::exists(oldest));
    answering(context, 3);
    CHECK_FALSE(fs::exists(oldest));
    CHECK(fs::exists(stranger));
    CHECK(files_in(folder.path()).size() == 3);
}

TEST_CASE("the cache removes what a killed process left half written") {
    const TemporaryFolder folder;
    const fs::path in_progress = folder.write(".clkit-1.tmp", "half");
    const fs::path abandoned = folder.write(".clkit-2.tmp", "half");
    const fs::path stranger = folder.write("notes.tmp", "whole");
    for (const fs::path& old : {abandoned, stranger}) {
        fs::last_write_time(old, fs::last_write_time(old) - std::chrono::hours{2});
    }
    answering(caching_in(folder.path()), 1);
    CHECK(fs::exists(in_progress));
    CHECK_FALSE(fs::exists(abandoned));
    CHECK(fs::exists(stranger));
}

TEST_CASE("SPIR-V builds where the device takes it") {
    // kernel void set(global uint* x, uint value) { *x = value; }
    // clang-format off
    const std::vector<std::uint32_t> words{
        0x07230203, 0x00010000, 0, 9, 0,  // The header.
        0x00020011, 4, 0x00020011, 6,     // Capabilities: Addresses, Kernel.
        0x0003000E, 2, 2,                 // Memory model: Physical64, OpenCL.
        0x0004000F, 6, 5, 0x00746573,     // Entry point %5, "set".
        0x00020013, 1,                    // %1 = void
        0x00040015, 2, 32, 0,             // %2 = uint
        0x00040020, 3, 5, 2,              // %3 = global uint*
        0x00050021, 4, 1, 3, 2,           // %4 = void(%3, %2)
        0x00050036, 1, 5, 0, 4,           // %5 = function
        0x00030037, 3, 6,                 // %6 = x
        0x00030037, 2, 7,                 // %7 = value
        0x000200F8, 8,                    // %8 = label
        0x0005003E, 6, 7, 2, 4,           // Store, aligned to 4.
        0x000100FD, 0x00010038};          // Return, end.
    // clang-format on
    const auto module = std::as_bytes(std::span{words});
    check_refused<BuildError>([&] { return Program::from_spirv(test::context(), module.subspan(4)); },
                              {"not a SPIR-V module"});
    if (!test::context().device().features().spirv) {
        test::lacks_hardware("a device that takes SPIR-V; only the refusal is checked");
        return check_refused<BuildError>([&] { return Program::from_spirv(test::context(), module); },
                                         {"cl_khr_il_program"});
    }
    const clkit::Buffer<cl_uint> x{test::context(), 1};
    const clkit::Kernel set = Program::from_spirv(test::context(), module).kernel("set");
    // PoCL-Remote does not describe the parameters.
    if (const cl_uint value = 42; test::context().device().is_remote()) {
        set(clkit::Range{1}, x, clkit::RawBytes{&value, sizeof value});
    } else {
        set(clkit::Range{1}, x, value);
    }
    CHECK(x.read()[0] == 42);
}

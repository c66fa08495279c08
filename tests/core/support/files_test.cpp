// What differs between systems: the encoding of names, line ends, and renaming onto a file that exists.
#include "core/support/environment.hpp"
#include "core/support/read_file.hpp"
#include "core/support/replace_file.hpp"
#include "support/environment.hpp"
#include "support/support.hpp"

#include <iterator>

namespace {

/// No legacy code page has all of its letters.
const std::filesystem::path foreign_name{u8"Zo\u00EB \u6F22"};

std::ptrdiff_t entry_count(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator{folder}, {});
}

TEST_CASE("a file is replaced byte for byte, and nothing is left beside it") {
    const test::TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / foreign_name;
    const std::string_view bytes{"\n\r\n\x1A\0\xFF", 6};
    clkit::detail::replace_file(file, "an older and longer text");
    clkit::detail::replace_file(file, bytes);
    CHECK(std::filesystem::file_size(file) == bytes.size());
    CHECK(clkit::detail::read_file(file, bytes.size()) == bytes);
    CHECK(entry_count(folder.path()) == 1);
}

TEST_CASE("a folder is neither read nor replaced as a file") {
    const test::TemporaryFolder folder;
    test::check_refused<clkit::Error>([&] { clkit::detail::replace_file(folder.path(), "text"); },
                                      {"not a regular file"});
    CHECK_THROWS_AS(clkit::detail::read_file(folder.path(), 100), clkit::Error);
}

TEST_CASE("the environment may name a cache folder in any script") {
    const test::TemporaryFolder folder;
    const std::filesystem::path cache = folder.path() / foreign_name;
    const test::ScopedVariable cache_folder{"CLKIT_CACHE_DIR", cache};
    const test::ScopedVariable cache_is_on{"CLKIT_CACHE", "1"};
    const clkit::Context context{test::context().device()};
    CHECK(context.options().cache_folder == cache);
    const clkit::Program program{context, "kernel void clear(global int* x) { *x = 0; }"};
    CHECK(entry_count(cache) == 1);
}

TEST_CASE("a user's folders follow the system's custom, whatever the user is called") {
    const test::TemporaryFolder folder;
    const std::filesystem::path home = folder.path() / foreign_name;
#if defined(_WIN32)
    const test::ScopedVariable application_data{"LOCALAPPDATA", home};
    CHECK(clkit::detail::user_cache_folder() == home / "clkit");
    CHECK(clkit::detail::user_settings_folder() == home / "clkit");
#elif defined(__APPLE__)
    const test::ScopedVariable home_folder{"HOME", home};
    CHECK(clkit::detail::user_cache_folder() == home / "Library/Caches/clkit");
    CHECK(clkit::detail::user_settings_folder() == home / "Library/Application Support/clkit");
#else
    const test::ScopedVariable home_folder{"HOME", home};
    const test::ScopedVariable caches{"XDG_CACHE_HOME", home / "caches"};
    const test::ScopedVariable settings{"XDG_CONFIG_HOME", "not/absolute"};
    CHECK(clkit::detail::user_cache_folder() == home / "caches/clkit");
    CHECK(clkit::detail::user_settings_folder() == home / ".config/clkit");
#endif
}

TEST_CASE("a kernel's file and its includes may be named in any script") {
    const test::TemporaryFolder folder;
    folder.write(foreign_name / u8"\u6F22.h", "#define VALUE 7\r\n");
    const std::filesystem::path file =
        folder.write(foreign_name / "main.cl",
                     "#include \"\xE6\xBC\xA2.h\"\r\nkernel void set(global int* x) { *x = VALUE; }");
    const clkit::Buffer<int> x{test::context(), 1};
    clkit::Program::from_file(test::context(), file).kernel("set")(clkit::Range{1}, x);
    CHECK(x.read() == std::vector{7});
}

}  // namespace

// The tuning file, and `clkit tune`.
#include "core/builtin/tuning.hpp"
#include "core/runtime/tuning_state.hpp"
#include "tool/process.hpp"
#include "tune/measure.hpp"

#include <cstdlib>
#include <map>

namespace {

std::size_t fill_run_of(const clkit::Context& context) {
    return tuned_to_fit(context, clkit::detail::defaults(context).copy.fill).items;
}

using clkit::detail::Numbers;
using clkit::detail::parse_numbers;
using clkit::detail::parse_tuning;
using clkit::detail::TuningFile;
using clkit::tool::Verdict;
using test::check_mentions;

/// The tool, and the contexts that a test opens, keep their tuning in the workspace.
struct TunedDevice : test::Workspace {
    TunedDevice() { setenv("CLKIT_TUNING_DIR", path().c_str(), 1); }
    TunedDevice(const TunedDevice&) = delete;
    TunedDevice& operator=(const TunedDevice&) = delete;
    ~TunedDevice() { setenv("CLKIT_TUNING_DIR", usual_folder.c_str(), 1); }

    [[nodiscard]] static TuningFile file() { return clkit::detail::read_tuning_file(clkit::Context{}); }
    [[nodiscard]] static std::size_t fill_run() { return fill_run_of(clkit::Context{}); }

    [[nodiscard]] static std::string header() {
        return clkit::detail::format_tuning({1, file().text.device, file().text.path});
    }
    void store(const std::string& text) const { write(file().location.filename(), text); }

    const std::filesystem::path usual_folder = test::context().options().tuning_folder;
};

/// The default is {1}. Each candidate takes its times in turn.
Verdict contest(const std::map<std::size_t, std::vector<double>>& times, std::size_t wrong = 0,
                std::size_t refused = 0) {
    clkit::detail::Setting setting{"setting", {1}, {}};
    for (const auto& entry : times) {
        if (entry.first != 1) {
            setting.alternatives.push_back({entry.first});
        }
    }
    const auto is_right = [=](const Numbers& value) {
        return value[0] == refused ? throw clkit::Error{"out of resources"} : value[0] != wrong;
    };
    std::map<std::size_t, std::size_t> turns;
    const auto seconds = [&](const Numbers& value) {
        const std::vector<double>& own = times.at(value[0]);
        return own[turns[value[0]]++ % own.size()];
    };
    return clkit::tool::hold_contest(setting, {is_right, seconds});
}

}  // namespace

TEST_CASE("version 1 of the tuning format") {
    const std::string text =
        "clkit-tuning 1\ndevice = A = B\npath = cpu\n\nblur.tile = 256 4 128\nlater = x y\n";
    const clkit::detail::TuningText tuning{1, "A = B", "cpu", {{"blur.tile", "256 4 128"}, {"later", "x y"}}};
    CHECK(parse_tuning(text) == tuning);
    CHECK(clkit::detail::format_tuning(tuning) == text);
    CHECK(parse_tuning("\xEF\xBB\xBF"
                       "clkit-tuning 1\r\n# note\r\nlater=x y\r\n path\t= cpu\r\nblur.tile = 256 4 128\r\n"
                       "device = A = B") == tuning);

    CHECK(parse_numbers("256  4\t128") == Numbers{256, 4, 128, 0});
    for (const char* value : {"", "x", "-1", "1.5", "1 2 3 4 5", "1 x", "99999999999999999999"}) {
        CHECK_MESSAGE(!parse_numbers(value), value);
    }
}

TEST_CASE_FIXTURE(TunedDevice, "a context takes a stored value only if it is a candidate") {
    const std::size_t standard = fill_run();
    store(header() + "fill = 16 1024\nunknown = 1\n");
    CHECK(fill_run() == 1024);
    CHECK(fill_run_of(clkit::Context{}.with_new_queue()) == 1024);
    CHECK(fill_run_of(clkit::Context{{.tuning = false}}) == standard);
    for (const char* value : {"16 1023", "0 0", "16 1024 1", "fast"}) {
        store(header() + "fill = " + value);
        CHECK_MESSAGE(fill_run() == standard, value);
    }
}

TEST_CASE_FIXTURE(TunedDevice, "a damaged, foreign or newer file leaves the defaults") {
    using enum TuningFile::State;
    const std::size_t standard = fill_run();
    const std::string value = "fill = 16 1024\n";
    const std::string good = header() + value;
    const auto check_ignored = [&](const std::string& text, TuningFile::State state, std::string_view cause) {
        store(text);
        CHECK(file().state == state);
        check_mentions(file().fault, {cause});
        CHECK(fill_run() == standard);
    };
    check_ignored("", damaged, "does not start with");
    check_ignored(good + "copy", damaged, "line 6 has no '='");
    check_ignored(good + value, damaged, "repeats 'fill'");
    check_ignored(good + "Copy = 1", damaged, "name");
    check_ignored(good + "copy = \x01", damaged, "control character");
    check_ignored("clkit-tuning 1\npath = cpu\n" + value, damaged, "no 'device'");
    check_ignored(good + std::string(clkit::detail::max_tuning_bytes, '\n'), damaged, "");
    check_ignored("clkit-tuning 1\ndevice = Other\npath = " + file().text.path + '\n' + value, foreign,
                  "Other");
    check_ignored("clkit-tuning 1\npath = other\ndevice = " + file().text.device + '\n' + value, foreign,
                  "other");
    check_ignored("clkit-tuning 2" + good.substr(good.find('\n')), newer, "version 2");
}

TEST_CASE("only a right and clearly faster candidate wins") {
    const Verdict verdict = contest({{1, {10}}, {2, {1}}, {3, {2}}, {4, {8}}, {5, {7}}}, 2, 3);
    CHECK(verdict.winner.value_or(Verdict::Winner{}).value == Numbers{5});
    REQUIRE(verdict.faults.size() == 2);
    check_mentions(verdict.faults[0].cause, {"wrong result"});
    check_mentions(verdict.faults[1].cause, {"out of resources"});

    CHECK(!contest({{1, {10}}, {2, {11}}}).winner);
    CHECK(!contest({{1, {10}}, {2, {9.7}}}).winner);
    CHECK(!contest({{1, {10}}, {2, {5, 5, 12}}}).winner);
    test::check_refused<clkit::Error>([] { contest({{1, {10}}, {2, {1}}}, 1); }, {"default", "wrong"});
}

TEST_CASE("each candidate is in effect while it is checked") {
    const auto prepare = [](const clkit::Context& context, clkit::tool::Size) {
        const auto choice = [context] {
            using clkit::detail::ChunkShape;
            static constexpr std::array<ChunkShape, 2> candidates{{{2}, {3}}};
            return tuned(context, clkit::detail::Tunable<ChunkShape>{{1}, "setting", candidates},
                         [](const ChunkShape& shape) { return shape.chunks_per_unit != 3; })
                .stored();
        };
        return clkit::tool::Trial{[=] { choice(); }, [=] { return choice() == Numbers{1}; }};
    };
    const Verdict verdict =
        measure(test::context(), clkit::tool::Workload{"setting", prepare}, {1, 1}).value_or(Verdict{});
    REQUIRE(verdict.faults.size() == 1);
    CHECK(verdict.faults[0].value == Numbers{2});
    CHECK(clkit::detail::tuning_of(test::context()).values.count("setting") == 0);
}

TEST_CASE_FIXTURE(TunedDevice, "clkit tune measures the named settings and keeps the others") {
    store(header() + "fill = 7\nscan = 64 15\nunknown = kept\n");
    const test::Outcome outcome = run({"tune", "fill", "geometry.turns", "--size", "320x200"});
    CHECK(outcome.status == 0);
    CHECK(outcome.err.find("clkit:") == std::string::npos);
    check_mentions(outcome.out, {test::context().device().name(), "\nfill ", "\ngeometry.turns ", " ms"});

    // Which candidate wins is up to the device.
    auto stored = file().text.settings;
    for (const char* name : {"fill", "geometry.turns"}) {
        if (const auto entry = stored.extract(name)) {
            check_mentions(outcome.out, {"with " + entry.mapped() + '\n'});
        }
    }
    CHECK(stored == decltype(stored){{"scan", "64 15"}, {"unknown", "kept"}});
    check_mentions(run({"tune", "--show"}).out, {"scan = 64 15\n"});
    succeeds({"tune", "--reset"});
    CHECK(file().state == TuningFile::State::absent);
}

TEST_CASE_FIXTURE(TunedDevice, "clkit tune replaces a damaged file, and not a newer one") {
    store("clkit-tuning 2\n");
    fails(1, {"tune", "fill"}, {"later release", "--reset"});
    CHECK(contents(file().location.filename()) == "clkit-tuning 2\n");

    store("nonsense");
    check_mentions(run({"tune", "--show"}).out, {"ignored", "does not start with"});
    succeeds({"tune", "fill", "--size", "8x8"});
    CHECK(file().state == TuningFile::State::valid);
}

TEST_CASE_FIXTURE(TunedDevice, "clkit tune refuses a bad command line") {
    fails(2, {"tune", "blu"}, {"'blu'", "blur.tile"});
    fails(2, {"tune", "--size", "0x4"}, {"--size", "0x4"});
    fails(2, {"tune", "--size", "100000x100000"}, {"at most"});
    fails(2, {"tune", "fill", "--reset"}, {"--reset"});
    CHECK(file().state == TuningFile::State::absent);
}

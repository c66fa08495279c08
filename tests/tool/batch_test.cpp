// Sharing a batch among devices: with stand-ins that fail in every way, and with the real tool.
#include "filter/batch.hpp"
#include "tool/flipped_batch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <thread>

namespace {

using namespace std::chrono_literals;
using clkit::tool::FileResult;
using clkit::tool::MayGoOn;
using Ending = FileResult::Kind;

/// What the stand-ins of one batch share. One that hangs may outlive the test.
struct Scene {
    explicit Scene(std::size_t files) : saves(files) {}

    /// A station's work on a good file.
    FileResult save(std::size_t file, const MayGoOn& may_go_on) {
        if (!may_go_on(1)) {
            ++refused_saves;
            return {Ending::refused, "stopped"};
        }
        ++saves[file];
        return {Ending::done, fmt::format("<{}>", file)};
    }

    std::vector<std::atomic<int>> saves;
    std::atomic<int> refused_saves = 0;
    /// The files that the device under test has taken.
    std::atomic<std::size_t> taken = 0;
    std::atomic<bool> is_over = false;
};

void wait_until(const std::function<bool()>& condition) {
    while (!condition()) {
        std::this_thread::sleep_for(1ms);
    }
}

struct StandIn : clkit::tool::Station {
    [[nodiscard]] std::string name() const override { return label; }
    void open() override { opening(); }
    FileResult work(std::size_t /*thread*/, std::size_t file, const MayGoOn& may_go_on) override {
        return working(file, may_go_on);
    }
    void require_alive() const override { checking(); }
    void close() override {}

    std::string label;
    std::function<void()> opening = [] {};
    std::function<FileResult(std::size_t, const MayGoOn&)> working;
    std::function<void()> checking = [] {};
};

/// Two stand-ins with one thread each. `good` opens only once `odd` has taken `lead` files.
struct TwoDevices {
    explicit TwoDevices(std::size_t files, std::size_t lead = 1) : scene{std::make_shared<Scene>(files)} {
        odd->label = "odd";
        good->label = "good";
        good->opening = [shared = scene, lead] { wait_until([&] { return shared->taken >= lead; }); };
        good->working = [shared = scene](std::size_t file, const MayGoOn& may_go_on) {
            return shared->save(file, may_go_on);
        };
        make_odd_work(good->working);
    }

    void make_odd_work(const std::function<FileResult(std::size_t, const MayGoOn&)>& work) const {
        odd->working = [shared = scene, work](std::size_t file, const MayGoOn& may_go_on) {
            ++shared->taken;
            return work(file, may_go_on);
        };
    }

    /// Until the batch is over. The device then tries to save all the same.
    void make_odd_hang() const {
        make_odd_work([shared = scene](std::size_t file, const MayGoOn& may_go_on) {
            wait_until([&] { return shared->is_over.load(); });
            return shared->save(file, may_go_on);
        });
    }

    void run(const clkit::tool::Patience& patience = {10min, 10min}) {
        std::vector<std::string> names;
        while (names.size() < scene->saves.size()) {
            names.push_back(fmt::format("file{}", names.size()));
        }
        const auto restore = [old_out = std::cout.rdbuf(out.rdbuf()),
                              old_err = std::cerr.rdbuf(err.rdbuf())](Scene* ended) {
            std::cout.rdbuf(old_out);
            std::cerr.rdbuf(old_err);
            ended->is_over = true;
        };
        const std::unique_ptr<Scene, decltype(restore)> at_end{scene.get(), restore};
        outcome = clkit::tool::run_batch(names, {odd, good}, {.progress = false, .patience = patience});
    }

    void check_each_is_saved_and_reported_once() const {
        CHECK(outcome.failures == 0);
        const std::string lines = out.str();
        for (std::size_t file = 0; file < scene->saves.size(); ++file) {
            CHECK(scene->saves[file] == 1);
            const std::string line = fmt::format("<{}>", file);
            CHECK((lines.find(line) != std::string::npos && lines.find(line) == lines.rfind(line)));
        }
    }

    std::shared_ptr<Scene> scene;
    std::shared_ptr<StandIn> odd = std::make_shared<StandIn>();
    std::shared_ptr<StandIn> good = std::make_shared<StandIn>();
    clkit::tool::BatchOutcome outcome;
    std::ostringstream out;
    std::ostringstream err;
};

using Shares = std::vector<std::size_t>;

TEST_CASE("a slow device takes fewer files, and keeps the one that it has") {
    TwoDevices two{20};
    two.make_odd_work([&](std::size_t file, const MayGoOn& may_go_on) {
        wait_until([&] { return two.scene->saves.back() == 1; });
        return two.scene->save(file, may_go_on);
    });
    two.run();
    two.check_each_is_saved_and_reported_once();
    CHECK(two.outcome.shares == Shares{1, 19});
    CHECK_FALSE(two.outcome.has_stragglers);
    CHECK(two.err.str().empty());
}

TEST_CASE("a device that is lost in a file gets no more") {
    TwoDevices two{10};
    two.make_odd_work([](std::size_t, const MayGoOn&) { return FileResult{Ending::lost, "unplugged"}; });
    two.run();
    two.check_each_is_saved_and_reported_once();
    CHECK(two.scene->taken == 1);
    CHECK(two.err.str() == "clkit: Giving up on odd: unplugged\n");
}

TEST_CASE("a device that hangs loses its file, and cannot save it later") {
    TwoDevices two{10};
    two.make_odd_hang();
    SUBCASE("because it is silent") {
        two.run({50ms, 10min});
    }
    SUBCASE("because it is known to be gone") {
        two.odd->checking = [shared = two.scene] {
            if (shared->taken > 0) {
                throw clkit::Error{"gone"};
            }
        };
        two.run();
        CHECK(two.err.str() == "clkit: Giving up on odd: gone\n");
    }
    CHECK(two.outcome.has_stragglers);
    wait_until([&] { return two.scene->refused_saves == 1; });
    two.check_each_is_saved_and_reported_once();
    CHECK(two.outcome.shares == Shares{0, 10});
}

TEST_CASE("bad files do not count against a device") {
    constexpr std::size_t bad_files = 8;
    for (const Ending ending : {Ending::bad_file, Ending::refused, Ending::fault}) {
        TwoDevices two{bad_files + 2};
        two.good->working = [&](std::size_t file, const MayGoOn& may_go_on) {
            return file < bad_files ? FileResult{ending, "bad"} : two.scene->save(file, may_go_on);
        };
        two.make_odd_work(two.good->working);
        two.run();
        CHECK(two.outcome.failures == bad_files);
        CHECK(two.outcome.shares[0] + two.outcome.shares[1] == 2);
        CHECK(two.err.str() ==
              fmt::to_string(fmt::join(std::vector<std::string>(bad_files, "clkit: bad\n"), "")));
    }
}

TEST_CASE("files that one device fails on go to the other, and only its own faults drop it") {
    for (const Ending ending : {Ending::refused, Ending::fault}) {
        TwoDevices two{10, 10};
        two.make_odd_work([=](std::size_t, const MayGoOn&) { return FileResult{ending, "no"}; });
        two.run();
        two.check_each_is_saved_and_reported_once();
        CHECK(two.err.str() == (ending == Ending::fault ? "clkit: Giving up on odd: no\n" : ""));
    }
}

TEST_CASE("a refused file does not wait for ever for a device that hangs") {
    TwoDevices two{1};
    two.make_odd_hang();
    two.good->working = [](std::size_t, const MayGoOn&) { return FileResult{Ending::refused, "too large"}; };
    two.run({20ms, 100ms});
    CHECK(two.err.str() == "clkit: too large\n");
}

TEST_CASE("a file whose save has failed is not filtered again") {
    TwoDevices two{1};
    two.make_odd_work([](std::size_t, const MayGoOn& may_go_on) {
        return FileResult{Ending::lost, may_go_on(1) ? "in the save" : ""};
    });
    two.run();
    CHECK(two.err.str() == "clkit: in the save\n");
    CHECK(two.scene->saves[0] == 0);
}

TEST_CASE("once every device is lost, each file that is left is named") {
    TwoDevices two{3};
    two.good->working = [](std::size_t, const MayGoOn&) { return FileResult{Ending::lost, "unplugged"}; };
    two.make_odd_work(two.good->working);
    two.run();
    CHECK(two.outcome.failures == 3);
    test::check_mentions(two.err.str(), {"on odd", "on good", "'file0': no device is left", "'file2'"});
}

TEST_CASE("a device that cannot be opened is left out") {
    TwoDevices two{4, 0};
    two.odd->opening = [shared = two.scene] {
        ++shared->taken;
        throw clkit::Error{"busy"};
    };
    SUBCASE("beside a good one") {
        two.run();
        two.check_each_is_saved_and_reported_once();
        CHECK(two.outcome.shares == Shares{0, 4});
    }
    SUBCASE("for the same cause as the other") {
        two.good->opening = two.odd->opening;
        CHECK_THROWS_WITH_AS(two.run(), "busy", clkit::Error);
    }
    SUBCASE("for another cause") {
        two.good->opening = [] { throw clkit::Error{"broken"}; };
        test::check_refused<clkit::Error>([&] { two.run(); }, {"No device", "odd: busy", "good: broken"});
    }
}

TEST_CASE("--device all shares a batch, and a bad file is only that") {
    constexpr std::size_t files = 40;
    test::FlippedBatch batch{files};
    // Other drivers ignore this, and have their usual devices.
    batch.here.set_limits = [] { setenv("POCL_DEVICES", "pthread pthread", 1); };
    batch.here.write(batch.others.emplace_back("broken.png"), batch.here.contents("0.png").substr(0, 80));
    const test::Outcome outcome = batch.run_on_all();
    CHECK(outcome.status == 1);
    CHECK(batch.count_flipped() == files);
    test::check_mentions(outcome.err, {"'broken.png'", "1 of 41 files failed"});
    CHECK(outcome.err.find("Giving up") == std::string::npos);

    std::size_t devices = 0;
    std::size_t done = 0;
    std::istringstream lines{outcome.err};
    for (std::string line; std::getline(lines, line);) {
        if (line.find(" of 41 files on device ") != std::string::npos) {
            ++devices;
            done += std::stoul(line);
        }
    }
    CHECK(done == files);
    CHECK(devices >= (test::context().device().platform_name() == "Portable Computing Language" ? 2 : 1));
}

}  // namespace

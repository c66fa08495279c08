#include "filter/filter.hpp"

#include <clkit/core/error.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "common/interruption.hpp"
#include "common/messages.hpp"
#include "common/overwrite.hpp"
#include "common/paths.hpp"
#include "filter/batch.hpp"
#include "filter/device_station.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <system_error>
#include <thread>

namespace clkit::tool {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view all_devices = "all";

// Two files overlap even on one core. The upper bound is for memory, as a step may need a whole image.
constexpr unsigned min_default_threads = 2;
constexpr unsigned max_default_threads = 16;
/// These decode their first files while the context is made. More would slow the driver's start, for work
/// that a GPU then does in a fiftieth of the time.
constexpr std::size_t early_threads = 2;

fs::path output_for(const FilterCommand& command, const fs::path& input) {
    if (!command.output_folder.empty()) {
        fs::path output = to_path(command.output_folder) / input.filename();
        return command.format.empty() ? output : output.replace_extension(to_path(command.format));
    }
    return command.output.empty() && command.files.in_place ? input : to_path(command.output);
}

PixelChain chain_of(const FilterCommand& command) {
    PixelChain chain;
    try {
        for (const std::string& step : command.steps) {
            chain.step(step, command.files.load);
        }
    } catch (const ArgumentError& error) {
        throw UsageError{error.what()};
    }
    return chain;
}

std::vector<Job> plan(const FilterCommand& command, const PixelChain& chain) {
    if (!command.output.empty()) {
        if (command.inputs.size() > 1) {
            throw UsageError{
                fmt::format("--output takes one input, but there are {}. Use --output-dir for many, and -s "
                            "before each step",
                            command.inputs.size())};
        }
        require_known_format(Job{to_path(command.inputs.front()), to_path(command.output)});
    } else if (command.output_folder.empty() && !command.files.in_place && !chain.measures()) {
        throw UsageError{"Say where the results go: --output FILE, --output-dir FOLDER or --in-place"};
    }
    if (!command.format.empty()) {
        require_known_format(Job{.output = output_for(command, "*")});
    }
    std::vector<Job> jobs;
    jobs.reserve(command.inputs.size());
    for (const std::string& input : command.inputs) {
        jobs.push_back({to_path(input), output_for(command, to_path(input))});
        if (command.files.in_place && chain.measures() && !chain.changes_pixels() &&
            jobs.back().replaces_input()) {
            jobs.back().output.clear();
        }
    }
    refuse_overwrites(jobs, chain.files(), command.files.in_place);
    return jobs;
}

void create_folder(const std::string& folder) {
    std::error_code failure;
    fs::create_directories(to_path(folder), failure);
    if (failure) {
        throw Error{fmt::format("Cannot create the folder '{}': {}", folder, failure.message())};
    }
}

/// With their indices. Where several drivers offer this machine's CPU, only the best one's devices count.
std::vector<std::pair<std::size_t, Device>> distinct_devices() {
    const auto is_own_cpu = [](const Device& device) {
        return device.type() == DeviceType::cpu && !device.is_remote();
    };
    const std::vector<Device> all = devices();
    // Without any device, this throws the advice on what to install.
    const Device best = find_device(std::ranges::any_of(all, is_own_cpu) ? "cpu" : "");
    std::vector<std::pair<std::size_t, Device>> distinct;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Device& device = all[index];
        if (!is_own_cpu(device) || (device.platform_name() == best.platform_name() &&
                                    device.driver_version() == best.driver_version())) {
            distinct.emplace_back(index, device);
        }
    }
    return distinct;
}

std::vector<std::shared_ptr<Station>> make_stations(const FilterCommand& command, const Order& order,
                                                    std::size_t threads) {
    std::vector<std::shared_ptr<Station>> stations;
    const auto add = [&](const std::string& name, const std::function<Context()>& open) {
        const auto prepare = [&command, &order, open] {
            Context context = open();
            order.chain.check(context);
            if (!command.output_folder.empty()) {
                create_folder(command.output_folder);
            }
            return context;
        };
        stations.push_back(std::make_shared<DeviceStation>(order, name, prepare, threads));
    };
    if (command.device != all_devices) {
        add("the device", [&command] { return open_device(command.device); });
        return stations;
    }
    for (const auto& [index, device] : distinct_devices()) {
        add(fmt::format("device {} ({}{})", index, device.name(), device.is_remote() ? ", remote" : ""),
            [chosen = device] { return Context{chosen}; });
    }
    return stations;
}

/// Returning from `main` would wait for a driver that hangs, or destroy what its threads still use.
[[noreturn]] void leave_at_once(Status status) {
    std::_Exit(static_cast<int>(flush_output(status)));
}

}  // namespace

Status FilterCommand::execute() const {
    Order order{chain_of(*this), {}, files};
    order.jobs = plan(*this, order.chain);
    guard_saves_from_signals();
    const unsigned usual_threads =
        std::clamp(std::thread::hardware_concurrency(), min_default_threads, max_default_threads);
    const std::size_t threads = std::min<std::size_t>(jobs != 0 ? jobs : usual_threads, inputs.size());
    const std::vector<std::shared_ptr<Station>> stations = make_stations(*this, order, threads);

    // A device that is slow to open must not hold files that another could do.
    const BatchOutcome outcome =
        run_batch(inputs, stations, {threads, stations.size() == 1 ? early_threads : 0, !quiet});
    if (device == all_devices && !quiet) {
        for (std::size_t index = 0; index < stations.size(); ++index) {
            std::cerr << fmt::format("{} of {} files on {}\n", outcome.shares[index], inputs.size(),
                                     stations[index]->name());
        }
    }
    if (outcome.failures > 0 && inputs.size() > 1) {
        std::cerr << error_line(fmt::format("{} of {} files failed", outcome.failures, inputs.size()));
    }
    const Status status = outcome.failures == 0 ? Status::success : Status::failure;
    if (outcome.has_stragglers) {
        leave_at_once(status);
    }
    return status;
}

}  // namespace clkit::tool

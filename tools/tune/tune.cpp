#include "tune/tune.hpp"

#include <clkit/core/error.hpp>

#include "common/messages.hpp"
#include "common/options.hpp"
#include "common/paths.hpp"
#include "core/runtime/tuning_state.hpp"
#include "tune/measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

namespace clkit::tool {
namespace {

using detail::format_numbers;
using detail::TuningFile;

/// Keeps the sums of the histogram's workload exact.
constexpr std::size_t max_pixels = std::size_t{1} << 26;
constexpr int name_width = 18;

std::vector<Workload> all_workloads() {
    std::vector<Workload> workloads = buffer_workloads();
    std::ranges::move(image_workloads(), std::back_inserter(workloads));
    return workloads;
}

/// `blur` covers `blur.tile`.
bool covers(const std::string& name, const Workload& workload) {
    return workload.setting == name || workload.setting.starts_with(name + '.');
}

std::vector<Workload> workloads_named(const std::vector<std::string>& names) {
    std::vector<Workload> workloads = all_workloads();
    for (const std::string& name : names) {
        if (std::ranges::none_of(workloads, [&](const Workload& one) { return covers(name, one); })) {
            throw UsageError{fmt::format("There is no setting '{}'. There are: {}", name, setting_names())};
        }
    }
    std::erase_if(workloads, [&](const Workload& one) {
        return !names.empty() &&
               std::ranges::none_of(names, [&](const auto& name) { return covers(name, one); });
    });
    return workloads;
}

/// The defaults are too large for the device's cache, and fit the least allocation that OpenCL allows.
Size workload_size(const std::string& text, const Device& device) {
    if (text.empty()) {
        return device.type() == DeviceType::cpu ? Size{2560, 1440} : Size{3840, 2160};
    }
    const std::optional<Size> size = parse_size(text);
    const std::uint64_t limit =
        std::min<std::uint64_t>(max_pixels, device.limits().max_allocation_bytes / sizeof(Pixel));
    if (!size || std::uint64_t{size->width} * size->height > limit) {
        throw UsageError{
            fmt::format("--size must be like 1920x1080, with at most {} pixels, but is '{}'", limit, text)};
    }
    return *size;
}

void print_header(const TuningFile& file) {
    std::cout << "Device: " << file.text.device << "\nPath:   " << file.text.path
              << "\nFile:   " << to_text(file.location) << '\n';
    if (!file.fault.empty()) {
        std::cout << "The file is ignored: " << file.fault << '\n';
    }
    std::cout << std::endl;
}

void print_stored(const TuningFile& file) {
    for (const auto& [name, value] : file.text.settings) {
        std::cout << name << " = " << value << '\n';
    }
    if (file.text.settings.empty()) {
        std::cout << "Every setting has its default.\n";
    }
}

void print_row(std::string_view setting, std::string_view outcome) {
    std::cout << fmt::format("{:<{}}{}", setting, name_width, outcome) << std::endl;
}

std::string milliseconds(double seconds) {
    return fmt::format("{:8.3f} ms", seconds * 1000);
}

void print_verdict(std::string_view setting, const Verdict& verdict) {
    print_row(setting,
              milliseconds(verdict.standard_seconds) +
                  (verdict.winner ? fmt::format(" -> {} with {}", milliseconds(verdict.winner->seconds),
                                                format_numbers(verdict.winner->value))
                                  : "    the default stays"));
    for (const Verdict::Fault& fault : verdict.faults) {
        std::cerr << error_line(
            fmt::format("{}: left out {}: {}", setting, format_numbers(fault.value), fault.cause));
    }
}

TuningFile file_to_change(const Context& context) {
    TuningFile file = detail::read_tuning_file(context);
    if (file.state == TuningFile::State::newer) {
        throw Error{fmt::format("'{}' is left as it is: {}. Remove it with --reset, or set CLKIT_TUNING_DIR",
                                to_text(file.location), file.fault)};
    }
    return file;
}

/// Each result is stored at once, in the file as it is by then, so an interrupted run keeps what it found.
void store(const Context& context, std::string_view setting, const Verdict& verdict) {
    TuningFile file = file_to_change(context);
    file.text.settings.erase(std::string{setting});
    if (verdict.winner) {
        file.text.settings.emplace(setting, format_numbers(verdict.winner->value));
    }
    detail::write_tuning_file(file);
}

}  // namespace

std::string setting_names() {
    std::vector<std::string_view> names;
    std::ranges::transform(all_workloads(), std::back_inserter(names), &Workload::setting);
    return fmt::to_string(fmt::join(names, ", "));
}

Status TuneCommand::execute() const {
    const std::vector<Workload> workloads = workloads_named(settings);
    const Context context = open_device(device);
    const Size measured_size = workload_size(size, context.device());
    const TuningFile file = show || reset ? detail::read_tuning_file(context) : file_to_change(context);
    if (file.state == TuningFile::State::off) {
        throw Error{"Tuning is off: CLKIT_TUNING is 0, or there is no home folder and no CLKIT_TUNING_DIR"};
    }
    if (reset) {
        std::cout << (std::filesystem::remove(file.location) ? "Removed " : "There is no ")
                  << to_text(file.location) << '\n';
        return Status::success;
    }
    print_header(file);
    if (show) {
        print_stored(file);
        return Status::success;
    }

    Status status = Status::success;
    for (const Workload& workload : workloads) {
        std::optional<Verdict> verdict;
        try {
            verdict = measure(context, workload, measured_size);
        } catch (const Error& error) {
            std::cerr << error_line(fmt::format("{}: {}", workload.setting, error.what()));
            status = Status::failure;
            continue;
        }
        if (verdict) {
            store(context, workload.setting, *verdict);
            print_verdict(workload.setting, *verdict);
        } else if (!settings.empty()) {
            print_row(workload.setting, "has no choices on this device");
        }
    }
    return status;
}

}  // namespace clkit::tool

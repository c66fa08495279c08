// `clkit devices`
#include <clkit/core/backends.hpp>
#include <clkit/core/error.hpp>

#include "commands.hpp"
#include "core/support/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <iomanip>
#include <iostream>
#include <optional>

namespace clkit::tool {
namespace {

using detail::json_string;

/// One fact in both forms, so that the text and the JSON cannot drift apart.
struct Fact {
    std::string key;
    std::string json;
    std::string text;
};

Fact word(std::string_view key, std::string_view value) {
    return {std::string{key}, json_string(value), std::string{value}};
}

Fact number(const char* key, std::uint64_t value) {
    return {key, std::to_string(value), std::to_string(value)};
}

Fact flag(const char* key, bool value) {
    return {key, value ? "true" : "false", value ? "yes" : "no"};
}

Fact bytes(const char* key, std::uint64_t value) {
    constexpr std::array units{"KiB", "MiB", "GiB"};
    constexpr double step = 1024;
    Fact fact = number(key, value);
    auto amount = static_cast<double>(value);
    for (const char* unit : units) {
        amount /= step;
        if (amount >= 1) {
            fact.text = fmt::format("{} ({:.4g} {})", value, amount, unit);
        }
    }
    return fact;
}

Fact sizes(const char* key, std::span<const std::size_t> values) {
    return {key, fmt::format("[{}]", fmt::join(values, ", ")), fmt::to_string(fmt::join(values, " x "))};
}

/// In the text, a group takes one line or a line for each fact.
enum class Layout { line, block };

Fact group(std::string_view key, const std::vector<Fact>& facts, Layout layout = Layout::block) {
    constexpr int key_width = 24;
    std::vector<std::string> members;
    std::vector<std::string> parts;
    for (const Fact& fact : facts) {
        members.push_back(fmt::format("{}: {}", json_string(fact.key), fact.json));
        if (layout == Layout::line) {
            parts.push_back(fmt::format("{} {}", fact.key, fact.text));
        } else if (fact.text.starts_with('\n')) {
            std::string nested = fact.key;
            for (const char character : fact.text) {
                nested += character == '\n' ? "\n  " : std::string{character};
            }
            parts.push_back("\n  " + nested);
        } else {
            parts.push_back(fmt::format("\n  {:<{}}{}", fact.key, key_width, fact.text));
        }
    }
    return {std::string{key}, fmt::format("{{{}}}", fmt::join(members, ", ")),
            fmt::to_string(fmt::join(parts, layout == Layout::line ? ", " : ""))};
}

Fact limits_of(const DeviceLimits& limits) {
    return group("limits", {
                               number("compute_units", limits.compute_units),
                               number("clock_mhz", limits.clock_mhz),
                               number("max_work_group_size", limits.max_work_group_size),
                               sizes("max_work_item_sizes", limits.max_work_item_sizes),
                               sizes("max_image2d_size", limits.max_image2d_size),
                               sizes("max_image3d_size", limits.max_image3d_size),
                               bytes("global_memory_bytes", limits.global_memory_bytes),
                               bytes("max_allocation_bytes", limits.max_allocation_bytes),
                               bytes("local_memory_bytes", limits.local_memory_bytes),
                               bytes("constant_memory_bytes", limits.constant_memory_bytes),
                               bytes("slice_alignment_bytes", limits.slice_alignment_bytes),
                           });
}

Fact features_of(const DeviceFeatures& features) {
    return group("features",
                 {flag("fp16", features.fp16), flag("fp64", features.fp64), flag("images", features.images),
                  flag("int64_atomics", features.int64_atomics), flag("sub_groups", features.sub_groups),
                  flag("unified_memory", features.unified_memory)});
}

Fact atomics_of(const Context& context, AddressSpace space) {
    std::vector<Fact> types;
    for (const auto type : {AtomicType::f32, AtomicType::f64, AtomicType::f16x2, AtomicType::f16x4}) {
        std::vector<Fact> operations;
        for (const auto operation : {AtomicOperation::add, AtomicOperation::min, AtomicOperation::max}) {
            operations.push_back(
                word(to_string(operation), to_string(atomic_backend(context, operation, type, space))));
        }
        types.push_back(group(to_string(type), operations, Layout::line));
    }
    return group(to_string(space), types);
}

Fact paths_of(const Context& context) {
    return group("paths", {word("sort", to_string(kernel_path(context))),
                           word("warp", to_string(warp_backend(context))),
                           group("atomics", {atomics_of(context, AddressSpace::global),
                                             atomics_of(context, AddressSpace::local)})});
}

/// A device that cannot be opened is still listed, so that the others are too.
Fact paths_or_error(const Device& device) {
    try {
        return paths_of(Context{device});
    } catch (const Error& error) {
        return word("error", error.what());
    }
}

Fact describe(const Device& device, std::size_t index, bool is_default) {
    return group(fmt::format("Device {}", index),
                 {number("index", index), word("name", device.name()), flag("default", is_default),
                  word("type", to_string(device.type())), word("vendor", device.vendor()),
                  word("platform", device.platform_name()), word("driver_version", device.driver_version()),
                  word("opencl_version", device.opencl_version()), limits_of(device.limits()),
                  features_of(device.features()), paths_or_error(device)});
}

}  // namespace

Status DevicesCommand::execute() const {
    // The list helps most when CLKIT_DEVICE is wrong, so it is printed then too.
    std::optional<Device> chosen;
    try {
        chosen = default_device();
    } catch (const Error& error) {
        std::cerr << "clkit: " << error.what() << '\n';
    }
    std::vector<std::string> entries;
    for (const Device& device : devices()) {
        const Fact fact = describe(device, entries.size(), device == chosen);
        entries.push_back(json ? "\n  " + fact.json : fmt::format("{}{}\n", fact.key, fact.text));
    }
    std::cout << (json ? fmt::format("{{\"devices\": [{}\n]}}\n", fmt::join(entries, ","))
                       : fmt::to_string(fmt::join(entries, "\n")));
    return chosen ? Status::success : Status::failure;
}

}  // namespace clkit::tool

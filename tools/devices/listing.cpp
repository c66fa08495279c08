#include "devices/listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

namespace clkit::tool {
namespace {

constexpr int key_width = 24;
constexpr int indent_width = 2;
/// An object this deep, such as `paths.atomics.global.f32`, takes one line and not one for each member.
constexpr int one_line_depth = 4;

std::string bytes_text(std::uint64_t bytes) {
    constexpr double step = 1024;
    std::string text = fmt::to_string(bytes);
    auto amount = static_cast<double>(bytes);
    for (const char* unit : {"KiB", "MiB", "GiB"}) {
        amount /= step;
        if (amount >= 1) {
            text = fmt::format("{} ({:.4g} {})", bytes, amount, unit);
        }
    }
    return text;
}

std::string value_text(std::string_view key, const Json& value) {
    if (value.is_object()) {
        std::vector<std::string> members;
        for (const auto& member : value.items()) {
            members.push_back(fmt::format("{} {}", member.key(), value_text(member.key(), member.value())));
        }
        return fmt::to_string(fmt::join(members, ", "));
    }
    if (value.is_array()) {
        return fmt::to_string(fmt::join(value.get<std::vector<std::uint64_t>>(), " x "));
    }
    if (value.is_boolean()) {
        return value.get<bool>() ? "yes" : "no";
    }
    if (value.is_string()) {
        return value.get<std::string>();
    }
    return key.ends_with("_bytes") ? bytes_text(value.get<std::uint64_t>()) : value.dump();
}

std::string member_lines(const Json& object, int depth) {
    std::string lines;
    for (const auto& member : object.items()) {
        const std::string& key = member.key();
        lines += fmt::format("{:{}}", "", depth * indent_width);
        lines += member.value().is_object() && depth < one_line_depth
                     ? fmt::format("{}\n{}", key, member_lines(member.value(), depth + 1))
                     : fmt::format("{:<{}}{}\n", key, key_width, value_text(key, member.value()));
    }
    return lines;
}

}  // namespace

std::string device_listing(const Json& devices) {
    std::vector<std::string> blocks;
    for (const Json& device : devices) {
        blocks.push_back(fmt::format("Device {}\n{}", blocks.size(), member_lines(device, 1)));
    }
    return fmt::to_string(fmt::join(blocks, "\n"));
}

}  // namespace clkit::tool

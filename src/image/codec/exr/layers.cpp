// Finding the images among the channels of an OpenEXR file.
#include "core/support/text.hpp"
#include "image/codec/exr/exr.hpp"

#include <ImfChannelList.h>
#include <ImfPartType.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>
#include <set>
#include <tuple>

namespace clkit::detail {
namespace {

/// The channels that share a prefix: each one's whole name, by the rest of it in lower case.
using ExrChannels = std::map<std::string, std::string>;

std::map<std::string, ExrChannels> channels_by_prefix(const Imf::Header& part) {
    std::map<std::string, ExrChannels> groups;
    for (auto channel = part.channels().begin(); channel != part.channels().end(); ++channel) {
        const std::string name = channel.name();
        const std::size_t length = name.rfind('.') + 1;
        groups[name.substr(0, length)].emplace(lower_case(name.substr(length)), name);
    }
    return groups;
}

ExrLayer layer_of(ExrChannels channels) {
    const auto take = [&](std::initializer_list<const char*> spellings) {
        for (const char* spelling : spellings) {
            if (const auto node = channels.extract(spelling)) {
                return node.mapped();
            }
        }
        return std::string{};
    };
    using enum ExrLayer::Kind;
    const std::string alpha = channels.size() > 1 ? take({"a", "alpha"}) : "";
    const std::vector colors{take({"r", "red"}), take({"g", "green"}), take({"b", "blue"})};
    if (colors != std::vector<std::string>(3)) {
        const bool is_lone = channels.empty() && alpha.empty() && std::ranges::count(colors, "") == 2;
        return is_lone ? ExrLayer{.kind = luminance, .colors = {std::ranges::max(colors)}}
                       : ExrLayer{.kind = rgb, .colors = colors, .alpha = alpha};
    }
    if (channels.contains("y") && channels.contains("ry") && channels.contains("by")) {
        return {
            .kind = luminance_chroma, .colors = {take({"ry"}), take({"y"}), take({"by"})}, .alpha = alpha};
    }
    if (channels.contains("y") && !channels.contains("x")) {
        return {.kind = luminance, .colors = {take({"y"})}, .alpha = alpha};
    }
    // Vectors such as XYZ and UV, in alphabetical order, except that W comes last.
    const std::string last = take({"w"});
    ExrLayer layer{.kind = data, .alpha = alpha};
    for (const auto& [key, name] : channels) {
        layer.colors.push_back(name);
    }
    if (!last.empty()) {
        layer.colors.push_back(last);
    }
    layer.colors.resize(layer.colors.size() == 1 ? 1 : 3);
    return layer;
}

bool is_flat(const Imf::Header& part) {
    return !part.hasType() || Imf::isImage(part.type());
}

/// A layer is named by its prefix. Its part's name stands in for a missing prefix, and tells equal ones
/// apart.
std::vector<ExrLayer> layers_in(const std::vector<Imf::Header>& parts) {
    std::vector<ExrLayer> layers;
    std::set<std::string> names;
    for (int index = 0; index < std::ssize(parts); ++index) {
        const Imf::Header& part = parts[index];
        if (!is_flat(part)) {
            continue;
        }
        const std::string part_name = parts.size() > 1 && part.hasName() ? part.name() : "";
        for (const auto& [prefix, channels] : channels_by_prefix(part)) {
            ExrLayer& layer = layers.emplace_back(layer_of(channels));
            layer.part = index;
            layer.prefix = prefix;
            layer.name = prefix.empty() ? part_name : prefix.substr(0, prefix.size() - 1);
            if (!names.insert(layer.name).second) {
                layer.name = fmt::format("{}.{}", part_name, layer.name);
            }
        }
    }
    return layers;
}

/// Higher for a layer that is more likely to be the picture.
auto likelihood(const ExrLayer& layer) {
    const std::string name = "." + lower_case(layer.name) + ".";
    const auto is_in_name = [&](const char* word) { return name.find(word) != std::string::npos; };
    constexpr std::array main_names{"..", ".combined.", ".beauty.", ".rgba.", ".rgb."};
    return std::tuple{layer.kind != ExrLayer::Kind::data, std::ranges::any_of(main_names, is_in_name),
                      layer.prefix.empty(), layer.kind, !layer.alpha.empty()};
}

}  // namespace

ExrLayer choose_exr_layer(const std::vector<Imf::Header>& parts, std::string_view name) {
    const std::vector<ExrLayer> layers = layers_in(parts);
    if (layers.empty()) {
        throw Error{std::ranges::all_of(parts, is_flat) ? "it has no channels"
                                                        : "deep OpenEXR is not supported"};
    }
    if (name.empty()) {
        return *std::ranges::max_element(layers, {}, likelihood);
    }
    if (const auto found = std::ranges::find(layers, name, &ExrLayer::name); found != layers.end()) {
        return *found;
    }
    const std::string whole{name};
    for (const ExrLayer& layer : layers) {
        if (parts[layer.part].channels().findChannel(whole) != nullptr) {
            return {.name = whole, .part = layer.part, .colors = {whole}};
        }
    }
    // The end of a name will do, such as "AO" for "ViewLayer.AO".
    std::vector<std::string_view> known;
    for (const ExrLayer& layer : layers) {
        if (layer.name.ends_with("." + whole)) {
            return layer;
        }
        if (!layer.name.empty()) {
            known.emplace_back(layer.name);
        }
    }
    throw Error{fmt::format(
        "it has no layer or channel '{}'. {}", name,
        known.empty() ? "It has no named layers" : fmt::format("Its layers are {}", fmt::join(known, ", ")))};
}

}  // namespace clkit::detail

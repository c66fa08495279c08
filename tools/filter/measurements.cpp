#include "filter/measurements.hpp"

#include "common/json.hpp"

namespace clkit::tool {
namespace {

Json channel_json(const Statistics& channel) {
    return {{"min", channel.min},
            {"max", channel.max},
            {"mean", channel.mean},
            {"standard_deviation", channel.standard_deviation}};
}

Json channel_json(const std::vector<std::uint64_t>& counts) {
    return counts;
}

template <class Channels>
Json by_channel(const Channels& channels) {
    return {{"r", channel_json(channels.r)},
            {"g", channel_json(channels.g)},
            {"b", channel_json(channels.b)},
            {"a", channel_json(channels.a)}};
}

}  // namespace

std::string measurement_line(std::string_view file, const Measurement& measurement) {
    const char* const key = std::holds_alternative<Histogram>(measurement) ? "histogram" : "statistics";
    const Json channels = std::visit([](const auto& measured) { return by_channel(measured); }, measurement);
    return json_text({{"file", file}, {key, channels}});
}

}  // namespace clkit::tool

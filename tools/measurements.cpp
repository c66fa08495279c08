#include "measurements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <cmath>

namespace clkit::tool {
namespace {

/// The fewest digits that give the same float.
std::string json(float value) {
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size(), value);
    return std::isfinite(value) ? digits.data() : "null";
}

std::string json(const Statistics& channel) {
    return fmt::format("{{\"min\": {}, \"max\": {}, \"mean\": {}, \"standard_deviation\": {}}}",
                       json(channel.min), json(channel.max), json(channel.mean),
                       json(channel.standard_deviation));
}

std::string json(const std::vector<std::uint64_t>& counts) {
    return fmt::format("[{}]", fmt::join(counts, ", "));
}

template <class Channels>
std::string by_channel(const Channels& channels) {
    return fmt::format("{{\"r\": {}, \"g\": {}, \"b\": {}, \"a\": {}}}", json(channels.r), json(channels.g),
                       json(channels.b), json(channels.a));
}

}  // namespace

std::string to_json(const ChannelStatistics& statistics) {
    return R"("statistics": )" + by_channel(statistics);
}

std::string to_json(const Histogram& histogram) {
    return R"("histogram": )" + by_channel(histogram);
}

}  // namespace clkit::tool

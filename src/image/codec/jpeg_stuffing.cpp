#include "image/codec/jpeg_stuffing.hpp"

#include <algorithm>
#include <cstring>

namespace clkit::detail {
namespace {

constexpr char marker_prefix = '\xFF';
constexpr char stuffed_zero = '\0';
constexpr char end_of_image = '\xD9';

constexpr char restart_marker_after(std::size_t interval) {
    constexpr unsigned first = 0xD0;
    constexpr unsigned count = 8;
    return static_cast<char>(first + interval % count);
}

}  // namespace

std::optional<UnstuffedScan> unstuff_scan(std::string_view coded, std::size_t intervals,
                                          std::size_t padding) {
    // NOLINTNEXTLINE(modernize-make-unique): that would write every byte.
    UnstuffedScan scan{std::unique_ptr<std::byte[]>{new std::byte[coded.size() + padding]}};
    std::size_t size = 0;
    while (true) {
        // Further prefixes may fill the space before a marker.
        const std::size_t prefix = coded.find(marker_prefix);
        const std::size_t code = coded.find_first_not_of(marker_prefix, prefix);
        if (code == std::string_view::npos) {
            return std::nullopt;
        }
        const char marker = coded[code];
        const bool is_data = marker == stuffed_zero && code == prefix + 1;
        const std::size_t length = is_data ? code : prefix;
        std::memcpy(&scan.bytes[size], coded.data(), length);
        size += length;
        coded.remove_prefix(code + 1);
        if (is_data) {
            continue;
        }

        const std::size_t interval = scan.interval_ends.size();
        const bool is_last = interval + 1 == intervals;
        const bool is_empty = size == (interval > 0 ? scan.interval_ends.back() : 0);
        if (is_empty || marker != (is_last ? end_of_image : restart_marker_after(interval))) {
            return std::nullopt;
        }
        scan.interval_ends.push_back(size);
        if (is_last) {
            std::fill_n(&scan.bytes[size], padding, std::byte{});
            scan.rest = coded;
            return scan;
        }
    }
}

void append_last_scan(std::string& file, std::string_view bits) {
    constexpr std::size_t usual_bytes_per_prefix = 32;  // At the least. It only spares the string a move.
    file.reserve(file.size() + bits.size() + bits.size() / usual_bytes_per_prefix);
    for (std::size_t prefix = 0; (prefix = bits.find(marker_prefix)) != std::string_view::npos;) {
        file.append(bits.substr(0, prefix + 1)).push_back(stuffed_zero);
        bits.remove_prefix(prefix + 1);
    }
    file.append(bits).append({marker_prefix, end_of_image});
}

}  // namespace clkit::detail

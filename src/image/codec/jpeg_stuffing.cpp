#include "image/codec/jpeg_stuffing.hpp"

#include <algorithm>
#include <cstring>

namespace clkit::detail {
namespace {

constexpr char marker_prefix = '\xFF';
constexpr char stuffed_zero = '\0';
constexpr char end_of_image = '\xD9';

constexpr unsigned first_restart_marker = 0xD0;
constexpr unsigned restart_marker_count = 8;

constexpr char restart_marker_after(std::size_t interval) {
    return static_cast<char>(first_restart_marker + interval % restart_marker_count);
}

}  // namespace

std::size_t ScanUnstuffer::read(std::span<std::byte> piece) {
    std::size_t filled = 0;
    while (filled < piece.size() && !coded_.empty() && !is_complete()) {
        const std::string_view fitting = coded_.substr(0, piece.size() - filled);
        const std::size_t plain = std::min(fitting.find(marker_prefix), fitting.size());
        const bool has_prefix = plain < fitting.size();
        const bool is_stuffed = has_prefix && coded_.substr(plain + 1).starts_with(stuffed_zero);
        const std::size_t length = plain + (is_stuffed ? 1 : 0);
        std::memcpy(&piece[filled], coded_.data(), length);
        filled += length;
        bytes_read_ += length;
        coded_.remove_prefix(length + (is_stuffed ? 1 : 0));
        if (has_prefix && !is_stuffed && !end_interval()) {
            coded_ = {};
        }
    }
    return filled;
}

bool ScanUnstuffer::end_interval() {
    // Further prefixes may fill the space before a marker.
    const std::size_t code = coded_.find_first_not_of(marker_prefix);
    const std::size_t interval = interval_ends_.size();
    const char expected = interval + 1 == intervals_ ? end_of_image : restart_marker_after(interval);
    const bool is_empty = bytes_read_ == (interval > 0 ? interval_ends_.back() : 0);
    if (code == std::string_view::npos || coded_[code] != expected || is_empty) {
        return false;
    }
    interval_ends_.push_back(bytes_read_);
    coded_.remove_prefix(code + 1);
    return true;
}

std::optional<std::string_view> after_last_scan(std::string_view coded) {
    std::size_t at = 0;
    while ((at = coded.find_first_not_of(marker_prefix, coded.find(marker_prefix, at))) != coded.npos) {
        const bool restarts =
            static_cast<unsigned char>(coded[at]) - first_restart_marker < restart_marker_count;
        if (coded[at] != stuffed_zero && !restarts) {
            return coded[at] == end_of_image ? std::optional{coded.substr(at + 1)} : std::nullopt;
        }
    }
    return std::nullopt;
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

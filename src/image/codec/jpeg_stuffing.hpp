// In a JPEG scan, the byte 0xFF starts a marker unless a 0 is stuffed in after it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// Reads a scan without its stuffing and its restart markers.
class ScanUnstuffer {
public:
    /// The scan starts `coded`, and should have so many restart intervals.
    ScanUnstuffer(std::string_view coded, std::size_t intervals) : coded_{coded}, intervals_{intervals} {}

    /// Returns how much of `piece` it has filled, which is all unless the scan has ended or is irregular.
    std::size_t read(std::span<std::byte> piece);

    /// Whether all intervals have been read, none was empty, their markers were in sequence, and the end of
    /// the image followed them.
    [[nodiscard]] bool is_complete() const { return interval_ends_.size() == intervals_; }

    [[nodiscard]] const std::vector<std::size_t>& interval_ends() const { return interval_ends_; }

    /// Once the scan is complete, what follows the marker that ends the image.
    [[nodiscard]] std::string_view rest() const { return coded_; }

private:
    /// Returns whether the marker that starts `coded_` is the one to end the current interval, and takes it.
    bool end_interval();

    std::string_view coded_;
    std::size_t intervals_;
    std::size_t bytes_read_ = 0;
    std::vector<std::size_t> interval_ends_;
};

/// What follows the marker that ends the image, if no other but restart markers comes before it.
std::optional<std::string_view> after_last_scan(std::string_view coded);

/// Appends a scan with its stuffing, and the marker that ends the image.
void append_last_scan(std::string& file, std::string_view bits);

}  // namespace clkit::detail

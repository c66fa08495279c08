// In a JPEG scan, the byte 0xFF starts a marker unless a 0 is stuffed in after it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// A scan without its stuffing and its restart markers.
struct UnstuffedScan {
    std::unique_ptr<std::byte[]> bytes;
    /// Where each restart interval ends. None is empty.
    std::vector<std::size_t> interval_ends;
    /// What follows the marker that ends the image.
    std::string_view rest;
};

/// The scan that starts `coded`, and then `padding` zeros. There is none unless it has `intervals` restart
/// intervals with their markers in sequence, and the end of the image follows them.
std::optional<UnstuffedScan> unstuff_scan(std::string_view coded, std::size_t intervals, std::size_t padding);

/// Appends a scan with its stuffing, and the marker that ends the image.
void append_last_scan(std::string& file, std::string_view bits);

}  // namespace clkit::detail

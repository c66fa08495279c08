// A compiled program as bytes: what Program::binary() returns and the disk cache stores.
// docs/programs.md describes the format. Users keep these bytes, so every version must stay readable.
#pragma once

#include <clkit/core/device.hpp>

#include "core/driver/signature.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

struct ProgramArchive {
    std::string device;  ///< From device_identity().
    std::string key;     ///< Of the cache entry, or empty.
    std::string flags;
    std::string log;
    /// Kept here because some drivers, such as Intel's, forget them.
    std::vector<Signature> signatures;
    std::string binary;
};

/// The device and driver, which a binary is only good for.
std::string device_identity(const Device& device);

/// 32 hexadecimal digits.
std::string digest(std::string_view bytes);

std::string pack(const ProgramArchive& archive);

/// Verifies the checksum first, since drivers crash on a damaged binary. @throws Error whose message is only
/// the cause.
ProgramArchive unpack(std::string_view bytes);

}  // namespace clkit::detail

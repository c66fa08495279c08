// The file that holds what `clkit tune` found. Each device has one for each of its paths.
#pragma once

#include <clkit/core/device.hpp>
#include <clkit/core/kernel_path.hpp>

#include "core/format/tuning_format.hpp"

#include <filesystem>
#include <string>

namespace clkit::detail {

struct TuningFile {
    enum class State { off, absent, damaged, foreign, newer, valid };

    State state = State::off;
    std::filesystem::path location;
    /// Why a file that is there is ignored.
    std::string fault;
    /// Always for the device and path that were asked for. It has settings only if the file is valid.
    TuningText text;
};

/// Tuning only saves time, so no failure is an error.
TuningFile read_tuning_file(const std::filesystem::path& folder, const Device& device, KernelPath path);

/// @throws Error. The old file is then as it was.
void write_tuning_file(const TuningFile& file);

}  // namespace clkit::detail

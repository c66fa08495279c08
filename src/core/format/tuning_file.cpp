#include "core/format/tuning_file.hpp"

#include <clkit/core/error.hpp>

#include "core/format/program_archive.hpp"
#include "core/support/read_file.hpp"
#include "core/support/replace_file.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clkit::detail {
namespace {

/// The driver's version is no part of it, so an update leaves a file that can say why it is ignored.
std::string tuning_file_name(const Device& device, KernelPath path) {
    constexpr std::size_t max_length = 160;
    std::string name;
    for (char character : device.name() + ' ' + device.platform_name()) {
        // Not std::tolower(), which follows the application's locale.
        character =
            character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
        if ((character >= 'a' && character <= 'z') || (character >= '0' && character <= '9')) {
            name += character;
        } else if (!name.empty() && name.back() != '-') {
            name += '-';
        }
    }
    return fmt::format("{}.{}.tuning", name.substr(0, max_length), to_string(path));
}

TuningText empty_tuning(const Device& device, KernelPath path) {
    std::string identity = device_identity(device);
    std::ranges::replace_if(
        identity, [](unsigned char byte) { return byte < ' '; }, ' ');
    return {.device = std::string{trimmed(identity)}, .path = std::string{to_string(path)}};
}

void adopt_tuning(TuningFile& file, TuningText stored) {
    if (stored.version > tuning_version) {
        file.state = TuningFile::State::newer;
        file.fault = fmt::format("a later release wrote it, in version {} of the format", stored.version);
    } else if (stored.device != file.text.device || stored.path != file.text.path) {
        file.state = TuningFile::State::foreign;
        file.fault = fmt::format("it is for the {} path of {}", stored.path, stored.device);
    } else {
        file.state = TuningFile::State::valid;
        file.text = std::move(stored);
    }
}

}  // namespace

TuningFile read_tuning_file(const std::filesystem::path& folder, const Device& device, KernelPath path) {
    TuningFile file{.state = TuningFile::State::absent,
                    .location = folder / tuning_file_name(device, path),
                    .text = empty_tuning(device, path)};
    if (std::error_code failure; !std::filesystem::exists(file.location, failure) && !failure) {
        return file;
    }
    try {
        adopt_tuning(file, parse_tuning(read_file(file.location, max_tuning_bytes)));
    } catch (const Error& error) {
        file.state = TuningFile::State::damaged;
        file.fault = error.what();
    }
    return file;
}

void write_tuning_file(const TuningFile& file) {
    try {
        std::error_code failure;
        std::filesystem::create_directories(file.location.parent_path(), failure);
        if (failure) {
            throw Error{failure.message()};
        }
        replace_file(file.location, format_tuning(file.text));
    } catch (const Error& error) {
        throw Error{fmt::format("Cannot write '{}': {}", to_text(file.location), error.what())};
    }
}

}  // namespace clkit::detail

/// @file
/// Running a PixelChain from one image file to another, in little memory.
#pragma once

#include <clkit/image/image_file.hpp>
#include <clkit/image/measurement.hpp>
#include <clkit/image/pixel_chain.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <future>
#include <vector>

namespace clkit {

/// What filter_file() knows of its input before it filters, as a DecodedImage would tell it. Later releases
/// may add members.
struct InputFile {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t channels = 0;
    int bits_per_sample = 0;
    /// With these, the result is stored as the input is, which is what save_image_in_place() does.
    SaveOptions in_place_options{};
};

/// Later releases may add members.
struct FilterFileOptions {
    LoadOptions load{};
    SaveOptions save{};
    /// Takes the place of `save`, for options that depend on the input.
    std::function<SaveOptions(const InputFile& input)> choose_save{};
    /// Is told the share of the work that is done, on the calling thread. It gets 1 only once, when all that
    /// is left is to write the file. If it throws, so does filter_file(), and nothing is written.
    std::function<void(double share)> progress{};
    /// About how much memory one strip of rows takes, of which a few exist at a time. 0 suits the device.
    std::size_t strip_bytes = 0;
};

/// Does what load_image(), PixelChain::apply() and save_image() do, within one code, but in strips of rows
/// where the steps and the formats allow. So the image may exceed the device's largest allocation. The two
/// files may be the same, and `output` may be empty if the chain measures. Returns what it measured.
/// @throws what those three do. `output` is then as it was.
std::vector<Measurement> filter_file(const Context& context, const std::filesystem::path& input,
                                     const PixelChain& chain, const std::filesystem::path& output,
                                     const FilterFileOptions& options = {});

/// The same with a Context that another thread is still making. Meanwhile it reads and decodes.
/// @throws also what the future does.
std::vector<Measurement> filter_file(const std::shared_future<Context>& context,
                                     const std::filesystem::path& input, const PixelChain& chain,
                                     const std::filesystem::path& output,
                                     const FilterFileOptions& options = {});

}  // namespace clkit

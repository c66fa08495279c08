// Making a file's contents from rows that come from the top down.
#pragma once

#include "image/codec/row_coders.hpp"
#include "image/codec/save_recipe.hpp"

#include <deque>
#include <filesystem>
#include <vector>

namespace clkit::detail {

/// A header says whether there is colour and alpha, so rows wait, without the channels that they do not need,
/// until those are certain. It throws the ImageError that save_image() would.
class ImageWriter {
public:
    /// `packed` is the recipe's packed_format(), or that with fewer channels. The other arguments must
    /// outlive this.
    ImageWriter(const std::filesystem::path& file, const SaveOptions& options, const SaveRecipe& recipe,
                ImageSize size, const SampleFormat& packed);

    void write(std::span<const std::byte> packed_rows);
    /// After the last row.
    [[nodiscard]] std::string finish();

private:
    struct HeldRows {
        SampleFormat format;
        std::vector<std::byte> samples;
    };

    void write_samples(std::span<const std::byte> rows);
    void start();

    const std::filesystem::path& file_;
    const SaveOptions& options_;
    const SaveRecipe& recipe_;
    ImageSize size_;
    SampleFormat packed_;
    /// Of the rows once the host has done its share, and with the channels that they have needed so far.
    SampleFormat samples_;
    SampleFormat needed_;
    std::deque<HeldRows> held_;
    std::vector<std::byte> converted_;
    std::unique_ptr<RowEncoder> encoder_;
};

}  // namespace clkit::detail

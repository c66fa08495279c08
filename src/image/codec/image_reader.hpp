// A file's upright rows from the top down, decoded no earlier than its format and orientation demand.
#pragma once

#include "image/codec/load_recipe.hpp"
#include "image/codec/row_coders.hpp"

#include <filesystem>
#include <vector>

namespace clkit::detail {

/// It throws the ImageError that load_image() would, and must not be used after that.
class ImageReader {
public:
    ImageReader(const std::filesystem::path& file, const LoadOptions& options);
    ImageReader(const ImageReader&) = delete;
    ImageReader& operator=(const ImageReader&) = delete;

    [[nodiscard]] const LoadRecipe& recipe() const noexcept { return recipe_; }
    [[nodiscard]] ImageSize stored_size() const noexcept { return opened_.image.size; }
    [[nodiscard]] ImageSize size() const noexcept { return upright(stored_size(), orientation()); }
    [[nodiscard]] Orientation orientation() const noexcept { return recipe_.format.orientation; }
    /// Of what read() gives.
    [[nodiscard]] SampleFormat format() const noexcept;

    /// Does a part of the decoding that must precede the first upright row. False if none was left.
    bool prepare();
    /// Fills `rows` with the next ones, once prepare() has returned false.
    void read(std::span<std::byte> rows);

    /// Whether decode_on() is worth a try.
    [[nodiscard]] bool suits(const Context& context) const;
    /// All stored rows, which are 8-bit gray or RGB, unless the device leaves them to the host.
    [[nodiscard]] std::optional<BufferView<const std::byte>> decode_on(const Context& context) const;

private:
    void read_samples(std::span<std::byte> rows);

    std::string summary_;
    std::string contents_;
    OpenedImage opened_;
    LoadRecipe recipe_;
    std::size_t prepared_rows_ = 0;
    std::size_t next_row_ = 0;
    /// The samples that the host converts to light.
    std::vector<std::byte> unconverted_;
};

}  // namespace clkit::detail

#include "image/codec/image_writer.hpp"

#include "image/codec/encode.hpp"
#include "image/codec/failure.hpp"
#include "image/codec/host_channels.hpp"
#include "image/profile/host_conversion.hpp"

namespace clkit::detail {
namespace {

std::vector<std::byte> rows_in_order(std::span<const std::byte> rows, const SampleFormat& format,
                                     const SampleFormat& wanted) {
    std::vector<std::byte> changed(rows.size() / format.pixel_bytes() * wanted.pixel_bytes());
    change_order(rows, format, wanted.order, changed.data());
    return changed;
}

}  // namespace

ImageWriter::ImageWriter(const std::filesystem::path& file, const SaveOptions& options,
                         const SaveRecipe& recipe, ImageSize size, const SampleFormat& packed)
    : file_{file},
      options_{options},
      recipe_{recipe},
      size_{size},
      packed_{packed},
      samples_{recipe.samples()} {
    samples_.order = packed.order;
    needed_ = samples_;
    needed_.order = needed_order({}, samples_, recipe.droppable());
}

void ImageWriter::write(std::span<const std::byte> packed_rows) {
    or_image_error(save_summary(file_, options_), [&] {
        if (!recipe_.space().from_light) {
            return write_samples(packed_rows);
        }
        converted_.resize(packed_rows.size() / packed_.pixel_bytes() * samples_.pixel_bytes());
        light_to_samples(
            {reinterpret_cast<const float*>(packed_rows.data()), packed_rows.size() / sizeof(float)},
            recipe_.space().from_light, samples_, converted_);
        write_samples(converted_);
    });
}

std::string ImageWriter::finish() {
    return or_image_error(save_summary(file_, options_), [&] {
        if (!encoder_) {
            start();
        }
        return encoder_->finish();
    });
}

void ImageWriter::write_samples(std::span<const std::byte> rows) {
    needed_.order = needed_order(rows, samples_, {.alpha = !needed_.has_alpha(), .color = needed_.is_gray()});
    if (needed_.order != samples_.order) {
        held_.push_back({needed_, rows_in_order(rows, samples_, needed_)});
        return;
    }
    if (!encoder_) {
        start();
    }
    encoder_->write(rows);
}

void ImageWriter::start() {
    HostImage header{size_, needed_};
    recipe_.describe(header);
    encoder_ = start_encoding(std::move(header), format_named_by(file_, options_), options_);
    for (; !held_.empty(); held_.pop_front()) {
        encoder_->write(rows_in_order(held_.front().samples, held_.front().format, needed_));
    }
}

}  // namespace clkit::detail

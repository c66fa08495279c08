#include "image/chain/strips/pipeline.hpp"

#include <clkit/algorithm/copy.hpp>

#include "image/chain/frame.hpp"
#include "image/chain/pass_program.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// An operation by itself repeats its work on the margins of a strip, so a strip is at least so many times as
/// high as they are.
constexpr std::size_t margins_in_strip = 2;

void filter_strip(const Operation& operation, const Strip& source, const Strip& destination) {
    // The border shows at the ends of `source`, but reaches the rows that are kept only at the image's own.
    const Strip filtered =
        RowWindow::allocate(source.bytes.context(), source.rows, source.width, sizeof(Pixel));
    ImageBuffer image = filtered.image();
    operation.alone(source.image(), image);
    copy(filtered.part(destination.rows).bytes, destination.bytes);
}

void resize_strip(ResizeAxes axes, Border border, const Strip& source, const Strip& destination) {
    axes.down = axes.down.part(source.rows.begin, source.rows.count(), destination.rows.begin,
                               destination.rows.count());
    resample(
        {source.bytes.as<Pixel>(), destination.bytes.as<Pixel>(), int2(source.width, source.rows.count())},
        axes, border);
}

}  // namespace

Frame RowFormat::frame(const Strip& strip) const {
    return {strip.bytes, strip.width, strip.rows.count(), format, layout};
}

void Pipeline::start(const Dimensions& size, std::size_t pixel_bytes, RowWindow::Maker upload) {
    last_ = std::make_shared<RowWindow>(context_, size, pixel_bytes, pace_for(size, pixel_bytes, 1),
                                        std::move(upload));
}

void Pipeline::start(const Strip& whole) {
    last_ = std::make_shared<RowWindow>(whole, pace_for({whole.width, whole.rows.end}, whole.pixel_bytes, 1));
}

void Pipeline::unpack(Unpacker unpacker) {
    const Dimensions size = last_->size();
    add(size, sizeof(Pixel), pace_for(size, sizeof(Pixel), 1), std::identity{},
        [convert = std::move(unpacker)](const Strip& samples, const Strip& pixels) {
            ImageBuffer image = pixels.image();
            convert(samples.bytes, image);
        });
}

void Pipeline::pack(Packer packer, std::size_t pixel_bytes) {
    const Dimensions size = last_->size();
    const Pace& before = last_->pace();
    // What is made in one piece can be packed in any.
    const bool is_one_piece = before.unit >= size.height;
    add(size, pixel_bytes, is_one_piece ? pace_for(size, pixel_bytes, 1) : before, std::identity{},
        [convert = std::move(packer)](const Strip& pixels, const Strip& samples) {
            convert(pixels.image(), samples.bytes);
        });
}

std::vector<Measurement> Pipeline::apply(ChainSteps steps, const RowFormat& source,
                                         const RowFormat& destination) {
    const Source described{last_->size(), source.format, source.layout.alpha, source.is_image()};
    const Schedule planned = schedule(context_, steps, described,
                                      {.is_image = destination.is_image(), .is_source = source.is_image()});
    check_layers(context_, steps, planned);

    std::vector<Measurement> measured;
    RowFormat current = source;
    for (auto entry = planned.passes.begin(); entry != planned.passes.end(); ++entry) {
        if (const Pass* pass = std::get_if<Pass>(&*entry)) {
            const bool is_last = entry + 1 == planned.passes.end();
            const RowFormat made = is_last                        ? destination
                                   : planned.hands_on_gray(entry) ? RowFormat{PixelFormat::gray32f}
                                                                  : RowFormat{};
            add(*pass, std::exchange(current, made), made);
        } else if (const Operation* operation = std::get_if<Operation>(&*entry)) {
            add(*operation);
        } else {
            measured.push_back(std::get<const MeasuringStep*>(*entry)->measure(last_->all_rows().image()));
        }
    }
    return measured;
}

void Pipeline::add(const Dimensions& size, std::size_t pixel_bytes, const Pace& pace, NeededRows needed,
                   Filter filter) {
    auto make = [source = last_, rows_for = std::move(needed), run = std::move(filter)](const Strip& strip) {
        run(rows_for ? source->rows(rows_for(strip.rows)) : source->all_rows(), strip);
    };
    last_ = std::make_shared<RowWindow>(context_, size, pixel_bytes, pace, std::move(make));
}

void Pipeline::add(const Pass& pass, const RowFormat& source, const RowFormat& destination) {
    const Dimensions size = pass.size();
    const std::size_t pixel_bytes = facts_of(destination.format).pixel_bytes();
    if (!has_pixels(size)) {
        return add(size, pixel_bytes, {}, {}, {});
    }
    const TileLayout layout = lay_out(context_, pass).value();
    add(size, pixel_bytes, pace_for(size, pixel_bytes, layout.tile.height), needed_rows(pass, layout),
        [=, height = last_->size().height](const Strip& from, const Strip& to) {
            run_pass(pass, source.frame(from), destination.frame(to),
                     {from.rows.begin, height, to.rows.begin});
        });
}

void Pipeline::add(const Operation& operation) {
    const Dimensions size = operation.size;
    NeededRows needed = has_pixels(size) ? needed_rows(operation) : NeededRows{};
    if (!needed || !operation.footprint) {
        const std::size_t all = std::max<std::size_t>(size.height, 1);
        return add(size, sizeof(Pixel), {all, all}, {}, [=](const Strip& from, const Strip& to) {
            ImageBuffer image = to.image();
            operation.alone(from.image(), image);
        });
    }
    const Footprint footprint = *operation.footprint;
    // In rows of the result. An enlargement's are a few of its source's, which cost next to nothing.
    const std::size_t shrinking = divide_rounding_up(last_->size().height, size.height);
    const std::size_t margins = footprint.axes ? footprint.axes->down.taps / shrinking : 2 * footprint.radius;
    // Making fewer rows than a strip, just because no more are wanted yet, would repeat the margins too.
    const std::size_t rows = pace_for(size, sizeof(Pixel), 1, margins_in_strip * margins).most;
    add(size, sizeof(Pixel), {rows, rows}, std::move(needed), [=](const Strip& from, const Strip& to) {
        if (footprint.axes) {
            resize_strip(*footprint.axes, footprint.border, from, to);
        } else {
            filter_strip(operation, from, to);
        }
    });
}

Pace Pipeline::pace_for(const Dimensions& size, std::size_t pixel_bytes, std::size_t unit,
                        std::size_t least) const {
    const std::size_t source_bytes =
        last_ ? last_->row_bytes() * divide_rounding_up(last_->size().height, size.height) : 0;
    const std::size_t rows = std::max(strip_bytes_ / std::max(size.width * pixel_bytes, source_bytes), least);
    return {unit, std::max(rows / unit, std::size_t{1}) * unit};
}

}  // namespace clkit::detail

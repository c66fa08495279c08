// The text depends on the stages, the steps and the formats, and never on a size or on a parameter's value.
#include "image/chain/pass_program.hpp"

#include <clkit/algorithm/copy.hpp>

#include "core/builtin/program_text.hpp"
#include "core/runtime/upload.hpp"
#include "image/chain/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

namespace clkit::detail {
namespace {

/// What every device allows a kernel's arguments.
constexpr std::size_t max_argument_bytes = 1024;

/// Mirrors the struct in kernels/image/chain/samples.cl.
struct Surface {
    cl_ulong offset;
    cl_ulong pitch;
    cl_ulong chroma_offset;
    cl_int2 size;
};

bool has_aligned_pixels(const Frame& frame) {
    const std::size_t alignment =
        frame.format() == PixelFormat::nv12 ? 2 : facts_of(frame.format()).pixel_bytes();
    const FrameLayout& layout = frame.layout();
    return facts_of(frame.format()).samples == 3 ||
           (frame.bytes().offset_bytes() | layout.pitch | layout.chroma_offset) % alignment == 0;
}

/// The initialiser of a Coding in kernels/image/chain/frame.cl.
std::string coding_of(const Frame& frame, bool is_known_opaque) {
    const FrameLayout& layout = frame.layout();
    const bool is_video = frame.format() == PixelFormat::nv12;
    const std::string_view luma =
        is_video && layout.matrix == VideoMatrix::bt601 ? "0.299f, 0.114f" : "0.2126f, 0.0722f";
    return fmt::format(
        "{{{}, {}, {}, {}, {}, {}}}", static_cast<int>(frame.format()), has_aligned_pixels(frame),
        static_cast<int>(is_known_opaque ? AlphaMode::opaque : layout.alpha),
        layout.curve == TransferCurve::srgb, is_video && layout.range == VideoRange::full, luma);
}

/// Whether each pixel of one lies where the same pixel of the other does.
bool coincide(const Frame& a, const Frame& b) {
    return same_bytes(region_of(a.bytes()), region_of(b.bytes())) && a.layout().pitch == b.layout().pitch &&
           size_of(a) == size_of(b) &&
           facts_of(a.format()).pixel_bytes() == facts_of(b.format()).pixel_bytes();
}

class PassProgram {
public:
    PassProgram(const Pass& pass, const Frame& source, const Frame& destination, const Band& band)
        : pass_{pass},
          destination_{destination},
          context_{destination.context()},
          layout_{lay_out(context_, pass).value()},
          can_copy_rows_{layout_.shape.lanes > 1 && is_image(source)} {
        text_.append("#include \"image/chain/expression.cl\"\n");
        declare_frame("source", readable(source, true), pass.content != Content::any, band.source_top,
                      band.source_height);
        declare_frame("destination", destination, false, band.destination_top, pass.size().height);
        for (std::size_t index = 0; index < pass.stages.size(); ++index) {
            areas_.push_back(arguments_.add("const Stage", "stage", layout_.areas[index]));
        }
        std::vector<std::string> filters(pass.stages.size());
        line("const int2 corner{} = tile_index * {}.extent + (int2)(0, {});", filters.size() - 1,
             areas_.back(), arguments_.add("const int", "top", static_cast<cl_int>(band.destination_top)));
        for (std::size_t index = filters.size() - 1; index > 0; --index) {
            filters[index] = declare_filter(index);
        }
        for (std::size_t index = 0; index < filters.size(); ++index) {
            add_stage(index, filters[index]);
        }
    }

    void run() && {
        add_numbers();
        // The work-items take the tile's sites in rounds, so the same layout serves a smaller group.
        TileShape group{layout_.shape.group_size};
        const std::size_t declarations = text_.size();
        const Kernel kernel = fitted_kernel(group, [&](const TileShape& tried) {
            text_.truncate(declarations);
            return build(tried.group_size);
        });
        const std::size_t across = divide_rounding_up(pass_.size().width, layout_.tile.width);
        const std::size_t down = divide_rounding_up(destination_.height(), layout_.tile.height);
        const double share =
            static_cast<double>(destination_.height()) / static_cast<double>(pass_.size().height);
        arguments_.launch(kernel, with_taps(Range::groups(across, down), layout_.cost * share));
    }

private:
    using Kind = Stage::Kind;

    [[nodiscard]] Kernel build(std::size_t group_size) {
        const ChainShape& shape = layout_.shape;
        const bool is_gray = pass_.content == Content::gray;
        text_.append(
            fmt::format("#define LANES {}\n#define CHANNELS {}\n#define GROUP_SIZE {}\n"
                        "#define RUN {}\n#define LOAD_RUN {}\n"
                        "#define TILE_CELLS {}\n#define IS_GRAY {:d}\n#define IS_OPAQUE {:d}\n"
                        "#define PASS_PARAMETERS {}\n#define PASS_ARGUMENTS {}\n"
                        "#include \"image/chain/pass.cl\"\nMAKE_TILE {{\n{}}}\n",
                        shape.lanes, shape.lanes > 1 || is_gray ? shape.lanes : pixel_channels, group_size,
                        shape.run, shape.load_run, layout_.cells, is_gray, pass_.content != Content::any,
                        arguments_.parameters(), arguments_.names(), body_));
        BuildOptions options;
        if (text_.expression_count() != 0) {
            // Otherwise `rgb * 0.5` is an error, but only on devices that have doubles.
            options.flag("-cl-single-precision-constant");
        }
        return text_.build(context_, "apply_chain", options);
    }

    template <class... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(body_), format, std::forward<Values>(values)...);
        body_ += '\n';
    }

    /// `frame`, or a copy of it if the pass would overwrite pixels that it has yet to read.
    [[nodiscard]] Frame readable(const Frame& frame, bool is_read_in_place) const {
        const bool is_safe = is_read_in_place && !pass_.has_tile() && coincide(frame, destination_);
        if (is_safe || !overlap(region_of(frame.bytes()), region_of(destination_.bytes()))) {
            return frame;
        }
        const BufferView<std::uint8_t> original = scratch<std::uint8_t>(context_, frame.bytes().size());
        copy(frame.bytes(), original);
        return {original, frame.width(), frame.height(), frame.format(), frame.layout()};
    }

    /// The frame has the rows from `top` on, of an image that is `height` high.
    void declare_frame(std::string_view name, const Frame& frame, bool is_known_opaque, std::size_t top,
                       std::size_t height) {
        const BufferView<const std::uint8_t> buffer = from_start(frame.bytes());
        const std::string bytes =
            &frame == &destination_
                ? arguments_.add("global uchar*", "bytes",
                                 Internals::make<BufferView<std::uint8_t>>(region_of(buffer)))
                : arguments_.add("global const uchar*", "bytes", buffer);
        // An offset before the buffer wraps around, and comes back when a row's is added.
        const cl_ulong pitch = frame.layout().pitch;
        const Surface surface{frame.bytes().offset_bytes() - top * pitch, pitch, frame.layout().chroma_offset,
                              int2(frame.width(), height)};
        line("const Coding {}_coding = {};", name, coding_of(frame, is_known_opaque));
        line("const Frame {0} = frame_of({1}, {2}, {0}_coding);", name, bytes,
             arguments_.add("const Surface", "surface", surface));
    }

    std::string number(float value) {
        numbers_.push_back(value);
        return fmt::format("NUMBER({})", numbers_.size() - 1);
    }

    /// They travel with the launch where they fit, which saves a buffer.
    void add_numbers() {
        if (numbers_.empty()) {
            return;
        }
        const std::size_t bytes = numbers_.size() * sizeof(float);
        if (arguments_.bytes() + bytes <= max_argument_bytes) {
            text_.append(fmt::format(
                "typedef struct {{ float at[{}]; }} Numbers;\n#define NUMBER(index) {}.at[index]\n",
                numbers_.size(),
                arguments_.add("const Numbers", "numbers", RawBytes{numbers_.data(), bytes})));
        } else {
            text_.append(fmt::format(
                "#define NUMBER(index) {}[index]\n",
                arguments_.add("global const float*", "numbers", upload<float>(context_, numbers_))));
        }
    }

    // Stages

    std::string weights_of(const Stage& stage) {
        return arguments_.add("global const float*", "weights", stage.weights->on(context_));
    }

    /// Finds the corner of the stage's input, and returns the call that does its work.
    std::string declare_filter(std::size_t index) {
        const Stage& stage = pass_.stages[index];
        const std::string& area = areas_[index];
        if (stage.kind == Kind::resize_down || stage.kind == Kind::resize_across) {
            return declare_resize(index);
        }
        if (stage.kind == Kind::rearrange) {
            const std::string how = arguments_.add("const Arrangement", "arrangement", stage.arrangement);
            line("const int2 corner{} = corner_before_rearranging(corner{}, {}, {});", index - 1, index, area,
                 how);
            return fmt::format("rearrange(tile, {}, site, corner{}, corner{}, {}, &run)", area, index,
                               index - 1, how);
        }
        if (stage.kind == Kind::halve) {
            line("const int2 corner{} = 2 * corner{};", index - 1, index);
            return fmt::format("halve(tile, {}, site, &run)", area);
        }
        line("const int2 corner{} = corner{} - {}.reach;", index - 1, index, area);
        switch (stage.kind) {
            case Kind::across:
                return fmt::format("filter_across(tile, {}, {}, {})", area, weights_of(stage),
                                   static_cast<int>(stage.combine));
            case Kind::down:
            case Kind::convolve: return filter_down(index);
            case Kind::median3: return fmt::format("filter_median3(tile, {}, site, &run)", area);
            case Kind::median5: return fmt::format("filter_median5(tile, {}, site, &run)", area);
            case Kind::sobel: return fmt::format("filter_sobel(tile, {}, site, &run)", area);
            case Kind::copy: return fmt::format("copy_site(tile, {}, site, &run)", area);
            default: return fmt::format("write_video(tile, {}, corner{}, destination)", area, index);
        }
    }

    std::string filter_down(std::size_t index) {
        const Stage& stage = pass_.stages[index];
        const std::string& area = areas_[index];
        const bool is_whole = stage.kind == Kind::convolve;
        const std::string& first_half = is_whole || !stage.finishes() ? area : areas_[index - 1];
        const std::string weights = weights_of(stage);
        const std::string first = number(stage.finish.parameters.s[0]);
        const std::string second = number(stage.finish.parameters.s[1]);
        return fmt::format(
            "filter_down(tile, {0}, site, {1}, {2}, {3}, {4}, centres_of({5}, {0}), (float2)({6}, {7}), "
            "&run)",
            area, weights, is_whole ? fmt::format("2 * {}.reach.x + 1", area) : "1",
            static_cast<int>(stage.combine), static_cast<int>(stage.finish.mode), first_half, first, second);
    }

    std::string declare_resize(std::size_t index) {
        const Stage& stage = pass_.stages[index];
        const bool is_down = stage.kind == Kind::resize_down;
        // The stages are declared from the last one back, so the second half of a resize makes the tables for
        // both.
        if (!is_down) {
            resize_tables_ =
                arguments_.add("global const float*", "tables", make_tables(context_, stage.axes));
        }
        const std::string axis =
            arguments_.add("const Axis", "axis", is_down ? stage.axes.down : stage.axes.across);
        line("const int2 corner{} = corner_before_resize(corner{}, {}, {}, {});", index - 1, index,
             resize_tables_, axis, is_down);
        return fmt::format("resize_{}(tile, {}, site, corner{}, corner{}, {}, {}, {}, &run)",
                           is_down ? "down" : "across", areas_[index], index, index - 1, resize_tables_, axis,
                           stage.axes.is_anti_ringing);
    }

    void add_stage(std::size_t index, std::string_view filter) {
        const Stage& stage = pass_.stages[index];
        const std::string& area = areas_[index];
        if (stage.kind == Kind::across || stage.kind == Kind::write_video) {
            return line("{};", filter);
        }
        const Stage* const next = &stage == &pass_.stages.back() ? nullptr : &stage + 1;
        const std::string_view deliver = next == nullptr                   ? "WRITE"
                                         : next->kind == Kind::write_video ? "KEEP_CODES"
                                                                           : "KEEP";
        const bool has_border = next != nullptr && next->border;
        const int border =
            static_cast<int>(has_border ? next->border.value_or(Border::clamp) : Border::clamp);
        std::string steps;
        for (const ColorStep* step : stage.steps) {
            steps += step->expression.empty() ? call_of(*step) : evaluation_of(*step);
        }
        if (index == 0 && can_copy_rows_ && stage.kind == Kind::load && steps.empty() && deliver == "KEEP") {
            return line("load_image(tile, {}, corner0, source, {});", area, border);
        }
        if (index == 0) {
            return line("LOAD_STAGE({}, corner0, {}, {}, {}, {}, {})", area,
                        stage.kind == Kind::load ? "read_pixels" : "read_halved", border, next == nullptr,
                        steps, deliver);
        }
        line("TILE_STAGE({}, corner{}, {}, {}, {}, {}, {})", area, index, filter, next == nullptr,
             !steps.empty() || deliver != "KEEP", steps, deliver);
        if (has_border) {
            line("extend(tile, {}, corner{}, {});", area, index, border);
        }
    }

    // Colour steps

    std::string declare_layer(const NamedLayer& layer, bool is_read_in_place) {
        std::string name = fmt::format("layer{}", layer_count_++);
        const Frame frame = readable(layer.source(context_).frame, is_read_in_place);
        declare_frame(name, frame, false, 0, frame.height());
        return name;
    }

    std::string numbers_of(const ColorStep& step) {
        std::string list;
        for (const float value : step.numbers) {
            list.append(", ").append(number(value));
        }
        return list;
    }

    std::string call_of(const ColorStep& step) {
        // It covers nothing, and has no pixel that a lane could safely load.
        if (step.layer_corner && step.layers.front().source(context_).frame.empty()) {
            return {};
        }
        std::string inputs;
        if (step.table) {
            inputs = ", " + arguments_.add("global const float4*", "table",
                                           step.table->on(context_).as<cl_float4>());
        }
        if (const std::optional<cl_int2> corner = step.layer_corner) {
            const std::string layer =
                declare_layer(step.layers.front(), corner->s[0] == 0 && corner->s[1] == 0);
            inputs =
                fmt::format(", place, {}, {}", layer, arguments_.add("const int2", "layer_corner", *corner));
        }
        return fmt::format("STEP(pixels = clkit_{}(pixels{}{}))\n", step.name, inputs, numbers_of(step));
    }

    std::string evaluation_of(const ColorStep& step) {
        const std::string function = fmt::format("clkit_expression_{}", text_.expression_count());
        text_.append(
            fmt::format("CLKIT_INLINE float4 {}(float4 clkit_rgba, int4 clkit_coordinates", function));
        std::string reads;
        std::string images;
        for (const NamedLayer& layer : step.layers) {
            const std::string frame = declare_layer(layer, true);
            text_.append(fmt::format(", const float4 {}", layer.name));
            reads += fmt::format("const PixelArray {0}_colors = colors_at({0}, place); ", frame);
            images += fmt::format(", {}_colors.pixel[lane]", frame);
        }
        for (const std::string& name : step.number_names) {
            text_.append(fmt::format(", const float {}", name));
        }
        text_.append(") {\n");
        for (const auto& [type, name, value] : expression_variables) {
            text_.append(fmt::format("const {} {} = {};\n", type, name, value));
        }
        text_.append("return clkit_from_float_float3_or_float4(a,");
        text_.append_expression(step.expression);
        text_.append("); }\n");
        return fmt::format("STEP({}EVALUATE({}(colors.pixel[lane], coordinates{}{})))\n", reads, function,
                           images, numbers_of(step));
    }

    const Pass& pass_;
    const Frame& destination_;
    const Context& context_;
    TileLayout layout_;
    bool can_copy_rows_;
    ProgramText text_;
    std::string body_;
    ArgumentList arguments_;
    std::vector<std::string> areas_;
    std::vector<float> numbers_;
    std::string resize_tables_;
    std::size_t layer_count_ = 0;
};

}  // namespace

void run_pass(const Pass& pass, const Frame& source, const Frame& destination, const Band& band) {
    PassProgram{pass, source, destination, band}.run();
}

}  // namespace clkit::detail

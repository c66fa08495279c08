#include "algorithm/segments.hpp"

#include <clkit/algorithm/copy.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/elementwise.hpp"

#include <climits>

namespace clkit::detail {

SegmentOffsets offsets_of(const Segments& segments) {
    const auto& offsets = segments.offsets.value();
    return {offsets, {offsets.size() - 1, segments.count}};
}

SegmentOffsets check_segments(const InputChecks& require, const Segments& segments,
                              std::span<const Operand> written) {
    SegmentOffsets parts = offsets_of(segments);
    // Only a count needs a copy of the offsets, whose atomic operations would show in a short call.
    const std::optional<Input> counted =
        segments.count ? std::optional{Input{parts.offsets, segments.count}} : std::nullopt;
    const Input& all = counted ? *counted : parts.offsets;
    if (all.size() == 0) {
        require.refuse("'segments' is empty, but n segments need n + 1 offsets");
    }
    require.countable({"segments", all});
    require.usable({"segments", all});
    for (const Operand& output : written) {
        require.separate({"segments", all}, output);
    }
    return parts;
}

BufferView<std::uint32_t> mark_segments(const SegmentOffsets& segments, const Length& elements,
                                        std::string_view fault) {
    constexpr std::size_t header_words = 3;
    constexpr std::size_t word_bits = CHAR_BIT * sizeof(cl_uint);
    const Input& offsets = segments.offsets;
    const Context& context = offsets.context();
    ComposedProgram program{context, "algorithm/segments.cl", Defines{elementwise_tile(context)}};
    program.read("offsets", offsets, "uint");
    const Kernel kernel = program.fit("mark_segments");

    // The end is marked too, and a word is read together with the next.
    const auto marks = scratch<std::uint32_t>(context, header_words + elements.capacity / word_bits + 2);
    fill(marks, 0);
    data_faults(context).watch(context, fault, [&](const FaultSlot& slot) {
        program.launch(kernel, program.tile().covering(offsets.size()), segments.length, elements, marks,
                       slot);
    });
    return marks;
}

}  // namespace clkit::detail

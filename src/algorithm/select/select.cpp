// compact, partition and unique.
#include <clkit/algorithm/by_key.hpp>
#include <clkit/algorithm/compact.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/inputs.hpp"
#include "algorithm/tile_prefix.hpp"
#include "algorithm/tile_shapes.hpp"

namespace clkit::detail {
namespace {

/// Larger elements are shared among several groups, which keeps each work-item's loop short.
constexpr std::size_t max_words_per_group = 256;

struct SelectJob {
    std::string_view overflow_message;
    Unflagged rest;
    const Input& input;
    /// Null to keep the first key of each run.
    const Input* flags;
    const Elements& output;
};

std::size_t run_selection(const SelectJob& job, const std::optional<Elements>& count) {
    const Input& input = job.input;
    const Context& context = input.context();
    const TileShape wanted = compact_tile(context);
    const MovedInput moved{input};
    const std::size_t shares = divide_rounding_up(moved.words, max_words_per_group);
    const bool keeps_rest = job.rest == Unflagged::appended;
    const bool looks_back = capabilities(context).can_look_back() && !keeps_rest && shares == 1;
    ComposedProgram program{context, "algorithm/select/select.cl",
                            prefix_defines(context, wanted, looks_back)
                                .define("KEEPS_REST", keeps_rest)
                                .define("HOLDS_ELEMENTS", moved.fits_registers(wanted))};
    if (job.flags != nullptr) {
        program.read("input", input, moved.word_type)
            .read("flags", *job.flags, Words{job.flags->type().size}.type());
    } else {
        program.read("input", input, equated_type(input.type()));
    }
    const Kernel kernel = program.fit("select_flagged");
    const TileShape& shape = program.tile();

    const Length length = job.flags != nullptr ? length_of(input, *job.flags) : length_of(input);
    const std::size_t capacity = std::min(job.output.size(), input.size());
    const std::size_t tiles = input.size() / shape.size() + 1;
    return with_count(
        context, count, {capacity, input.size(), job.overflow_message},
        [&](const Elements& counter, const FaultSlot& slot) {
            launch_with_prefixes(
                {context, tiles, looks_back, element_type_of<cl_uint>()}, [&](const TileSums& sums) {
                    program.launch(
                        kernel,
                        Range::groups(tiles, sums.is_counting ? 1 : shares).local(shape.group_size, 1),
                        length, job.output, capacity, moved.words, counter, sums, slot);
                });
        });
}

}  // namespace

std::size_t select_flagged(Unflagged rest, const Input& input, const Input& flags, const Elements& output,
                           const std::optional<Elements>& count) {
    const InputChecks require{rest == Unflagged::dropped ? "compact" : "partition", input.context()};
    require.equal_sizes({"input", input}, {"flags", flags});
    if (rest == Unflagged::appended) {
        require.equal_sizes({"input", input}, {"output", output});
    }
    require.countable({"input", input});
    require.independent({{"input", input}, {"flags", flags}}, {{"output", output}}, count);
    return run_selection(
        {"compact: {} elements are flagged, but 'output' has room for fewer", rest, input, &flags, output},
        count);
}

std::size_t select_heads(const Input& keys, const Elements& distinct, const std::optional<Elements>& count) {
    const InputChecks require{"unique", keys.context()};
    require.countable({"keys", keys});
    require.computable({"keys", keys.stored()});
    require.independent({{"keys", keys}}, {{"distinct", distinct}}, count);
    return run_selection({"unique: there are {} runs, but 'distinct' has room for fewer", Unflagged::dropped,
                          keys, nullptr, distinct},
                         count);
}

}  // namespace clkit::detail

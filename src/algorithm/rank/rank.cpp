// top_k and nth_element: the host's side of kernels/algorithm/rank.
#include <clkit/algorithm/rank.hpp>

#include <clkit/algorithm/copy.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/inputs.hpp"
#include "algorithm/key_order.hpp"
#include "algorithm/tile_prefix.hpp"
#include "algorithm/tile_shapes.hpp"
#include "core/builtin/defaults/defaults.hpp"

#include <climits>

namespace clkit::detail {
namespace {

/// Three passes for 32 bits, with counts that fit the local memory of any device.
constexpr std::size_t digit_bits = 11;
constexpr std::size_t selection_pass_bytes = 2 * sizeof(cl_ulong) + (sizeof(cl_uint) << digit_bits);

constexpr std::size_t block_length = 512;
constexpr std::size_t items_per_block = 32;
/// Blocks are ranked first if they leave at most this part of the input, and if that saves more time than
/// their launches take.
constexpr std::size_t min_block_reduction = 4;
constexpr std::size_t min_size_for_blocks = std::size_t{1} << 18;

constexpr std::string_view shortage_message =
    "nth_element: 'n' needs {} elements, but the device counts fewer";

/// The `wanted` first elements of a stable sort.
struct Ranking {
    const Input& input;
    Order order;
    std::size_t wanted;
    /// Stores only the last of them.
    bool only_last = false;
    /// Whether an input that is too short is a fault for the next wait.
    bool reports_shortage = false;
};

/// The elements, their indices and their number. The first two are in the order of the input.
struct Selected {
    Elements best;
    Elements where;
    Elements count;
};

Elements scratch_words(const Context& context, std::size_t count) {
    return scratch<std::uint32_t>(context, count);
}

ElementType ordered_type(const ElementType& type) {
    return type.size == sizeof(cl_ulong) ? element_type_of<cl_ulong>() : element_type_of<cl_uint>();
}

void select_first(const Ranking& job, const Selected& results) {
    const Input& input = job.input;
    const Context& context = input.context();
    const ElementType& type = input.type();
    const bool looks_back = capabilities(context).can_look_back();
    const std::size_t passes = divide_rounding_up(type.size * CHAR_BIT, digit_bits);
    const bool in_blocks = input.size() >= min_size_for_blocks &&
                           job.wanted * block_length * min_block_reduction <= input.size();
    ComposedProgram program{context, "algorithm/rank/rank.cl",
                            prefix_defines(context, rank_tile(context), looks_back)
                                .define("KEY", Words{ordered_type(type).size}.type())
                                .define("BITS", Words{type.size}.type())
                                .define("FLOAT_KEYS", is_float(type))
                                .define("DIGIT_BITS", digit_bits)
                                .define("PASSES", passes)
                                .define("BLOCK_LENGTH", block_length)
                                .define("IN_BLOCKS", in_blocks)};
    program.read("input", input, Words{type.size}.type());
    const Kernel count_next_digits = program.fit("count_next_digits");
    const TileShape& tile = program.tile();

    const Elements blocks = scratch_words(context, in_blocks ? job.wanted : 0);
    const auto launch = [&](const Kernel& kernel, std::size_t groups, const auto&... more) {
        program.launch(kernel, tile.groups(groups), length_of(input), bits_to_flip(type, job.order),
                       job.wanted, bytes_of(blocks), more...);
    };
    if (in_blocks) {
        const std::size_t count = divide_rounding_up(input.size(), block_length);
        const Elements minima = scratch_elements(context, count, ordered_type(type));
        launch(program.kernel("find_block_minima"),
               divide_rounding_up(count, divide_rounding_up(tile.group_size, items_per_block)),
               bytes_of(minima), count);
        select_first({minima, Order::ascending, job.wanted},
                     {scratch_elements(context, job.wanted, minima.type), blocks, scratch_words(context, 1)});
    }

    const std::size_t tiles = tile.tiles_in(in_blocks ? job.wanted * block_length : input.size());
    const std::size_t counting_groups =
        std::min(tiles, defaults(context).rank.groups_per_unit * context.device().limits().compute_units);
    const Bytes workspace = scratch<std::byte>(context, passes * selection_pass_bytes);
    fill(workspace, std::byte{});
    for (std::size_t pass = 0; pass < passes; ++pass) {
        launch(count_next_digits, counting_groups, workspace, pass);
    }
    const Kernel store_wanted = program.kernel("store_wanted");
    watch_if(job.reports_shortage, context, shortage_message, [&](const FaultSlot& slot) {
        launch_with_prefixes({context, tiles, looks_back, element_type_of<cl_ulong>()},
                             [&](const TileSums& sums) {
                                 launch(store_wanted, tiles, workspace, results.best, results.where,
                                        job.only_last, results.count, sums, slot);
                             });
    });
}

/// Returns a count on the device, which is above `n` unless the input is too short.
BufferView<std::uint32_t> select_nth(const Input& input, std::size_t n, const Elements& result,
                                     bool reports_shortage) {
    const Context& context = input.context();
    const InputChecks require{"nth_element", context};
    if (n >= input.size()) {
        require.refuse("'n' is {}, but 'input' has {} elements, which are counted from 0", n, input.size());
    }
    require.countable({"input", input});
    require.single({"result", result});
    require.independent({{"input", input}}, {{"result", result}});
    auto count = scratch<std::uint32_t>(context, 1);
    select_first({.input = input,
                  .order = Order::ascending,
                  .wanted = n + 1,
                  .only_last = true,
                  .reports_shortage = reports_shortage},
                 {result, scratch_words(context, 1), count});
    return count;
}

}  // namespace

void find_top(const Input& scores, const Elements& best, const std::optional<Elements>& where,
              const TopOptions& options) {
    const Context& context = scores.context();
    const InputChecks require{"top_k", context};
    std::vector<Operand> written{{"best", best}};
    if (where) {
        require.same_size(written.front(), {"where", *where});
        written.push_back({"where", *where});
    }
    if (options.found) {
        require.single(written.emplace_back(Operand{"found", *options.found}));
    }
    if (best.size() > std::min(scores.size(), max_sort_size)) {
        require.refuse("'best' has {} elements, but 'scores' has only {}, and the limit is {}", best.size(),
                       scores.size(), max_sort_size);
    }
    require.countable({"scores", scores});
    require.independent({{"scores", scores}}, written);
    // They are sorted where they lie.
    require.readable(written.front());
    if (where) {
        require.readable(written[1]);
    }
    if (best.size() == 0) {
        return options.found ? fill(*options.found, 0) : void();
    }

    const auto count = scratch<std::uint32_t>(context, 1);
    select_first({scores, options.order, best.size()},
                 {best, where ? *where : scratch_words(context, best.size()), count});
    SortOptions order{.order = options.order};
    if (scores.counter()) {
        order.count = count;
    }
    sort_records({best, where}, order);
    if (options.found) {
        copy(count, *options.found);
    }
}

void nth_on_device(const Input& input, std::size_t n, const Elements& result) {
    select_nth(input, n, result, input.counter().has_value());
}

void nth_to_host(const Input& input, std::size_t n, void* result) {
    const Elements on_device = scratch_elements(input.context(), 1, input.type());
    const BufferView<std::uint32_t> candidates = select_nth(input, n, on_device, false);
    if (input.counter() && candidates.read().front() <= n) {
        throw DataError{fmt::format(shortage_message, n + 1)};
    }
    on_device.region.read(result, 1, input.type().size);
}

}  // namespace clkit::detail
